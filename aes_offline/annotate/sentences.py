"""An essay as the sentences that the corrector and the parser read, with the way back to it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from aes_offline.layout import Layout

MOST_WORDS = 80
_STAND_IN = "*"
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


def sentences(layout: Layout, knows: Callable[[str], bool]) -> list[Sentence]:
    found = []
    for start, end in layout.sentences():
        for first, last in _parts(layout.words, start, end):
            text = " ".join(layout.words[first:last])
            offsets = [at for i in range(first, last) for at in range(layout.starts[i], layout.ends[i] + 1)]
            unknown = {character for character in set(text) if not knows(character)}
            fixed = {at for at, character in enumerate(text) if character in unknown}
            fixed |= {at for at, is_cut in ((0, first > start), (len(text) - 1, last < end)) if is_cut}
            text = text.translate(dict.fromkeys(map(ord, unknown), _STAND_IN))
            if any(map(str.isalpha, text)):
                found.append(Sentence(text, offsets, frozenset(fixed), bool(layout.opens_paragraph[first])))
    return found


def _parts(words: list[str], start: int, end: int) -> Iterator[tuple[int, int]]:
    """A very long sentence in parts, cut after a comma or before a conjunction where there is one."""
    while end - start > MOST_WORDS:
        near = range(start + MOST_WORDS // 2, start + MOST_WORDS * 3 // 4)
        cut = max(near, key=lambda i: 2 * words[i - 1].endswith((",", ";")) + (words[i] in _JOINTS))
        yield start, cut
        start = cut
    yield start, end
