"""The argument tagger: marks the seven elements of a persuasive essay."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from aes_offline.annotate import spans
from aes_offline.annotate.reader import Reader, Reading
from aes_offline.annotate.tokens import Floats, Indices, essay_features, word_features
from aes_offline.layout import Layout
from aes_offline.records import ELEMENT_TYPES, Element
from aes_offline.runtime.session import Runtime


@dataclass(frozen=True)
class Argument:
    elements: tuple[Element, ...]
    estimate: float
    """The tagger's own opinion of the score, from the unmarked text."""
    state: Floats = field(default_factory=lambda: np.zeros(0, dtype=np.float32), compare=False)


class WordTagger:
    """The network alone, which the span ranker is fitted to."""

    def __init__(self, runtime: Runtime, reader: Reader) -> None:
        self._reader = reader
        self._encoder, self._head = runtime.open("tagger/encoder"), runtime.open("tagger/head")

    def __call__(self, readings: Sequence[Reading]) -> list[tuple[Floats, float, Floats]]:
        """For each essay: its words' logits, the expected score, and the mean of the encoder's states."""
        encoded = self._reader.encode(self._encoder, [reading.tokens for reading in readings])
        return [self._read(reading, *own) for reading, own in zip(readings, encoded, strict=True)]

    def _read(self, reading: Reading, hidden: Floats, places: Indices) -> tuple[Floats, float, Floats]:
        logits, estimate = self._head(
            {
                "hidden": hidden,
                "word_tokens": places[reading.word_tokens],
                "word_features": word_features(reading.layout),
                "essay_features": essay_features(reading.layout),
            }
        )
        return logits, float(estimate), hidden.mean(axis=0)


class Tagger:
    def __init__(self, runtime: Runtime, reader: Reader) -> None:
        self._words = WordTagger(runtime, reader)
        self._ranker = runtime.open("tagger/ranker")
        least = runtime.pack.settings("tagger/thresholds.json")
        self._least = np.array([least[kind] for kind in ELEMENT_TYPES], dtype=np.float32)

    def __call__(self, reading: Reading) -> Argument:
        return self.many([reading])[0]

    def many(self, readings: Sequence[Reading]) -> list[Argument]:
        tagged = zip(readings, self._words(readings), strict=True)
        return [self._argument(reading.layout, *own) for reading, own in tagged]

    def _argument(self, layout: Layout, logits: Floats, estimate: float, state: Floats) -> Argument:
        found = spans.candidates(layout, logits)
        [ratings] = self._ranker({"features": found.features})
        elements = tuple(
            Element(ELEMENT_TYPES[kind], int(layout.starts[first]), int(layout.ends[end - 1]))
            for kind, first, end in spans.choose(found, ratings - self._least)
        )
        return Argument(elements, estimate, state)
