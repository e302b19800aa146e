"""Exports a PyTorch module to ONNX, and writes a graph into a pack."""

import json
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx.external_data_helper import set_external_data
from torch import Tensor, nn

OPSET = 18
_INLINE_BYTES = 1024
_ALIGNMENT = 64

type Axes = dict[str, dict[int, str]]


def to_onnx(module: nn.Module, example: dict[str, Any], inputs: Axes, outputs: Axes) -> onnx.ModelProto:
    """`inputs` and `outputs` name each tensor, in the module's order, and its free axes."""
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"), torch.no_grad():
        path = Path(folder) / "model.onnx"
        torch.onnx.export(
            module.eval(),
            f=path,
            kwargs=example,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=inputs | outputs,
            opset_version=OPSET,
            dynamo=False,
        )
        return onnx.load(path)


def write_graphs(stem: Path, forms: Mapping[str, onnx.ModelProto]) -> None:
    """A graph for each device, and one file with the weights of all. Equal names are equal weights."""
    stem.parent.mkdir(parents=True, exist_ok=True)
    weights, offsets = stem.with_suffix(".weights"), dict[str, int]()
    with weights.open("wb") as file:
        for device, form in forms.items():
            model = onnx.ModelProto()
            model.CopyFrom(form)
            for tensor in model.graph.initializer:
                data = tensor.raw_data
                if len(data) < _INLINE_BYTES:
                    continue
                if tensor.name not in offsets:
                    offsets[tensor.name] = file.tell()
                    file.write(data + bytes(-len(data) % _ALIGNMENT))
                set_external_data(tensor, weights.name, offsets[tensor.name], len(data))
                tensor.ClearField("raw_data")
            for node in model.graph.node:
                node.ClearField("doc_string")
            stem.with_suffix(f".{device}.onnx").write_bytes(model.SerializeToString())


def write_float(stem: Path, model: onnx.ModelProto) -> None:
    write_graphs(stem, {"cpu": model, "cuda": model})


def write_embeddings(stem: Path, table: Tensor, *, quantized: bool) -> None:
    rows: NDArray[Any] = table.detach().numpy()
    scales = np.ones(len(rows), dtype=np.float32)
    if quantized:
        scales = np.maximum(np.abs(rows).max(axis=1), 1e-8) / 127
        rows = np.round(rows / scales[:, None]).astype(np.int8)
    stem.parent.mkdir(parents=True, exist_ok=True)
    np.save(stem.with_suffix(".npy"), rows)
    np.save(stem.with_suffix(".scales.npy"), scales)


def write_json(path: Path, value: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, indent=1) + "\n", encoding="utf-8", newline="\n")
