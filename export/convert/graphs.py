"""Exports a PyTorch module with Optimum, and writes a graph into a pack."""

import json
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx.external_data_helper import set_external_data
from optimum.exporters.onnx import OnnxConfig, export
from torch import Tensor, nn
from transformers import PretrainedConfig

OPSET = 18
_INLINE_BYTES = 1024
_ALIGNMENT = 64

Axes = dict[str, dict[int, str]]


class _Config(OnnxConfig):
    """Tells Optimum of a graph that is one part of a model, and so has no stock description."""

    def __init__(self, example: dict[str, Any], inputs: Axes, outputs: Axes) -> None:
        self.NORMALIZED_CONFIG_CLASS = lambda config: config
        super().__init__(PretrainedConfig())
        self.example, self.input_axes, self.output_axes = example, inputs, outputs

    @property
    def inputs(self) -> Axes:
        return self.input_axes

    @property
    def outputs(self) -> Axes:
        return self.output_axes

    def generate_dummy_inputs(self, framework: str = "pt", **shapes: int) -> dict[str, Any]:
        return self.example


def to_onnx(module: nn.Module, example: dict[str, Any], inputs: Axes, outputs: Axes) -> onnx.ModelProto:
    """`inputs` and `outputs` name each tensor's free axes."""
    module.config = PretrainedConfig()
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        path = Path(folder) / "model.onnx"
        export(module.eval(), _Config(example, inputs, outputs), path, OPSET, disable_dynamic_axes_fix=True)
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
