"""Converts the corrector, and fits its margin on the pairs kept aside."""

import shutil
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import torch
from safetensors.torch import load_model
from transformers import AutoTokenizer

from aes_offline.annotate.batches import shelve
from aes_offline.annotate.conventions import Conventions
from aes_offline.annotate.corrector import Corrector
from aes_offline.annotate.margin import Proposal, accept
from aes_offline.layout import Layout
from aes_offline.runtime.pack import Pack
from aes_offline.runtime.session import Runtime
from export.convert.gate import gate
from export.convert.graphs import to_onnx, write_embeddings, write_float, write_json
from export.convert.lexicon import write_lexicon
from export.convert.quantize import quantize_graphs
from export.corpora import Pair, group_by_essay
from export.corrections import EditScores, Judge, corrected_sentences
from export.networks.stepwise import DecoderPass, SourceEncoder
from export.run import Run
from export.train import corrector as trainer
from export.train import parser
from export.train.doubter import Doubter, fit_doubter

CALIBRATION_SENTENCES = 128
NEAR_TIE = 0.5
MARGINS = (0.0, 0.4, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8)


def convert(run: Run) -> None:
    for pack in run.packs:
        shutil.copytree(parser.folder(run), pack.folder / "parser", dirs_exist_ok=True)
    write_lexicon(run)
    write_network(run)
    calibrate(run)


def calibrate(run: Run) -> None:
    judge = Judge(run.recipe.parser.teacher)
    aside = scores_by_margin(run, run.pack, run.pairs("aside"), judge)
    f05 = {option: aside(option).f05 for option in MARGINS}
    # A false mark costs more than a missed one, so a near tie goes to the stricter margin.
    margin = max(option for option in MARGINS if f05[option] >= max(f05.values()) - NEAR_TIE)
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
    tied = torch.equal(model.t5.lm_head.weight, model.t5.shared.weight)
    outputs = trainer.output_pieces(run, tokenizer) if tied else list(range(len(tokenizer)))
    for pack in run.packs:
        folder = pack.folder / "corrector"
        write_embeddings(
            folder / "embeddings", model.t5.shared.weight[: len(tokenizer)], quantized=pack == run.pack
        )
        np.save(folder / "outputs.npy", np.array(outputs, dtype=np.int64))
        tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    _export(
        run, SourceEncoder(model.t5), DecoderPass(model.t5, outputs, model.scale), model.t5.config.d_model
    )
    # The product's own code gives the states that the doubter learns from, and needs one to load.
    _write_margin(run, 0)
    _write_doubter(run, Doubter(2 * model.t5.config.d_model))
    sample = [pair.source for pair in run.pairs("aside")[:CALIBRATION_SENTENCES]]
    quantize_graphs(
        *run.packs, lambda runtime: Corrector(runtime)(sample), "corrector/encoder", "corrector/decoder"
    )
    _write_doubter(run, fit_doubter(Runtime(run.pack), run.pairs("train"), run.recipe.seed))


def scores_by_margin(
    run: Run, pack: Pack, pairs: Sequence[Pair], judge: Judge
) -> Callable[[float], EditScores]:
    groups = list(group_by_essay(pairs).values())
    sources = [[pair.source for pair in group] for group in groups]
    proposed = list(
        run.map(partial(_load_proposals, pack), ["\n".join(each) for each in sources], "correcting")
    )

    def scores(margin: float) -> EditScores:
        corrected = (
            corrected_sentences(texts, accept(each, margin, len(" ".join(texts).split())))
            for texts, each in zip(sources, proposed, strict=True)
        )
        return judge(
            [pair for group in groups for pair in group], [text for each in corrected for text in each]
        )

    return scores


def _export(run: Run, encoder: SourceEncoder, decoder: DecoderPass, width: int) -> None:
    real = torch.arange(5) < torch.tensor([3, 4, 5])[:, None]
    example = {"embedded": torch.zeros(int(real.sum()), width), "real": real}
    shelving = {name: torch.from_numpy(part) for name, part in shelve([3, 4, 5]).items()}
    with torch.no_grad():
        _, *memory, mask = encoder(**example, **shelving)
    rows, pieces, asked, layers = {0: "sentences"}, {0: "pieces"}, {0: "asked"}, range(len(memory))
    packed = {"embedded": pieces, "real": rows | {1: "places"}}
    shared = {f"memory.{i}": rows | {2: "source"} for i in layers}
    shared["mask"] = rows | {3: "source"}
    inputs = packed | {"shelves": {0: "shelves", 1: "shelf"}, "shelved": pieces}
    graph = to_onnx(encoder, example | shelving, inputs, {"states": pieces} | shared)
    write_float(run.float_pack.folder / "corrector" / "encoder", graph)

    example |= {
        "done": torch.tensor([0, 1, 2]),
        "asked": torch.tensor([0, 5]),
        "rare": torch.zeros(2, width),
        "barred": torch.zeros(2, 2, dtype=torch.bool),
        "mask": mask,
        "memory": memory,
        "past": [memory[1][:, :, :2].clone() for _ in layers],
    }
    inputs = (
        packed | {"done": rows, "asked": asked, "rare": {0: "rare"}, "barred": asked | {1: "rare"}} | shared
    )
    inputs |= {f"past.{i}": rows | {2: "past"} for i in layers}
    outputs = {"best": asked, "chance": asked} | {f"present.{i}": pieces for i in layers}
    write_float(run.float_pack.folder / "corrector" / "decoder", to_onnx(decoder, example, inputs, outputs))


def _write_doubter(run: Run, doubter: Doubter) -> None:
    pieces = {0: "pieces"}
    graph = to_onnx(
        doubter, {"states": torch.zeros(3, doubter.width)}, {"states": pieces}, {"doubts": pieces}
    )
    for pack in run.packs:
        write_float(pack.folder / "corrector" / "doubter", graph)


def _write_margin(run: Run, margin: float) -> None:
    """The float pack takes no shortcut, so the gate judges the shortcut and the quantizing together."""
    for pack, doubt in zip(run.packs, (0, run.recipe.corrector.least_doubt), strict=True):
        write_json(pack.folder / "corrector" / "margin.json", {"least_chance": margin, "least_doubt": doubt})


def _load_proposals(pack: Pack) -> Callable[[str], list[Proposal]]:
    stage = Conventions(Runtime(pack))
    return lambda text: stage.propose([stage.parse(Layout.of(text))])[0][0]
