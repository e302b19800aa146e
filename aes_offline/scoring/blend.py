"""The blend: an ordinal regression from the networks' estimates and the features to a score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from aes_offline.records import SCORES

ESTIMATES = ("scorer", "tagger")


@dataclass(frozen=True)
class Verdict:
    score: int
    estimate: float
    confidence: float


@dataclass(frozen=True)
class Blend:
    weights: Mapping[str, float]
    ranges: Mapping[str, Sequence[float]]
    """Each feature's usual values. More of something than any real essay has earns nothing more."""
    steps: Sequence[float]
    """The weighted sum at which a rater is as likely as not to go above each score."""
    cuts: Sequence[float]
    """The estimates at which the reported score goes up by one."""
    least_confidence: float

    def __call__(self, features: Mapping[str, float]) -> Verdict:
        total = float((inputs(features, self.ranges) * [self.weights[name] for name in self.ranges]).sum())
        spread = chances(np.array([total]), np.array(self.steps))[0]
        estimate = float((spread * SCORES).sum())
        index = int(np.searchsorted(self.cuts, estimate))
        return Verdict(SCORES[index], estimate, float(spread[index]))


def inputs(features: Mapping[str, float], ranges: Mapping[str, Sequence[float]]) -> NDArray[np.float64]:
    """Estimates as they are; counts and rates held to their range, with diminishing returns."""
    values = np.clip([features[name] for name in ranges], *np.transpose(list(ranges.values())))
    return np.where([name in ESTIMATES for name in ranges], values, np.sqrt(values))


def chances(totals: NDArray[np.float64], steps: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each weighted sum, the chance that a rater gives each score."""
    at_most = 1 / (1 + np.exp(totals[:, None] - steps))
    return np.diff(at_most, prepend=0, append=1)
