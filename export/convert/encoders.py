"""What converting the tagger and the scorer have in common."""

import copy

import torch

from export.convert.graphs import to_onnx, write_embeddings, write_graphs, write_json
from export.networks.encoder import Encoder, load_tokenizer
from export.networks.fused import FusedEncoder
from export.run import Run

CALIBRATION_ESSAYS = 24
TOKENS = {0: "tokens"}


def export_encoder(run: Run, name: str, encoder: Encoder) -> None:
    real = torch.ones(2, 3 * encoder.reach + 5, dtype=torch.bool)
    example = {"embedded": torch.zeros(real.numel(), encoder.width), "real": real}
    inputs = {"embedded": TOKENS, "real": {0: "windows", 1: "places"}}
    padded = to_onnx(FusedEncoder(encoder), example, inputs, {"hidden": TOKENS})
    # The CPU reads one window at a time, and its fastest attention takes no lengths.
    alone = copy.deepcopy(padded)
    for node in alone.graph.node:
        if node.op_type == "MultiHeadAttention" and node.input[4]:
            del node.input[3:]
    write_graphs(run.float_pack.folder / name / "encoder", {"cpu": alone, "cuda": padded})


def write_shared(run: Run, encoder: Encoder) -> None:
    tokenizer, cls_id, sep_id = load_tokenizer(run.recipe.encoder.base)
    for pack in run.packs:
        folder = pack.folder / "shared"
        write_embeddings(folder / "embeddings", encoder.table.weight, quantized=pack == run.pack)
        write_json(
            folder / "windows.json", {"size": run.recipe.encoder.window, "cls_id": cls_id, "sep_id": sep_id}
        )
        tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
