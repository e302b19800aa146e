"""A fitted model: linear in what the pipeline finds, on the school's own scale. It holds no essay."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from statistics import NormalDist
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from aes_offline.erater.content import Content
from aes_offline.errors import UsageError
from aes_offline.scale import Scale
from aes_offline.scoring.analysis import Analysis, Expected, Verdict

KIND, FORMAT = "aes-offline fitted model", 1
# On a finer scale than this every essay is between two scores, so none is flagged for it.
COARSE_SCALE = 12
UNCERTAIN_SHARE = 0.1

Method = Literal["hybrid", "erater"]
Array = NDArray[np.float64]


@dataclass(frozen=True)
class Trait:
    name: str
    scale: str
    mean: float
    weights: list[float]
    """For each input, held to its range and less its centre."""
    stretch: float
    """Regression draws every essay towards the mean. This gives the scores the raters' spread again."""
    noise: float
    """The standard deviation of a rater's score about the regression's."""

    @cached_property
    def parsed_scale(self) -> Scale:
        return Scale.parse(self.scale)

    def estimate(self, lift: Array) -> Array:
        return np.clip(
            self.mean + self.stretch * lift, self.parsed_scale.values[0], self.parsed_scale.values[-1]
        )


@dataclass(frozen=True)
class FittedModel:
    name: str
    method: Method
    pack: str
    pack_digest: str
    good_enough: bool
    summary: str
    """Its cross-validated agreement, in a sentence."""
    expected: Expected
    content: Content
    usual: dict[str, float]
    """The named inputs, with their medians. The networks' states follow them in `weights` and `centres`."""
    ranges: list[list[float]]
    centres: list[float]
    traits: list[Trait]
    """The first is the score itself."""

    @property
    def scale(self) -> Scale:
        return self.traits[0].parsed_scale

    @property
    def warning(self) -> str:
        return (
            ""
            if self.good_enough
            else f"The model {self.name} was judged NOT good enough to use: {self.summary}"
        )

    @cached_property
    def label(self) -> str:
        """Its name and version, as each record gives them."""
        return f"{self.name}-{hashlib.sha256(self.dumps().encode()).hexdigest()[:8]}"

    def __call__(self, analysis: Analysis) -> Verdict:
        features = {**analysis.erater, **analysis.neural, **self.content.features(analysis.arguments)}
        states = analysis.states if self.method == "hybrid" else ()
        terms = self._weights * (inputs(features, list(self.usual), self.ranges, states) - self.centres)
        estimates = [float(t.estimate(row.sum())) for t, row in zip(self.traits, terms, strict=True)]
        scores = {
            t.name: t.parsed_scale.scores[t.parsed_scale.place(e)]
            for t, e in zip(self.traits, estimates, strict=True)
        }
        main, cuts = self.traits[0], [-np.inf, *self.scale.cuts, np.inf]
        low, high = cuts[(place := self.scale.place(estimates[0])) : place + 2]
        rater = NormalDist(main.mean + terms[0].sum(), main.noise)
        step = self.scale.values[1] - self.scale.values[0]
        is_near_cut = min(estimates[0] - low, high - estimates[0]) < step * UNCERTAIN_SHARE / 2
        named, *by_state = np.split(
            main.stretch * terms[0], np.cumsum([len(self.usual), *map(len, states)])[:-1]
        )
        effects = dict(zip(self.usual, named.tolist(), strict=True))
        return Verdict(
            scores[main.name],
            estimates[0],
            rater.cdf(high) - rater.cdf(low),
            is_near_cut and len(self.scale.values) <= COARSE_SCALE,
            effects | {f"state {index}": float(part.sum()) for index, part in enumerate(by_state)},
            scores if len(scores) > 1 else {},
        )

    @cached_property
    def _weights(self) -> Array:
        return np.array([trait.weights for trait in self.traits])

    def dumps(self) -> str:
        fields = asdict(self)
        return json.dumps({"kind": KIND, "format": FORMAT, "checksum": _checksum(fields)} | fields)

    @classmethod
    def loads(cls, text: str | bytes, name: str) -> Self:
        try:
            fields = json.loads(text)
            if fields.pop("kind") == KIND and fields["format"] > FORMAT:
                raise UsageError(f"A newer aes-offline fitted {name}. Upgrade to use it.")
            del fields["format"]
            if fields.pop("checksum") != _checksum(fields):
                raise UsageError(
                    f"The model {name} is damaged or was edited. Copy it again, or fit it again."
                )
            parts = {
                "expected": Expected(**fields["expected"]),
                "content": Content(**fields["content"]),
                "traits": [Trait(**trait) for trait in fields["traits"]],
            }
            return cls(**fields | parts)
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise UsageError(f"{name} is damaged, or is not a model that `aes-offline fit` wrote.") from error


def inputs(
    features: Mapping[str, float],
    names: Sequence[str],
    ranges: Sequence[Sequence[float]],
    states: Sequence[NDArray[np.float32]],
) -> Array:
    """More of something than any training essay had earns nothing more, and counts have diminishing
    returns.
    """
    held = np.clip([features[name] for name in names], *np.reshape(ranges, (-1, 2)).T)
    return np.concatenate([np.sqrt(held), *states])


def _checksum(fields: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()
