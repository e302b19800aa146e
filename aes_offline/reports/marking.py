"""An essay cut into the pieces that a page or a screen shows: plain text, labels and marks."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from aes_offline.records import Assessment, Element, Mistake, Unscored

_WORD_PART = re.compile("[\\w'\u2019]*")
_REACH = 40


@dataclass(frozen=True)
class Mark:
    """A mistake as it is shown: widened to whole words, so that `dont` is marked and not `nt`."""

    mistake: Mistake
    start: int
    end: int
    old: str
    new: str

    @property
    def stretch(self) -> tuple[int, int]:
        """What a dismissal names."""
        return self.mistake.start, self.mistake.end

    @property
    def advice(self) -> str:
        old, new = self.old.strip(), self.new.strip()
        if not old:
            return f"add {new}" if new else "add a space" if self.new else "remove the space"
        return f"{old} \u2192 {new}" if new else f"remove {old}"


@dataclass(frozen=True)
class Piece:
    kind: Literal["text", "open", "close", "mark", "unscored"]
    text: str
    """For `open` and `close`, the element's type."""
    mark: Mark | None = None
    reason: str = ""


def marks(record: Assessment, dismissed: Collection[tuple[int, int]] = ()) -> list[Mark]:
    text, found = record.text, list[Mark]()
    kept = [mistake for mistake in record.mistakes if (mistake.start, mistake.end) not in dismissed]
    for mistake, limit in zip(kept, [*(each.start for each in kept[1:]), len(text)], strict=False):
        start, end, new = mistake.start, mistake.end, mistake.suggestion
        before = _word_part(text[max(found[-1].end if found else 0, start - _REACH) : start][::-1])[::-1]
        after = _word_part(text[end : min(limit, end + _REACH)])
        old = text[start:end]
        # A neighbour is taken in only if the change leaves it another word than it was.
        before, after = (
            before if _word_part(old + after) != _word_part(new + after) else "",
            after if _word_part((before + old)[::-1]) != _word_part((before + new)[::-1]) else "",
        )
        start, end, new = start - len(before), end + len(after), before + new + after
        found.append(Mark(mistake, start, end, text[start:end], new))
    return found


def corrected(record: Assessment, dismissed: Collection[tuple[int, int]] = ()) -> str:
    return replace(record, mistakes=tuple(mark.mistake for mark in marks(record, dismissed))).corrected_text


def pieces(
    text: str, elements: Sequence[Element], shown: Sequence[Mark], unscored: Sequence[Unscored]
) -> Iterator[Piece]:
    """In order, with every character of `text` once. A label that falls inside a mark follows it."""
    events = [
        *((e.end, 1, e.end, Piece("close", e.type)) for e in elements),
        *((e.start, 2, e.start, Piece("open", e.type)) for e in elements),
        *((m.start, 3 * (m.start < m.end), m.end, Piece("mark", m.old, m)) for m in shown),
        *((u.start, 3, u.end, Piece("unscored", text[u.start : u.end], reason=u.reason)) for u in unscored),
    ]
    done = 0
    for start, _, end, piece in sorted(events, key=lambda event: event[:2]):
        if start > done:
            yield Piece("text", text[done:start])
        yield replace(piece, text=piece.text[done - start :]) if start < done and end > start else piece
        done = max(done, end)
    yield Piece("text", text[done:])


def _word_part(text: str) -> str:
    match = _WORD_PART.match(text)
    return match[0] if match else ""
