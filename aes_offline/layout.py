"""Words, sentences and paragraphs of a text, as every model sees them in training and in use."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

# Word processors swap these in as the student types, so they must not move a result.
# One character for one, which keeps every offset.
_PLAIN = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a\u201b\u02bc\u00b4\u2032", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u201f\u2033", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
)
_WORD = re.compile(r"\S+")
_STOP = re.compile(r"""[.?!]["')\]]*$""")
_WEAK_STOP = re.compile(r"""(\.\.|etc\.|[.?!]["')\]]+)$""")
_ABBREVIATION = re.compile(r"""["'(]*(mrs?|ms|dr|prof|st|jr|sr|vs|pg|par|[a-z](\.[a-z])*)\.""", re.IGNORECASE)


def plain(text: str) -> str:
    """`text` with typographic quotes and dashes as a typewriter has them, at the same offsets."""
    return text.translate(_PLAIN)


@dataclass(frozen=True)
class Layout:
    """A word is a run of characters between white space; a line break starts a paragraph."""

    text: str
    words: list[str]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    opens_paragraph: NDArray[np.bool_]

    @classmethod
    def of(cls, text: str) -> Self:
        matches = list(_WORD.finditer(plain(text)))
        starts = np.array([match.start() for match in matches], dtype=np.int64)
        ends = np.array([match.end() for match in matches], dtype=np.int64)
        opens = [i == 0 or "\n" in text[ends[i - 1] : starts[i]] for i in range(len(matches))]
        return cls(text, [m.group() for m in matches], starts, ends, np.array(opens, dtype=bool))

    def word_range(self, start: int, end: int) -> tuple[int, int]:
        """The words that lie mostly within a stretch of characters, end exclusive."""
        first, last = np.searchsorted((self.starts + self.ends) / 2, [start, end])
        return int(first), int(last)

    def sentences(self) -> list[tuple[int, int]]:
        """Word ranges, cut at end punctuation and paragraph ends alone, so a run-on stays whole."""
        cuts = [
            i
            for i, word in enumerate(self.words)
            if self.opens_paragraph[i] or _ends_sentence(self.words[i - 1], word)
        ]
        return list(pairwise([*cuts, len(self.words)]))


def _ends_sentence(word: str, following: str) -> bool:
    if not _STOP.search(word[-8:]) or _ABBREVIATION.fullmatch(word):
        return False
    # Students forget capitals, so a small letter holds a sentence open only after a weak stop.
    return not (_WEAK_STOP.search(word[-8:]) and not following.lstrip("\"'")[:1].isupper())
