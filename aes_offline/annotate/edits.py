"""ERRANT's edits between a sentence and its correction, as stretches of characters."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from errant.annotator import Annotator
from rapidfuzz.distance import LCSseq
from spacy.tokens import Doc

# Tokens that agree for this long anchor the alignment, whose cost is quadratic between anchors.
_ANCHOR = 3

TokenEdit = tuple[int, int, int, int, str]


@dataclass(frozen=True, slots=True)
class Edit:
    """The source's characters `start:end` become the target's `new_start:new_end`."""

    errant_type: str
    start: int
    end: int
    new_start: int
    new_end: int


def category(errant_type: str) -> str:
    kinds = {"SPELL": "Spelling", "PUNCT": "PunctOrth", "ORTH": "PunctOrth"}
    return kinds.get(errant_type.partition(":")[2], "Grammar")


def edit_groups(annotator: Annotator, source: Doc, target: Doc) -> list[list[Edit]]:
    """Edits that touch one another form a group: they share spaces, so they stand or fall together."""
    groups: list[list[TokenEdit]] = []
    for edit in _with_spacing(source, target, list(_token_edits(annotator, source, target))):
        if groups and groups[-1][-1][1] == edit[0]:
            groups[-1].append(edit)
        else:
            groups.append([edit])
    texts = source.text, target.text
    return [
        [_in_characters(source, target, texts, edit, edit is group[-1]) for edit in group] for group in groups
    ]


def _token_edits(annotator: Annotator, source: Doc, target: Doc) -> Iterator[TokenEdit]:
    blocks = LCSseq.editops([t.text for t in source], [t.text for t in target]).as_matching_blocks()
    # An anchor lends its outer tokens, so that ERRANT can still choose among equal neighbours.
    anchors = [(b.a + 1, b.a + b.size - 1, b.b + 1, b.b + b.size - 1) for b in blocks if b.size >= _ANCHOR]
    ends = (len(source), 0, len(target), 0)
    for (_, i, _, k), (j, _, m, _) in pairwise([(0, 0, 0, 0), *anchors, ends]):
        for edit in annotator.annotate(source[i:j], target[k:m]):
            yield i + edit.o_start, i + edit.o_end, k + edit.c_start, k + edit.c_end, edit.type


def _with_spacing(source: Doc, target: Doc, edits: list[TokenEdit]) -> Iterator[TokenEdit]:
    """Adds what ERRANT cannot see: a space too many or too few between unchanged tokens."""
    i = k = 0
    for edit in [*edits, None]:
        for step in range(1, (edit[0] if edit else len(source)) - i):
            if source[i + step - 1].whitespace_ != target[k + step - 1].whitespace_:
                yield i + step, i + step, k + step, k + step, "R:ORTH"
        if edit:
            yield edit
            i, k = edit[1], edit[3]


def _in_characters(source: Doc, target: Doc, texts: tuple[str, str], edit: TokenEdit, is_last: bool) -> Edit:
    """An edit owns the space before it, the last of a group also the one after; then both shrink."""

    def stretch(doc: Doc, first: int, last: int) -> tuple[int, int]:
        start, end = (doc[i - 1].idx + len(doc[i - 1]) if i else 0 for i in (first, last))
        return start, doc[last].idx if is_last and last < len(doc) else end

    (start, end), (new_start, new_end) = stretch(source, *edit[:2]), stretch(target, *edit[2:4])
    old, new = texts
    if start < end and new_start < new_end and old[start] == new[new_start] == " ":
        start, new_start = start + 1, new_start + 1
    if start < end and new_start < new_end and old[end - 1] == new[new_end - 1] == " ":
        end, new_end = end - 1, new_end - 1
    return Edit(edit[4], start, end, new_start, new_end)
