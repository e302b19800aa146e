"""EssayContent and ArgContent: which score's essays an essay's vocabulary is most like."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

MOST_CATEGORIES = 6
# A word that fewer essays use says little, and might tell who wrote it.
FEWEST_ESSAYS = 5

Arguments = Sequence[Counter[str]]
Array = NDArray[np.float64]


@dataclass(frozen=True)
class Content:
    words: list[str]
    frequencies: list[list[int]]
    """For each score category, lowest first, how often its essays use each word."""
    essays_with: list[int]
    essays: int
    scores: list[float]
    """Each category's mean score. A scale of more than six scores is grouped into six."""

    @classmethod
    def fit(cls, essays: Sequence[Arguments], scores: Array) -> tuple[Self, list[dict[str, float]]]:
        """Also each essay's features, against vectors from which its own words are taken out."""
        bags = [_whole(essay) for essay in essays]
        used = Counter(word for bag in bags for word in bag)
        words = sorted(word for word, count in used.items() if count >= FEWEST_ESSAYS)
        categories = _categories(scores)
        totals = [
            _whole([bags[i] for i in np.flatnonzero(categories == c)]) for c in range(categories.max() + 1)
        ]
        content = cls(
            words,
            [[total[word] for word in words] for total in totals],
            [used[word] for word in words],
            len(essays),
            [float(scores[categories == c].mean()) for c in range(len(totals))],
        )
        return content, [content.features(*pair) for pair in zip(essays, categories.tolist(), strict=True)]

    def features(self, essay: Arguments, own_category: int | None = None) -> dict[str, float]:
        """Both scores count categories from 1. `own_category` is where a training essay was counted."""
        index, frequencies, essays_with = self._arrays
        counts = np.zeros((len(essay), len(index)))
        for row, argument in zip(counts, essay, strict=True):
            known = [word for word in argument if word in index]
            row[[index[word] for word in known]] = [argument[word] for word in known]
        whole, essays = counts.sum(axis=0), self.essays
        if own_category is not None:
            frequencies, essays_with, essays = frequencies.copy(), essays_with - (whole > 0), essays - 1
            frequencies[own_category] -= whole
        likeness = _cosines(whole[None], frequencies)[0]
        rarity = np.log(essays / essays_with)
        by_argument = _cosines(_weights(counts[counts.any(axis=1)], rarity), _weights(frequencies, rarity))
        scores = by_argument.argmax(axis=1) + 1
        weighted = _cosines(_weights(whole[None], rarity), _weights(frequencies, rarity))[0]
        upper = len(weighted) // 2
        return {
            "EssayContent": float(likeness.argmax() + 1),
            "ArgContent": max(1.0, float(scores.sum() + len(scores)) / (len(scores) + 1)),
            "content_likeness": float(weighted[upper:].mean()),
            "content_leaning": float(np.exp(weighted[upper:].mean() - weighted[: max(1, upper)].mean())),
        }

    def score(self, category: Array) -> Array:
        """A content score on the raters' own scale."""
        return np.interp(category, np.arange(len(self.scores)) + 1, self.scores)

    @cached_property
    def _arrays(self) -> tuple[dict[str, int], Array, Array]:
        index = {word: place for place, word in enumerate(self.words)}
        return index, np.array(self.frequencies, dtype=float), np.array(self.essays_with, dtype=float)


def _whole(parts: Sequence[Counter[str]]) -> Counter[str]:
    whole = Counter[str]()
    for part in parts:
        whole.update(part)
    return whole


def _categories(scores: Array) -> NDArray[np.int64]:
    if len(np.unique(scores)) > MOST_CATEGORIES:
        cuts = np.quantile(scores, np.linspace(0, 1, MOST_CATEGORIES + 1)[1:-1])
        scores = np.searchsorted(cuts, scores).astype(float)
    return np.unique(scores, return_inverse=True)[1]


def _weights(frequencies: Array, rarity: Array) -> Array:
    return frequencies / frequencies.max(axis=1, keepdims=True, initial=1) * rarity


def _cosines(rows: Array, others: Array) -> Array:
    sizes = np.outer(np.linalg.norm(rows, axis=1), np.linalg.norm(others, axis=1))
    return rows @ others.T / np.maximum(sizes, 1e-12)
