"""The blend: an ordinal regression from the networks' estimates and the features to a score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from aes_offline.records import SCORES
from aes_offline.scoring.analysis import Verdict

ESTIMATES = ("scorer", "tagger")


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
    usual: Mapping[str, float]
    """Each feature's median, which the reasons compare with."""

    def __call__(self, features: Mapping[str, float]) -> Verdict:
        weights = np.array([self.weights[name] for name in self.ranges])
        terms = inputs(features, self.ranges) * weights
        spread = chances(np.array([terms.sum()]), np.array(self.steps))[0]
        estimate = float((spread * SCORES).sum())
        index = int(np.searchsorted(self.cuts, estimate))
        # The sum rises by one step for each point, so this puts each feature's effect in points.
        effects = (terms - inputs(self.usual, self.ranges) * weights) / np.diff(self.steps).mean()
        return Verdict(
            SCORES[index],
            estimate,
            float(spread[index]),
            bool(spread[index] < self.least_confidence),
            dict(zip(self.ranges, effects.tolist(), strict=True)),
        )


def inputs(features: Mapping[str, float], ranges: Mapping[str, Sequence[float]]) -> NDArray[np.float64]:
    """Estimates as they are; counts and rates held to their range, with diminishing returns."""
    values = np.clip([features[name] for name in ranges], *np.transpose(list(ranges.values())))
    return np.where([name in ESTIMATES for name in ranges], values, np.sqrt(values))


def chances(totals: NDArray[np.float64], steps: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each weighted sum, the chance that a rater gives each score."""
    at_most = 1 / (1 + np.exp(totals[:, None] - steps))
    return np.diff(at_most, prepend=0, append=1)
