"""Judges corrections by ERRANT's span-based F0.5, with the stock ERRANT and a stock spaCy model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import errant

from aes_offline.records import Mistake, splice
from export.corpora import Pair
from export.train.parser import load_teacher

Edits = dict[tuple[int, int, str], str]
"""The type of each edit, by its source tokens and its correction."""


@dataclass(frozen=True)
class EditScores:
    """In percent."""

    precision: float
    recall: float
    f05: float


class Judge:
    def __init__(self, model: str) -> None:
        self._annotator = errant.load("en", load_teacher(model))
        self._known: dict[tuple[str, str], Edits] = {}

    def edits(self, pairs: Sequence[tuple[str, str]]) -> list[Edits]:
        pairs = [(" ".join(source.split()), " ".join(target.split())) for source, target in pairs]
        new = {pair for pair in pairs if pair[0] != pair[1] and pair not in self._known}
        texts = sorted({text for pair in new for text in pair})
        docs = dict(zip(texts, self._annotator.nlp.pipe(texts), strict=True))
        for source, target in new:
            found = self._annotator.annotate(docs[source], docs[target])
            self._known[source, target] = {(e.o_start, e.o_end, e.c_str): e.type for e in found}
        return [self._known.get(pair, {}) for pair in pairs]

    def __call__(self, pairs: Sequence[Pair], corrected: Sequence[str]) -> EditScores:
        true = self.edits([(pair.source, pair.target) for pair in pairs])
        made = self.edits([(pair.source, text) for pair, text in zip(pairs, corrected, strict=True)])
        hits = sum(len(one.keys() & other.keys()) for one, other in zip(true, made, strict=True))
        wanted, given = (max(1, sum(map(len, side))) for side in (true, made))
        return EditScores(100 * hits / given, 100 * hits / wanted, 125 * hits / (wanted / 4 + given))


def corrected_sentences(sources: Sequence[str], mistakes: Sequence[Mistake]) -> list[str]:
    """Each sentence corrected, given the mistakes of all of them joined by single characters.

    A mistake that reaches into the next sentence counts against the one in which it starts.
    """
    starts = accumulate((len(source) + 1 for source in sources[:-1]), initial=0)
    return [
        splice(
            source,
            [
                replace(m, start=m.start - at, end=m.end - at)
                for m in mistakes
                if 0 <= m.start - at <= len(source)
            ],
        )
        for source, at in zip(sources, starts, strict=True)
    ]
