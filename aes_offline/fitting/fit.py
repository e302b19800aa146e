"""Fits a model, and measures it on essays that it did not learn from."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aes_offline.errors import InputError
from aes_offline.fitting.model import Array, FittedModel, Method, Trait
from aes_offline.fitting.regression import Learner, Regression, regress
from aes_offline.metrics import agreement
from aes_offline.metrics.evaluation import LEAST_QWK
from aes_offline.scale import Scale
from aes_offline.scoring.analysis import Analysis, Expected

FEWEST_ESSAYS = 30
FOLDS = 5
MOST_STRETCH = 1.6
# The interval's lower end must reach this, so that a lucky small sample does not pass.
LEAST_LOWER_QWK = 0.6
WORTH_MORE_ESSAYS, ENOUGH_ESSAYS = 0.01, 270
ORDINARY_SHARE = 0.1


@dataclass(frozen=True)
class Agreement:
    name: str
    qwk: float
    interval: tuple[float, float]
    exact: float
    adjacent: float


@dataclass(frozen=True)
class Fit:
    model: FittedModel
    essays: int
    traits: list[Agreement]
    by_length: list[Agreement]
    from_half: float
    """The score's QWK when each fold learns from half as many essays."""
    content: list[Agreement]
    chosen: dict[str, dict[str, float]]
    """For e-rater: each trait's features, with the points that a standard deviation of each adds."""

    @property
    def would_gain(self) -> bool:
        return self.essays < ENOUGH_ESSAYS or self.traits[0].qwk - self.from_half >= WORTH_MORE_ESSAYS


def fit(
    analyses: Sequence[Analysis],
    scores: Array,
    scales: dict[str, Scale],
    method: Method,
    about: dict[str, str],
) -> Fit:
    """`scores` has a column for each of `scales`; `about` is the model's `name`, `pack` and `pack_digest`."""
    check_sample(scores, list(scales))
    # In an order of their own, so that sorting the table cannot change the model.
    order = sorted(range(len(scores)), key=lambda i: (scores[i, 0], analyses[i].record.text))
    analyses, scores = [analyses[i] for i in order], scores[order]
    regression = regress(analyses, scores, method)
    traits, measured = _cross_validate(analyses, scores, scales, method, regression)
    main, (low, high) = measured[0], measured[0].interval
    model = FittedModel(
        method=method,
        good_enough=main.qwk >= LEAST_QWK and low >= LEAST_LOWER_QWK,
        summary=f"QWK {main.qwk:.2f} ({low:.2f} to {high:.2f}) on {len(scores):,} essays, cross-validated.",
        expected=_expected(analyses),
        content=regression.content,
        usual=regression.usual,
        ranges=regression.ranges,
        centres=_rounded(regression.centres),
        traits=traits,
        **about,
    )
    own = {
        name: np.array([row[name] for row in regression.own_content])
        for name in ("EssayContent", "ArgContent")
    }
    return Fit(
        model,
        len(scores),
        measured,
        _cross_validate(analyses, scores, scales, "length")[1],
        _cross_validate(analyses, scores, scales, method, thinning=2)[1][0].qwk,
        [
            measure(name, scores[:, 0], regression.content.score(values), model.scale)
            for name, values in own.items()
        ],
        {
            name: {f: float(w) for f, w in zip(regression.usual, row * regression.spreads, strict=False) if w}
            for name, row in zip(scales, regression.weights, strict=True)
            if method == "erater"
        },
    )


def check_sample(scores: Array, names: Sequence[str]) -> None:
    for name, column in zip(names, scores.T, strict=True):
        given = column[~np.isnan(column)]
        if len(given) < FEWEST_ESSAYS:
            raise InputError(
                f"Only {len(given)} usable essays have a score in {name!r}. "
                f"Fitting needs at least {FEWEST_ESSAYS}."
            )
        if len(set(given)) < 2:
            raise InputError(f"Every essay has the same score in {name!r}, so there is nothing to learn.")


def calibrate(name: str, scale: Scale, scores: Array, lifts: Array, weights: Sequence[float] = ()) -> Trait:
    """From the lifts of essays that were held out."""
    mean = float(scores.mean())
    stretch = min(MOST_STRETCH, float(scores.std() / max(lifts.std(), 1e-9)))
    # Rounding to the scale is a part of the error seen, and is added again when chances are summed.
    rounding = (scale.values[1] - scale.values[0]) ** 2 / 12
    noise = math.sqrt(max(np.mean((scores - mean - lifts) ** 2) - rounding, rounding))
    return Trait(name, str(scale), mean, list(weights), stretch, noise)


def held_out_lifts(analyses: Sequence[Analysis], scores: Array, learner: Learner, thinning: int = 1) -> Array:
    """Essays are dealt to the folds in turn, so in order of score each fold gets the whole range."""
    lifts, fold_of = np.zeros(scores.shape), np.arange(len(scores)) % FOLDS
    for fold in range(FOLDS):
        learned, held = np.flatnonzero(fold_of != fold)[::thinning], np.flatnonzero(fold_of == fold)
        regression = regress([analyses[i] for i in learned.tolist()], scores[learned], learner)
        lifts[held] = regression.lifts([analyses[i] for i in held.tolist()])
    return lifts


def measure(name: str, human: Array, estimates: Array, scale: Scale) -> Agreement:
    machine = np.take(scale.values, [*map(scale.place, estimates)])
    return Agreement(
        name,
        agreement.qwk(human, machine),
        agreement.interval(agreement.qwk, human, machine),
        agreement.within(human, machine),
        agreement.within(human, machine, scale.point),
    )


def _cross_validate(
    analyses: Sequence[Analysis],
    scores: Array,
    scales: dict[str, Scale],
    learner: Learner,
    regression: Regression | None = None,
    thinning: int = 1,
) -> tuple[list[Trait], list[Agreement]]:
    lifts, traits, measured = held_out_lifts(analyses, scores, learner, thinning), [], []
    for index, (name, scale) in enumerate(scales.items()):
        known = ~np.isnan(scores[:, index])
        human, own = scores[known, index], lifts[known, index]
        traits.append(
            calibrate(name, scale, human, own, _rounded(regression.weights[index]) if regression else ())
        )
        measured.append(measure(name, human, traits[-1].estimate(own), scale))
    return traits, measured


def _expected(analyses: Sequence[Analysis]) -> Expected:
    words = [each.words for each in analyses]
    flags = Counter(
        f.code
        for each in analyses
        for f in each.record.flags
        if f.kind == "unusual" or f.code.endswith("_topic")
    )
    ordinary = sorted(code for code, count in flags.items() if count >= ORDINARY_SHARE * len(words))
    return Expected(max(1, min(words) // 2), min(words), max(words), ordinary)


def _rounded(values: Array) -> list[float]:
    return [float(f"{value:.6g}") for value in values]
