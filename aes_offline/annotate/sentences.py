"""An essay as the sentences that the corrector and the parser read, with the way back to it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from aes_offline.layout import Layout, plain

MOST_WORDS = 80
MOST_LETTERS = 60
_STAND_IN = "*"
_NO_WORD = "\ufffc"
# Longer than this, its closing mark is likelier another quotation's.
QUOTATION = re.compile(r"""(?<![^\s(,:-])"(?=[\w.\['])([^"\n]{1,400})(?<=[^\s(])"(?!\w)""")
_JOINTS = frozenset({"and", "but", "so", "because", "then", "if", "when"})


@dataclass(frozen=True)
class Sentence:
    text: str
    """Single spaces, plain quotes, and a stand-in for each character unknown to the corrector."""
    offsets: list[int]
    """Where each character of `text`, and then its end, stands in the essay."""
    fixed: frozenset[int]
    """Places in `text` that no correction may touch: stand-ins, and the ends of a cut."""
    opens_paragraph: bool
    quoted: frozenset[int]
    """Places in `text` that hold someone else's words."""


def sentences(layout: Layout, knows: Callable[[str], bool]) -> list[Sentence]:
    found = []
    quotations = {at for match in QUOTATION.finditer(plain(layout.text)) for at in range(*match.span(1))}
    for start, end in layout.sentences():
        for first, last in _parts(layout.words, start, end):
            text, offsets = _joined(layout, first, last)
            unknown = {character for character in set(text) if character == _NO_WORD or not knows(character)}
            fixed = {at for at, character in enumerate(text) if character in unknown}
            fixed |= {at for at, is_cut in ((0, first > start), (len(text) - 1, last < end)) if is_cut}
            text = text.translate(dict.fromkeys(map(ord, unknown), _STAND_IN))
            if any(map(str.isalpha, text)):
                quoted = frozenset(at for at, offset in enumerate(offsets) if offset in quotations)
                opens = bool(layout.opens_paragraph[first])
                found.append(Sentence(text, offsets, frozenset(fixed), opens, quoted))
    return found


def _joined(layout: Layout, first: int, last: int) -> tuple[str, list[int]]:
    """A run of characters too long to be a word shrinks to one, or the parser could take minutes over it."""
    words = [word if len(word) <= MOST_LETTERS else _NO_WORD for word in layout.words[first:last]]
    places = zip(words, layout.starts[first:last].tolist(), layout.ends[first:last].tolist(), strict=True)
    return " ".join(words), [
        at for word, start, end in places for at in (*range(start, start + len(word)), end)
    ]


def _parts(words: list[str], start: int, end: int) -> Iterator[tuple[int, int]]:
    """A very long sentence in parts, cut after a comma or before a conjunction where there is one."""
    while end - start > MOST_WORDS:
        near = range(start + MOST_WORDS // 2, start + MOST_WORDS * 3 // 4)
        cut = max(near, key=lambda i: 2 * words[i - 1].endswith((",", ";")) + (words[i] in _JOINTS))
        yield start, cut
        start = cut
    yield start, end
