"""From an analysis to the finished record, by the pack's own blend or by a fitted model."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Protocol

from aes_offline.flags import flag
from aes_offline.records import Assessment
from aes_offline.runtime.pack import Pack
from aes_offline.scale import SHIPPED, Scale
from aes_offline.scoring.analysis import Analysis, Expected, Verdict
from aes_offline.scoring.blend import ESTIMATES, Blend
from aes_offline.scoring.reasons import reasons


class Model(Protocol):
    @property
    def scale(self) -> Scale: ...
    @property
    def expected(self) -> Expected: ...
    @property
    def usual(self) -> Mapping[str, float]: ...
    def __call__(self, analysis: Analysis) -> Verdict: ...


class ShippedModel:
    scale = SHIPPED
    # The shortest and longest essays in the training corpus.
    expected = Expected(50, 144, 1656)

    def __init__(self, pack: Pack) -> None:
        self._blend = Blend(**pack.settings("scorer/blend.json"))
        self.usual = self._blend.usual

    def __call__(self, analysis: Analysis) -> Verdict:
        verdict = self._blend({**analysis.erater, **analysis.neural})
        # A part of the networks' estimates is length. Measured on the scorer, it is taken to hold for both.
        shifted = {name: analysis.neural[name] - analysis.neural["from_length"] for name in ESTIMATES}
        effects = dict(self._blend({**analysis.erater, **analysis.neural, **shifted}).effects)
        effects["words"] += sum(verdict.effects[name] - effects[name] for name in ESTIMATES)
        return replace(verdict, effects=effects)


def judge(analysis: Analysis, model: Model) -> Assessment:
    record, expected = analysis.record, model.expected
    flags = [each for each in record.flags if each.code not in expected.ordinary]
    if record.status != "scored":
        return record
    verdict = model(analysis)
    earned = {
        "short": analysis.words < expected.shortest,
        "long": analysis.words > expected.longest,
        "uncertain": verdict.is_uncertain,
    }
    span = model.scale.values[-1] - model.scale.values[0]
    return replace(
        record,
        score=verdict.score,
        estimate=verdict.estimate,
        confidence=verdict.confidence,
        traits=verdict.traits,
        reasons=reasons(verdict.effects, {**analysis.erater, **analysis.neural}, model.usual, span),
        flags=(*flags, *(flag(code) for code, holds in earned.items() if holds)),
    )
