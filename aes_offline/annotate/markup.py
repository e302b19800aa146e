"""The ten tags around the student's own words: as tokens for the scorer, as XML for people."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from xml.sax.saxutils import escape

import numpy as np

from aes_offline.annotate.tokens import Tokens
from aes_offline.records import ELEMENT_TYPES, MISTAKE_CATEGORIES, Element, Mistake

NAMES = (*ELEMENT_TYPES, *MISTAKE_CATEGORIES)
TAG_COUNT = 2 * len(NAMES)

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Tag:
    offset: int
    name: str
    closes: bool

    @property
    def id(self) -> int:
        """Negative, so that no text can tokenize to it."""
        return 2 * NAMES.index(self.name) + self.closes - TAG_COUNT

    def __str__(self) -> str:
        return f"<{'/' * self.closes}{self.name.replace(' ', '')}>"


def tags(elements: Sequence[Element], mistakes: Sequence[Mistake]) -> list[Tag]:
    """Well nested, in text order. A mistake across an element's edge is tagged up to that edge."""
    return list(_tags(elements, mistakes))


def _tags(elements: Sequence[Element], mistakes: Sequence[Mistake]) -> Iterator[Tag]:
    edges = [Tag(at, e.type, closes) for e in elements for at, closes in ((e.start, False), (e.end, True))]
    edges.reverse()

    def precedes(edge: Tag, mistake: Mistake) -> bool:
        # What is missing at an element's end, such as its full stop, belongs inside it.
        missing_at_end = edge.closes and mistake.start == mistake.end == edge.offset
        return edge.offset <= mistake.start and not missing_at_end

    for mistake in mistakes:
        while edges and precedes(edges[-1], mistake):
            yield edges.pop()
        yield Tag(mistake.start, mistake.category, False)
        yield Tag(min(mistake.end, edges[-1].offset) if edges else mistake.end, mistake.category, True)
    yield from reversed(edges)


def with_tags(tokens: Tokens, marks: Sequence[Tag]) -> Tokens:
    """The essay's tokens with each tag as one more token, at the nearest gap between them."""
    offsets = np.array([tag.offset for tag in marks], dtype=np.int64)
    # A line break has no characters; counting it as just before its word keeps it outside of tags.
    middles = np.where(tokens.starts == tokens.ends, tokens.starts - 0.5, (tokens.starts + tokens.ends) / 2)
    places = np.searchsorted(np.maximum.accumulate(middles), offsets)
    return Tokens(
        np.insert(tokens.ids, places, [tag.id for tag in marks]),
        np.insert(tokens.starts, places, offsets),
        np.insert(tokens.ends, places, offsets),
        np.insert(tokens.seams, places, 0),
    )


def to_xml(text: str, marks: Sequence[Tag]) -> str:
    pieces, done = [], 0
    for tag in marks:
        pieces += [escape(text[done : tag.offset]), str(tag)]
        done = tag.offset
    return _NOT_XML.sub("\ufffd", "".join([*pieces, escape(text[done:])]))
