"""Learns a weight for each input from a sample of analysed essays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from sklearn.linear_model import RidgeCV

from aes_offline.erater.content import Content
from aes_offline.erater.stepwise import stepwise
from aes_offline.fitting.model import Array, Method, inputs
from aes_offline.scoring.analysis import Analysis

# Each group of inputs is scaled to this total variance, which is how much it may say beside the others.
ERATER_SHARE, COUNTS_SHARE, ESTIMATES_SHARE = 0.1, 1.0, 0.4
STATE_SHARES = (0.5, 1.0, 1.5)
PENALTIES = np.logspace(-0.5, 3, 15)

Learner = Method | Literal["length"]


@dataclass(frozen=True)
class Regression:
    content: Content
    usual: dict[str, float]
    ranges: list[list[float]]
    centres: Array
    spreads: Array
    means: Array
    weights: Array
    """A row for each trait."""
    uses_states: bool
    own_content: list[dict[str, float]]
    """Each training essay's content scores, with itself left out."""

    def lifts(self, analyses: Sequence[Analysis]) -> Array:
        """How far above each trait's mean it puts each essay."""
        rows = [
            inputs(
                _named(each) | self.content.features(each.arguments),
                list(self.usual),
                self.ranges,
                each.states if self.uses_states else (),
            )
            for each in analyses
        ]
        return (np.array(rows) - self.centres) @ self.weights.T


def regress(analyses: Sequence[Analysis], scores: Array, learner: Learner) -> Regression:
    """`scores` has a column for each trait. Past the first, a score may be NaN."""
    content, own = Content.fit([each.arguments for each in analyses], scores[:, 0])
    rows = [_named(each) | found for each, found in zip(analyses, own, strict=True)]
    erater = [*analyses[0].erater, *own[0]]
    neural = [name for name in analyses[0].neural if name != "from_length"]
    names = {"length": ["words"], "erater": erater, "hybrid": erater + neural}[learner]
    table = np.array([[row[name] for name in names] for row in rows])
    ranges = np.percentile(table, [0.5, 99.5], axis=0).T.tolist()
    states = [each.states if learner == "hybrid" else () for each in analyses]
    x = np.array([inputs(row, names, ranges, parts) for row, parts in zip(rows, states, strict=True)])
    spreads = x.std(axis=0)
    # A constant input gets no weight, and a nearly constant state is not blown up.
    factors = np.divide(1, spreads, out=np.zeros_like(spreads), where=spreads > 1e-9)
    if learner == "hybrid":
        factors *= _shares(names, len(erater), [len(part) for part in states[0]])
    z, means = (x - x.mean(axis=0)) * factors, np.nanmean(scores, axis=0)
    weights = np.zeros((scores.shape[1], x.shape[1]))
    patterns, pattern_of = np.unique(~np.isnan(scores.T), axis=0, return_inverse=True)
    for index, known in enumerate(patterns):
        traits = pattern_of.ravel() == index
        if known.sum() > 2:
            weights[traits] = _solve(
                z[known] - z[known].mean(axis=0), (scores - means)[known][:, traits], learner
            )
    usual = dict(zip(names, np.median(table, axis=0).tolist(), strict=True))
    return Regression(
        content, usual, ranges, x.mean(axis=0), spreads, means, weights * factors, learner == "hybrid", own
    )


def _named(analysis: Analysis) -> dict[str, float]:
    return {"words": analysis.words, **analysis.erater, **analysis.neural}


def _shares(names: Sequence[str], erater: int, widths: Sequence[int]) -> Array:
    counts = [
        ESTIMATES_SHARE / 3 if name in ("scorer", "tagger", "doubt") else COUNTS_SHARE / (len(names) - erater)
        for name in names[erater:]
    ]
    states = np.repeat(np.divide(STATE_SHARES, widths), widths)
    return np.sqrt(np.concatenate([np.full(erater, ERATER_SHARE / erater), counts, states])).astype(
        np.float64
    )


def _solve(z: Array, y: Array, learner: Learner) -> Array:
    if learner == "hybrid":
        return RidgeCV(PENALTIES, alpha_per_target=True).fit(z, y).coef_.reshape(y.shape[1], -1)
    if learner == "erater":
        return np.array([stepwise(z, column - column.mean()) for column in y.T])
    return np.asarray(np.linalg.lstsq(z, y)[0].T, dtype=np.float64)
