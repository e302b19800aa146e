"""Converts the scorer, and fits the blend on the essays kept aside."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial

import numpy as np
import torch
from safetensors.torch import load_model

from aes_offline.annotate.markup import tags
from aes_offline.annotate.reader import Reader
from aes_offline.annotate.tokens import ESSAY_FEATURES
from aes_offline.layout import Layout
from aes_offline.metrics.agreement import qwk
from aes_offline.runtime.pack import Pack
from aes_offline.runtime.session import Runtime
from aes_offline.scoring.blend import Blend
from aes_offline.scoring.features import annotation_features
from aes_offline.scoring.scorer import Scorer
from export.annotations import Annotated, annotate
from export.convert.encoders import CALIBRATION_ESSAYS, TOKENS, export_encoder
from export.convert.gate import gate
from export.convert.graphs import to_onnx, write_float, write_json
from export.convert.quantize import quantize_graphs
from export.convert.usage import write_usage
from export.corpora import Labelled
from export.run import Run
from export.train import scorer as trainer
from export.train.blend import fit_blend

Features = dict[str, float]


def convert(run: Run) -> None:
    write_usage(run)
    write_network(run)
    aside = run.essays("aside")
    blend = fit_blend(blend_features(run, run.pack, aside), [essay.score or 0 for essay in aside])
    for pack in run.packs:
        write_json(pack.folder / "scorer" / "blend.json", asdict(blend))
    gate(run, "scorer", "qwk", partial(dev_qwk, run, blend))


def write_network(run: Run) -> None:
    model = trainer.Scorer(run.recipe)
    load_model(model, run.weights("scorer"))
    export_encoder(run, "scorer", model.encoder)
    example = {"hidden": torch.zeros(9, model.encoder.width), "essay_features": torch.zeros(ESSAY_FEATURES)}
    head = to_onnx(model.score_head, example, {"hidden": TOKENS, "essay_features": {}}, {"logits": {}})
    for pack in run.packs:
        write_float(pack.folder / "scorer" / "head", head)
        np.save(pack.folder / "scorer" / "tags.npy", model.tags.detach().numpy())
    sample = annotate(run, run.essays("aside")[:CALIBRATION_ESSAYS])
    quantize_graphs(*run.packs, lambda runtime: list(map(_features(runtime), sample)), "scorer/encoder")


def blend_features(run: Run, pack: Pack, essays: Sequence[Labelled]) -> list[Features]:
    return list(run.map(partial(_load_features, pack), annotate(run, essays), "scoring"))


def dev_qwk(run: Run, blend: Blend, pack: Pack) -> float:
    essays = [essay for essay in run.essays("dev") if essay.score]
    machine = [blend(features).score for features in blend_features(run, pack, essays)]
    return qwk([essay.score or 0 for essay in essays], machine)


def _features(runtime: Runtime) -> Callable[[Annotated], Features]:
    reader = Reader(runtime)
    scorer = Scorer(runtime, reader)

    def work(essay: Annotated) -> Features:
        layout, marks = Layout.of(essay.text), (essay.argument.elements, essay.mistakes)
        impression = scorer(reader.read(layout), tags(*marks))
        estimates = {"scorer": impression.estimate, "tagger": essay.argument.estimate}
        return estimates | essay.erater | annotation_features(layout, *marks)

    return work


def _load_features(pack: Pack) -> Callable[[Annotated], Features]:
    return _features(Runtime(pack))
