"""What converting the tagger and the scorer have in common."""

import torch

from export.convert.graphs import to_onnx, write_embeddings, write_float, write_json
from export.networks.encoder import Encoder, load_tokenizer
from export.networks.fused import FusedEncoder
from export.run import Run

CALIBRATION_ESSAYS = 24
TOKENS = {0: "tokens"}


def export_encoder(run: Run, name: str, encoder: Encoder) -> None:
    example = {"embedded": torch.zeros(3 * encoder.reach + 5, encoder.width)}
    model = to_onnx(FusedEncoder(encoder), example, {"embedded": TOKENS}, {"hidden": TOKENS})
    write_float(run.float_pack.folder / name / "encoder", model)


def write_shared(run: Run, encoder: Encoder) -> None:
    tokenizer, cls_id, sep_id = load_tokenizer(run.recipe.encoder.base)
    for pack in run.packs:
        folder = pack.folder / "shared"
        write_embeddings(folder / "embeddings", encoder.table.weight, quantized=pack == run.pack)
        write_json(
            folder / "windows.json", {"size": run.recipe.encoder.window, "cls_id": cls_id, "sep_id": sep_id}
        )
        tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
