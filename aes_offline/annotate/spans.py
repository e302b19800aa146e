"""From each word's logits to spans: list the likely ones, rate them, keep the best that fit."""

from dataclasses import dataclass

import numpy as np

from aes_offline.annotate.tokens import Floats, Indices
from aes_offline.layout import Layout

LIKELY_BOUNDARY = 0.03
MOST_PIECES = 16
FEWEST_WORDS = 2


@dataclass(frozen=True)
class Candidates:
    """Word ranges in the order of their ends, each with a row of features for the ranker."""

    starts: Indices
    ends: Indices
    features: Floats


def candidates(layout: Layout, logits: Floats) -> Candidates:
    """Every range between two likely boundaries. `logits` are the tag head's."""
    total = len(logits)
    logs = logits[:, :-1] - np.logaddexp.reduce(logits[:, :-1], axis=1, keepdims=True)
    kinds = np.exp(logs)
    edge = np.concatenate([logits[:, -1], [0]], dtype=float).clip(-8, 5)
    edge[[0, -1]] = 5
    chance = 1 / (1 + np.exp(-edge))
    opens = np.append(layout.opens_paragraph, True)
    cuts = np.flatnonzero((chance > LIKELY_BOUNDARY) | opens)

    last = np.repeat(np.arange(len(cuts)), MOST_PIECES)
    first = last - np.tile(np.arange(1, MOST_PIECES + 1), len(cuts))
    # Each row steps back from one end, so a running maximum is the strongest boundary inside.
    passed = chance[cuts[first.clip(0)]].reshape(-1, MOST_PIECES)
    strongest = np.pad(np.maximum.accumulate(passed, axis=1)[:, :-1], ((0, 0), (1, 0))).ravel()
    valid = (first >= 0) & (cuts[last] - cuts[first.clip(0)] >= FEWEST_WORDS)
    starts, ends, strongest = cuts[first[valid]], cuts[last[valid]], strongest[valid]

    def sums(values: np.ndarray, low: Indices, high: Indices) -> np.ndarray:
        running = np.cumsum(np.pad(values.reshape(len(values), -1), ((1, 0), (0, 0))), axis=0, dtype=float)
        return running[high.clip(0, total)] - running[low.clip(0, total)]

    length = (ends - starts)[:, None]
    rim = np.minimum(ends - starts, 6)
    inside = sums(kinds, starts, ends)
    columns = [
        inside / length,
        sums(logs.clip(-6), starts, ends) / length / 3,
        sums(kinds, starts, starts + rim) / rim[:, None],
        sums(kinds, ends - rim, ends) / rim[:, None],
        sums(kinds, starts - 8, starts) / 8,
        sums(kinds, ends, ends + 8) / 8,
        # An essay has one Position at most, and a Rebuttal needs a Counterclaim before it.
        inside / (inside + sums(kinds, starts - 600, starts) + sums(kinds, ends, ends + 600) + 1),
        np.log1p(sums(kinds, starts - 100, starts)) / 3,
        edge[starts] / 3,
        edge[ends] / 3,
        chance[starts],
        chance[ends],
        strongest,
        np.log1p(sums(np.logaddexp(0, edge), starts + 1, ends)),
        np.log1p(sums(opens, starts + 1, ends)),
        np.log(length) - 3,
        opens[starts],
        opens[ends],
        starts / total,
        ends / total,
    ]
    return Candidates(starts, ends, np.column_stack(columns).astype(np.float32))


def choose(found: Candidates, gains: Floats) -> list[tuple[int, int, int]]:
    """The spans (kind, first word, end word) that do not overlap and gain the most together.

    `gains` is, for each candidate and kind, its rating less the least that is worth marking.
    """
    kinds, gain = gains.argmax(axis=1), gains.max(axis=1)
    worthwhile = np.flatnonzero(gain > 0)
    starts, ends = found.starts[worthwhile], found.ends[worthwhile]
    earlier = np.searchsorted(ends, starts, side="right").tolist()
    best = [0.0]
    for before, value in zip(earlier, gain[worthwhile].tolist(), strict=True):
        best.append(max(best[-1], best[before] + value))
    spans, i = [], len(worthwhile)
    while i:
        if best[i] > best[i - 1]:
            spans.append((int(kinds[worthwhile[i - 1]]), int(starts[i - 1]), int(ends[i - 1])))
            i = earlier[i - 1]
        else:
            i -= 1
    return spans[::-1]
