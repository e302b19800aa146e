"""The scorer: ModernBERT reading the essay in its markup."""

from collections.abc import Sequence

import numpy as np

from aes_offline.annotate.markup import Tag, with_tags
from aes_offline.annotate.reader import Reader, Reading
from aes_offline.annotate.tokens import essay_features
from aes_offline.records import SCORES
from aes_offline.runtime.session import Runtime


class Scorer:
    def __init__(self, runtime: Runtime, reader: Reader) -> None:
        self._reader = reader
        self._tags = runtime.pack.array("scorer/tags.npy")
        self._encoder, self._head = runtime.open("scorer/encoder"), runtime.open("scorer/head")

    def __call__(self, reading: Reading, marks: Sequence[Tag]) -> float:
        """The expected score under the network's six outputs."""
        hidden, _ = self._reader.encode(self._encoder, with_tags(reading.tokens, marks), self._tags)
        [logits] = self._head({"hidden": hidden, "essay_features": essay_features(reading.layout)})
        return float(np.average(SCORES, weights=np.exp(logits.astype(float) - logits.max())))
