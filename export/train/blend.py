"""Fits the blend, its cut points and the confidence below which a person should look."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.model_selection import KFold

from aes_offline.records import SCORES
from aes_offline.scoring.blend import ESTIMATES, Blend, chances, inputs

PENALTIES = (30.0, 100.0, 300.0, 1000.0, 3000.0)
# The two estimates nearly repeat each other; this is just enough to share the weight out evenly.
ESTIMATE_PENALTY = 1.0
FLAGGED_SHARE = 0.1
FOLDS = 5

Array = NDArray[np.float64]


def fit_blend(features: Sequence[Mapping[str, float]], scores: Sequence[int]) -> Blend:
    ranges = {
        name: np.percentile([row[name] for row in features], [0.5, 99.5]).tolist() for name in features[0]
    }
    ranges |= {name: [SCORES[0], SCORES[-1]] for name in ESTIMATES if name in ranges}
    ranges = {name: bounds for name, bounds in ranges.items() if bounds[0] < bounds[1]}
    x, y = np.array([inputs(row, ranges) for row in features]), np.searchsorted(SCORES, scores)
    penalties = [np.where([name in ESTIMATES for name in ranges], ESTIMATE_PENALTY, p) for p in PENALTIES]
    held_out = [_out_of_fold(x, y, penalty) for penalty in penalties]
    best = int(np.argmax([np.log(spread[np.arange(len(y)), y] + 1e-12).sum() for spread in held_out]))
    weights, steps = _regress(x, y, penalties[best])
    # Cut so that each score is given as often as raters give it; plain rounding shuns 1 and 6.
    cuts = np.quantile(held_out[best] @ SCORES, [np.mean(y <= index) for index in range(len(steps))])
    usual = {name: float(np.median([row[name] for row in features])) for name in ranges}
    named = dict(zip(ranges, weights.tolist(), strict=True))
    blend = Blend(named, ranges, steps.tolist(), cuts.tolist(), 0, usual)
    least = np.quantile([blend(row).confidence for row in features], FLAGGED_SHARE)
    return replace(blend, least_confidence=float(least))


def _out_of_fold(x: Array, y: NDArray[np.int64], penalty: Array) -> Array:
    spread = np.zeros((len(y), len(SCORES)))
    for fitted, held in KFold(min(FOLDS, len(y)), shuffle=True, random_state=0).split(x):
        weights, steps = _regress(x[fitted], y[fitted], penalty)
        spread[held] = chances(x[held] @ weights, steps)
    return spread


def _regress(x: Array, y: NDArray[np.int64], penalty: Array) -> tuple[Array, Array]:
    """Ordinal logistic regression with a ridge penalty on standardized features."""
    centre, size, count = x.mean(axis=0), x.std(axis=0) + 1e-6, len(SCORES) - 1
    z = (x - centre) / size

    def loss(values: Array) -> tuple[float, Array]:
        weights, steps = values[count:], np.concatenate([[-np.inf], np.cumsum(values[:count]), [np.inf]])
        high, low = expit(steps[y + 1] - z @ weights), expit(steps[y] - z @ weights)
        chance = high - low + 1e-12
        up, down = high * (1 - high) / chance, low * (1 - low) / chance
        by_step = (np.bincount(y, down, count + 2) - np.bincount(y + 1, up, count + 2))[1:-1]
        slope = np.concatenate([np.cumsum(by_step[::-1])[::-1], (up - down) @ z + penalty * weights])
        return -np.log(chance).sum() + penalty @ weights**2 / 2, slope

    # The first step is free and each later one is a gap above the last, which keeps them in order.
    bounds = [(-30, 30)] + [(0.01, 30)] * (count - 1) + [(None, None)] * x.shape[1]
    start = np.concatenate([[-3], np.full(count - 1, 1.5), np.zeros(x.shape[1])])
    values = minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B").x
    weights = values[count:] / size
    return weights, np.cumsum(values[:count]) + centre @ weights
