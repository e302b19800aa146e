"""Converts the tagger, and fits its span ranker on the essays kept aside."""

from collections.abc import Callable
from functools import partial
from statistics import mean

import torch
from safetensors.torch import load_model
from torch import Tensor, nn

from aes_offline.annotate.arguments import WordTagger
from aes_offline.annotate.reader import Reader
from aes_offline.annotate.tokens import ESSAY_FEATURES, WORD_FEATURES, Floats
from aes_offline.layout import Layout
from aes_offline.metrics.spans import strict_f1, word_spans
from aes_offline.records import SCORES
from aes_offline.runtime.pack import Pack
from aes_offline.runtime.session import Runtime
from export import annotations
from export.convert.encoders import CALIBRATION_ESSAYS, TOKENS, export_encoder, write_shared
from export.convert.gate import gate
from export.convert.graphs import to_onnx, write_float, write_json
from export.convert.quantize import quantize_graphs
from export.run import Run
from export.train.ranker import fit_ranker
from export.train.tagger import Tagger


class Heads(nn.Module):
    def __init__(self, tagger: Tagger) -> None:
        super().__init__()
        self.tag_head, self.score_head = tagger.tag_head, tagger.score_head

    def forward(
        self, hidden: Tensor, word_tokens: Tensor, word_features: Tensor, essay_features: Tensor
    ) -> tuple[Tensor, Tensor]:
        estimate = (self.score_head(hidden, essay_features).softmax(-1) * torch.tensor(SCORES)).sum()
        return self.tag_head(hidden, word_tokens, word_features), estimate


def convert(run: Run) -> None:
    write_network(run)
    aside = run.essays("aside")
    logits = run.map(partial(_load_logits, run.pack), [essay.text for essay in aside], "tagging")
    write_ranker(run, list(logits))
    gate(run, "tagger", "span_f1", partial(dev_f1, run))


def write_network(run: Run) -> None:
    model = Tagger(run.recipe)
    load_model(model, run.weights("tagger"))
    write_shared(run, model.encoder)
    export_encoder(run, "tagger", model.encoder)
    example = {
        "hidden": torch.zeros(9, model.encoder.width),
        "word_tokens": torch.zeros(5, 2, dtype=torch.int64),
        "word_features": torch.zeros(5, WORD_FEATURES),
        "essay_features": torch.zeros(ESSAY_FEATURES),
    }
    words = {0: "words"}
    axes = {"hidden": TOKENS, "word_tokens": words, "word_features": words, "essay_features": {}}
    heads = to_onnx(Heads(model), example, axes, {"logits": words, "estimate": {}})
    for pack in run.packs:
        write_float(pack.folder / "tagger" / "head", heads)
    texts = [essay.text for essay in run.essays("aside")[:CALIBRATION_ESSAYS]]
    quantize_graphs(*run.packs, lambda runtime: list(map(_logits(runtime), texts)), "tagger/encoder")


def write_ranker(run: Run, logits: list[Floats]) -> None:
    ranker, thresholds = fit_ranker(run.essays("aside"), logits, run.recipe.seed)
    rows = {0: "candidates"}
    graph = to_onnx(ranker, {"features": torch.zeros(3, ranker.width)}, {"features": rows}, {"ratings": rows})
    for pack in run.packs:
        write_float(pack.folder / "tagger" / "ranker", graph)
        write_json(pack.folder / "tagger" / "thresholds.json", thresholds)


def dev_f1(run: Run, pack: Pack) -> float:
    essays = [essay for essay in run.essays("dev") if essay.elements]
    spans = [
        (word_spans(layout, essay.elements or ()), word_spans(layout, found.elements))
        for essay, found in zip(essays, annotations.arguments(run, pack, essays), strict=True)
        for layout in [Layout.of(essay.text)]
    ]
    return mean(strict_f1(spans).values())


def _logits(runtime: Runtime) -> Callable[[str], Floats]:
    reader = Reader(runtime)
    tagger = WordTagger(runtime, reader)
    return lambda text: tagger([reader.read(Layout.of(text))])[0][0]


def _load_logits(pack: Pack) -> Callable[[str], Floats]:
    return _logits(Runtime(pack))
