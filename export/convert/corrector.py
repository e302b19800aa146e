"""Converts the corrector, and fits its margin on the pairs kept aside."""

import shutil
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import torch
from safetensors.torch import load_model
from transformers import AutoTokenizer

from aes_offline.annotate.conventions import Conventions, Proposal, accept
from aes_offline.annotate.corrector import Corrector
from aes_offline.layout import Layout
from aes_offline.runtime.pack import Pack
from aes_offline.runtime.session import Runtime
from export.convert.gate import gate
from export.convert.graphs import to_onnx, write_embeddings, write_float, write_json
from export.convert.lexicon import write_lexicon
from export.convert.quantize import quantize_graphs
from export.corpora import Pair, group_by_essay
from export.corrections import EditScores, Judge, corrected_sentences
from export.networks.stepwise import DecoderStep, SourceEncoder
from export.run import Run
from export.train import corrector as trainer
from export.train import parser

CALIBRATION_SENTENCES = 128
MARGINS = (0.0, 0.4, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8)


def convert(run: Run) -> None:
    write_network(run)
    write_lexicon(run)
    for pack in run.packs:
        shutil.copytree(parser.folder(run), pack.folder / "parser", dirs_exist_ok=True)
    _write_margin(run, 0)
    judge = Judge(run.recipe.parser.teacher)
    aside = scores_by_margin(run, run.pack, run.pairs("aside"), judge)
    margin = max(MARGINS, key=lambda option: aside(option).f05)
    _write_margin(run, margin)
    print(f"corrector: a margin of {margin} gives {aside(margin)} on the pairs kept aside")
    gate(
        run, "corrector", "f05", lambda pack: scores_by_margin(run, pack, run.pairs("dev"), judge)(margin).f05
    )


def write_network(run: Run) -> None:
    spec = run.recipe.corrector
    model, tokenizer = trainer.Corrector(spec).eval(), AutoTokenizer.from_pretrained(spec.base)
    load_model(model, run.weights("corrector"))
    # Rare pieces are scored by their input vectors, which serves only where the two tables are one.
    tied = model.t5.config.tie_word_embeddings
    outputs = trainer.output_pieces(run, tokenizer) if tied else list(range(len(tokenizer)))
    for pack in run.packs:
        folder = pack.folder / "corrector"
        write_embeddings(
            folder / "embeddings", model.t5.shared.weight[: len(tokenizer)], quantized=pack == run.pack
        )
        np.save(folder / "outputs.npy", np.array(outputs, dtype=np.int64))
        tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    _export(
        run, SourceEncoder(model.t5), DecoderStep(model.t5, outputs, model.scale), model.t5.config.d_model
    )
    sample = [pair.source for pair in run.pairs("aside")[:CALIBRATION_SENTENCES]]
    quantize_graphs(
        *run.packs, lambda runtime: Corrector(runtime)(sample), "corrector/encoder", "corrector/decoder"
    )


def scores_by_margin(
    run: Run, pack: Pack, pairs: Sequence[Pair], judge: Judge
) -> Callable[[float], EditScores]:
    groups = list(group_by_essay(pairs).values())
    sources = [[pair.source for pair in group] for group in groups]
    proposed = list(
        run.map(partial(_load_proposals, pack), ["\n".join(each) for each in sources], "correcting")
    )

    def scores(margin: float) -> EditScores:
        corrected = map(corrected_sentences, sources, (accept(each, margin) for each in proposed))
        return judge(
            [pair for group in groups for pair in group], [text for each in corrected for text in each]
        )

    return scores


def _export(run: Run, encoder: SourceEncoder, decoder: DecoderStep, width: int) -> None:
    real = torch.arange(5) < torch.tensor([3, 4, 5])[:, None]
    example = {"embedded": torch.zeros(int(real.sum()), width), "real": real}
    with torch.no_grad():
        *memory, mask = encoder(**example)
    rows, layers = {0: "sentences"}, range(len(memory))
    # Keys are stored ready to multiply, so their pieces run along the last axis.
    shared = {f"memory.{i}": rows | {2 if i % 2 else 3: "source"} for i in layers} | {
        "mask": rows | {3: "source"}
    }
    graph = to_onnx(encoder, example, {"embedded": {0: "pieces"}, "real": rows | {1: "source"}}, shared)
    write_float(run.float_pack.folder / "corrector" / "encoder", graph)

    past = [memory[1][:, :, :2].clone() for _ in layers]
    step = {
        "embedded": torch.zeros(3, width),
        "rare": torch.zeros(2, width),
        "mask": mask,
        "memory": memory,
        "past": past,
    }
    inputs = (
        {"embedded": rows, "rare": {0: "rare"}} | shared | {f"past.{i}": rows | {2: "past"} for i in layers}
    )
    outputs = {"best": rows, "chance": rows} | {f"present.{i}": rows | {2: "present"} for i in layers}
    write_float(run.float_pack.folder / "corrector" / "decoder", to_onnx(decoder, step, inputs, outputs))


def _write_margin(run: Run, margin: float) -> None:
    for pack in run.packs:
        write_json(pack.folder / "corrector" / "margin.json", {"least_chance": margin})


def _load_proposals(pack: Pack) -> Callable[[str], list[Proposal]]:
    stage = Conventions(Runtime(pack))
    return lambda text: stage.propose(stage.parse(Layout.of(text)))
