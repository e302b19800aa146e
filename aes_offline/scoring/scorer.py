"""The scorer: ModernBERT reading the essay in its markup."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aes_offline.annotate.markup import Tag, with_tags
from aes_offline.annotate.reader import Reader, Reading
from aes_offline.annotate.tokens import Floats, essay_features
from aes_offline.records import SCORES
from aes_offline.runtime.session import Runtime


@dataclass(frozen=True)
class Impression:
    estimate: float
    """The expected score under the network's six outputs."""
    from_length: float
    """How much of it the same writing would lose, or gain, at the usual length and paragraphing."""
    state: Floats


class Scorer:
    def __init__(self, runtime: Runtime, reader: Reader) -> None:
        self._reader = reader
        self._tags = runtime.pack.array("scorer/tags.npy")
        self._encoder, self._head = runtime.open("scorer/encoder"), runtime.open("scorer/head")

    def __call__(self, reading: Reading, marks: Sequence[Tag]) -> Impression:
        return self.many([reading], [marks])[0]

    def many(self, readings: Sequence[Reading], marks: Sequence[Sequence[Tag]]) -> list[Impression]:
        marked = [with_tags(reading.tokens, own) for reading, own in zip(readings, marks, strict=True)]
        encoded = zip(readings, self._reader.encode(self._encoder, marked, self._tags), strict=True)
        return [self._impression(reading, hidden) for reading, (hidden, _) in encoded]

    def _impression(self, reading: Reading, hidden: Floats) -> Impression:
        shape = essay_features(reading.layout)

        def expected(features: Floats) -> float:
            [logits] = self._head({"hidden": hidden, "essay_features": features})
            return float(np.average(SCORES, weights=np.exp(logits.astype(float) - logits.max())))

        estimate = expected(shape)
        # The head takes length and paragraphing as inputs of their own, each 0 for a usual essay.
        return Impression(estimate, estimate - expected(np.zeros_like(shape)), hidden.mean(axis=0))
