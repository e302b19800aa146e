"""How closely two sets of scores agree. A figure that the scores leave undefined is NaN."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

Measure = Callable[[ArrayLike, ArrayLike], float]


def qwk(human: ArrayLike, machine: ArrayLike) -> float:
    """Quadratic weighted kappa. In this closed form a score that nobody gave keeps its place."""
    h, m = np.asarray(human, dtype=float), np.asarray(machine, dtype=float)
    return 1 - _ratio(np.mean((h - m) ** 2), h.var() + m.var() + (h.mean() - m.mean()) ** 2)


def within(human: ArrayLike, machine: ArrayLike, points: float = 0) -> float:
    """The share of essays whose scores are at most `points` apart."""
    gaps = np.asarray(human, dtype=float) - np.asarray(machine, dtype=float)
    return float(np.mean(np.abs(gaps) <= points + 1e-9))


def smd(human: ArrayLike, machine: ArrayLike) -> float:
    """Standardized mean difference; positive where the machine is the more generous."""
    h, m = np.asarray(human, dtype=float), np.asarray(machine, dtype=float)
    return _ratio(m.mean() - h.mean(), np.sqrt((h.var() + m.var()) / 2))


def correlation(human: ArrayLike, machine: ArrayLike) -> float:
    h, m = np.asarray(human, dtype=float), np.asarray(machine, dtype=float)
    return _ratio(np.mean((h - h.mean()) * (m - m.mean())), h.std() * m.std())


def prmse(first: ArrayLike, second: ArrayLike, machine: ArrayLike) -> float:
    """The share of true-score variance that the machine explains, with the raters' noise taken out."""
    a, b = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    if len(a) < 2:
        return float("nan")
    mean, noise = (a + b) / 2, np.mean((a - b) ** 2) / 4
    true_variance = max(0.0, float(mean.var(ddof=1) - noise))
    return 1 - _ratio(np.mean((mean - np.asarray(machine)) ** 2) - noise, true_variance)


def confusion(human: ArrayLike, machine: ArrayLike, tops: Sequence[float]) -> NDArray[np.int64]:
    """Counts, with a row for each human score and a column for each machine score, or band up to `tops`."""
    counts = np.zeros((len(tops), len(tops)), dtype=np.int64)
    np.add.at(counts, (np.searchsorted(tops, human), np.searchsorted(tops, machine)), 1)
    return counts


def calibration_error(confidence: ArrayLike, right: ArrayLike, bins: int = 10) -> float:
    """Expected calibration error: the mean gap between confidence and being right, in equal bins."""
    said = np.asarray(confidence, dtype=float)
    gaps = np.bincount(np.minimum(said * bins, bins - 1).astype(int), said - np.asarray(right, dtype=float))
    return float(np.abs(gaps).sum() / len(said))


def interval(
    measure: Measure, human: ArrayLike, machine: ArrayLike, draws: int = 1000
) -> tuple[float, float]:
    """A 95% percentile bootstrap interval, the same on every run and in any order of essays."""
    order = np.lexsort(np.array([human, machine]))
    h, m, rng = np.asarray(human)[order], np.asarray(machine)[order], np.random.default_rng(0)
    values = np.array(
        [measure(h[draw], m[draw]) for _ in range(draws) for draw in [rng.integers(len(h), size=len(h))]]
    )
    values = values[~np.isnan(values)]
    low, high = np.percentile(values, [2.5, 97.5]) if len(values) else (np.nan, np.nan)
    return float(low), float(high)


def _ratio(top: float | np.floating, bottom: float | np.floating) -> float:
    return float(top / bottom) if bottom > 0 else float("nan")
