"""The machine against people: overall, by group, and by Williamson, Xi and Breyer's standards (2012)."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from aes_offline.errors import InputError
from aes_offline.metrics import agreement
from aes_offline.records import Assessment, HumanScores
from aes_offline.scale import SHIPPED, Scale

SMALL_GROUP = 100
UNSTATED = "(not given)"
LEAST_QWK, MOST_QWK_BELOW_RATERS, MOST_SMD, MOST_GROUP_SMD = 0.70, 0.10, 0.15, 0.10

Case = tuple[HumanScores, Assessment]


@dataclass(frozen=True)
class Agreement:
    """Over the essays that got a score. A figure that they leave undefined is NaN."""

    essays: int
    scored: int
    withheld: float
    small: bool
    qwk: float
    qwk_interval: tuple[float, float]
    exact: float
    adjacent: float
    smd: float
    correlation: float
    confusion: list[list[int]]


@dataclass(frozen=True)
class Raters:
    """Over the scored essays that two people read."""

    essays: int
    qwk: float
    exact: float
    adjacent: float
    machine_qwk: float
    """The mean of the machine's agreement with each rater."""
    prmse: float


@dataclass(frozen=True)
class Standard:
    name: str
    value: float
    holds: bool | None
    """None where there are too few essays to say, or the figure is undefined."""


@dataclass(frozen=True)
class Evaluation:
    model: str
    scores: list[str]
    """What the rows and columns of each confusion matrix stand for."""
    failed: int
    overall: Agreement
    calibration_error: float
    raters: Raters | None
    groups: dict[str, dict[str, Agreement]]
    standards: list[Standard]


def evaluate(
    humans: Sequence[HumanScores], assessments: Sequence[Assessment], scale: Scale = SHIPPED
) -> Evaluation:
    cases = [case for case in zip(humans, assessments, strict=True) if case[1].status != "failed"]
    scored = [case for case in cases if case[1].status == "scored"]
    if not scored:
        raise InputError("None of the essays got a score, so there is nothing to compare.")
    members: dict[str, dict[str, list[Case]]] = defaultdict(lambda: defaultdict(list))
    for case in cases:
        for column, value in case[0].groups.items():
            members[column][value or UNSTATED].append(case)
    groups = {
        column: {value: _agreement(each[value], scale) for value in sorted(each)}
        for column, each in members.items()
    }
    overall, raters = _agreement(cases, scale), _raters(scored, scale)
    error = agreement.calibration_error(
        [a.confidence or 0 for _, a in scored], [h.score == _value(a, scale) for h, a in scored]
    )
    failed = len(assessments) - len(cases)
    return Evaluation(
        scored[0][1].model,
        list(scale.bands()),
        failed,
        overall,
        error,
        raters,
        groups,
        _standards(overall, raters, groups),
    )


def _value(assessment: Assessment, scale: Scale) -> float | None:
    return None if assessment.score is None else scale.value(assessment.score)


def _agreement(cases: Sequence[Case], scale: Scale) -> Agreement:
    scored = [(h.score, _value(a, scale), a.estimate) for h, a in cases if a.status == "scored"]
    tops = list(scale.bands().values())
    counts = len(cases), len(scored), 1 - len(scored) / len(cases), len(scored) < SMALL_GROUP
    if not scored:
        nan = float("nan")
        return Agreement(*counts, nan, (nan, nan), nan, nan, nan, nan, [[0] * len(tops) for _ in tops])
    human, machine, estimates = zip(*scored, strict=True)
    return Agreement(
        *counts,
        agreement.qwk(human, machine),
        agreement.interval(agreement.qwk, human, machine),
        agreement.within(human, machine),
        agreement.within(human, machine, scale.point),
        agreement.smd(human, machine),
        agreement.correlation(human, estimates),
        agreement.confusion(human, machine, tops).tolist(),
    )


def _raters(scored: Sequence[Case], scale: Scale) -> Raters | None:
    twice = [(*h.raters, _value(a, scale), a.estimate) for h, a in scored if h.raters]
    if not twice:
        return None
    first, second, machine, estimates = zip(*twice, strict=True)
    return Raters(
        len(twice),
        agreement.qwk(first, second),
        agreement.within(first, second),
        agreement.within(first, second, scale.point),
        (agreement.qwk(first, machine) + agreement.qwk(second, machine)) / 2,
        agreement.prmse(first, second, estimates),
    )


def _standards(
    overall: Agreement, raters: Raters | None, groups: dict[str, dict[str, Agreement]]
) -> list[Standard]:
    def standard(name: str, value: float, room: float, small: bool) -> Standard:
        return Standard(name, value, None if small or math.isnan(room) else room >= 0)

    found = [
        standard(f"QWK at least {LEAST_QWK:.2f}", overall.qwk, overall.qwk - LEAST_QWK, overall.small),
        standard(f"SMD within {MOST_SMD:.2f}", overall.smd, MOST_SMD - abs(overall.smd), overall.small),
    ]
    if raters:
        gap, name = (
            raters.machine_qwk - raters.qwk,
            f"QWK at most {MOST_QWK_BELOW_RATERS:.2f} below the raters'",
        )
        found.append(standard(name, gap, gap + MOST_QWK_BELOW_RATERS, raters.essays < SMALL_GROUP))
    return found + [
        standard(
            f"SMD within {MOST_GROUP_SMD:.2f} for {column}: {value}",
            g.smd,
            MOST_GROUP_SMD - abs(g.smd),
            g.small,
        )
        for column, each in groups.items()
        for value, g in each.items()
        if value != UNSTATED
    ]
