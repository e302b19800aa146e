"""Eight-bit weights, in one form for the CPU and one for CUDA.

On the CPU each token's activations are rounded to eight bits on a scale of their own. One scale
for a whole tensor, as in stock dynamic quantization, lets a few huge values wipe out the rest and
makes a token depend on its neighbours in a batch. Channels that are always large are first
evened out against the weights (SmoothQuant, Xiao et al. 2023).

CUDA has no kernels for those integer products, so its form widens the same weights to floats.
"""

import tempfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from aes_offline.runtime.pack import Pack
from aes_offline.runtime.session import PROBE, PROBE_INPUT, Graph, Runtime
from export.convert.graphs import OPSET, write_graphs

Feed = Mapping[str, NDArray[Any]]

_CONSTANTS: dict[str, NDArray[Any]] = {
    "int8.last_axis": np.array([-1]),
    "int8.least": np.array(1e-12, dtype=np.float32),
    "int8.step": np.array(1 / 127, dtype=np.float32),
    "int8.one": np.array(1, dtype=np.float32),
    "int8.zero": np.array(128, dtype=np.uint8),
}


@dataclass(frozen=True)
class RecordingRuntime(Runtime):
    """Notes what the product feeds to each graph, to calibrate on."""

    feeds: dict[str, list[Feed]] = field(default_factory=dict)

    def open(self, name: str) -> Graph:
        graph = super().open(name)

        def recorded(feed: Feed) -> list[NDArray[Any]]:
            self.feeds.setdefault(name, []).append(feed)
            return graph(feed)

        return recorded


def quantize_graphs(source: Pack, target: Pack, exercise: Callable[[Runtime], object], *names: str) -> None:
    """Quantizes graphs of a float pack, calibrated on what `exercise` puts through them."""
    for pack in (source, target):
        write_probe(pack)
    recorder = RecordingRuntime(source)
    exercise(recorder)
    for name in names:
        cpu, cuda = (onnx.load(source.folder / f"{name}.{device}.onnx") for device in ("cpu", "cuda"))
        write_graphs(target.folder / name, _forms(cpu, cuda, _quantized(cpu, recorder.feeds[name])))


def write_probe(pack: Pack) -> None:
    """A mean of ones, as the largest integers that there are: the worst case for overflow."""
    width = PROBE_INPUT["ones"].shape[1]
    ones, means = (
        helper.make_tensor_value_info(n, onnx.TensorProto.FLOAT, [None, width]) for n in ("ones", "means")
    )
    graph = helper.make_graph(
        [helper.make_node("MatMul", ["ones", "mean"], ["means"])], "probe", [ones], [means]
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=8)
    arrays: dict[str, NDArray[Any]] = {
        **_CONSTANTS,
        "ones.evener": np.ones(width, dtype=np.float32),
        "mean.int8": np.full((width, width), 127, dtype=np.int8),
        "mean.scale": np.full(width, 1 / 127 / width, dtype=np.float32),
    }
    write_graphs(pack.folder / PROBE, _forms(model, model, arrays))


def _quantized(model: onnx.ModelProto, feeds: Iterable[Feed]) -> dict[str, NDArray[Any]]:
    floats = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    products = [node for node in model.graph.node if node.op_type == "MatMul" and node.input[1] in floats]
    arrays = floats | _CONSTANTS
    for name, peaks in _peaks(model, sorted({node.input[0] for node in products}), feeds).items():
        weights = [node.input[1] for node in products if node.input[0] == name]
        reach = np.max([np.abs(floats[weight]).max(axis=1) for weight in weights], axis=0)
        # A channel that stayed quiet in calibration may yet fire, so none is raised far.
        smooth = np.sqrt(np.maximum(peaks, peaks.mean() / 4 + 1e-8) / np.maximum(reach, reach.mean() / 4))
        arrays[f"{name}.evener"] = (1 / smooth).astype(np.float32)
        for weight in weights:
            evened = floats[weight] * smooth[:, None]
            scale = np.maximum(np.abs(evened).max(axis=0), 1e-12) / 127
            arrays[f"{weight}.int8"] = np.round(evened / scale).astype(np.int8)
            arrays[f"{weight}.scale"] = scale.astype(np.float32)
    return arrays


def _forms(
    cpu: onnx.ModelProto, cuda: onnx.ModelProto, arrays: Mapping[str, NDArray[Any]]
) -> dict[str, onnx.ModelProto]:
    return {"cpu": _rewrite(cpu, arrays, _integer_product), "cuda": _rewrite(cuda, arrays, _float_product)}


def _peaks(model: onnx.ModelProto, names: list[str], feeds: Iterable[Feed]) -> dict[str, NDArray[Any]]:
    """How large each channel of the named tensors gets, leaving out the rarest values."""
    opened = onnx.ModelProto()
    opened.CopyFrom(model)
    del opened.graph.output[:]
    opened.graph.output.extend(helper.make_empty_tensor_value_info(name) for name in names)
    with tempfile.TemporaryDirectory() as folder:
        pack = Pack(Path(folder))
        write_probe(pack)
        write_graphs(pack.folder / "opened", {"cpu": opened})
        graph = Runtime(pack).open("opened")
        powers: list[Any] = [0.0] * len(names)
        count = 0
        for feed in feeds:
            values = [np.square(np.square(value, dtype=float)) for value in graph(feed)]
            powers = [power + value.sum(axis=0) for power, value in zip(powers, values, strict=True)]
            count += len(values[0])
        del graph
    return {name: (power / count) ** 0.25 for name, power in zip(names, powers, strict=True)}


def _integer_product(x: str, weight: str, y: str) -> list[onnx.NodeProto]:
    node = helper.make_node
    operands = [f"{x}.uint8", f"{weight}.int8", "int8.one", f"{weight}.scale", "int8.zero"]
    zero = numpy_helper.from_array(_CONSTANTS["int8.zero"][None])
    return [
        node("Mul", [x, f"{x}.evener"], [f"{x}.even"]),
        node("Abs", [f"{x}.even"], [f"{x}.size"]),
        node("ReduceMax", [f"{x}.size", "int8.last_axis"], [f"{x}.largest"], keepdims=0),
        node("Add", [f"{x}.largest", "int8.least"], [f"{x}.peak"]),
        node("Mul", [f"{x}.peak", "int8.step"], [f"{x}.steps"]),
        node("Shape", [f"{x}.steps"], [f"{x}.rows"]),
        node("ConstantOfShape", [f"{x}.rows"], [f"{x}.zeros"], value=zero),
        node("QuantizeLinear", [f"{x}.even", f"{x}.steps", f"{x}.zeros"], [f"{x}.uint8"], axis=0),
        node("Unsqueeze", [f"{x}.steps", "int8.last_axis"], [f"{x}.column"]),
        node("MatMulIntegerToFloat", operands, [f"{y}.unit_product"], domain="com.microsoft"),
        node("Mul", [f"{y}.unit_product", f"{x}.column"], [y]),
    ]


def _float_product(x: str, weight: str, y: str) -> list[onnx.NodeProto]:
    """The weight's two nodes are constant, so they are folded once as the session starts."""
    node = helper.make_node
    return [
        node("Mul", [x, f"{x}.evener"], [f"{x}.even"]),
        node("Cast", [f"{weight}.int8"], [f"{weight}.steps"], to=onnx.TensorProto.FLOAT),
        node("Mul", [f"{weight}.steps", f"{weight}.scale"], [f"{weight}.float"]),
        node("MatMul", [f"{x}.even", f"{weight}.float"], [y]),
    ]


def _rewrite(
    model: onnx.ModelProto,
    arrays: Mapping[str, NDArray[Any]],
    product: Callable[[str, str, str], list[onnx.NodeProto]],
) -> onnx.ModelProto:
    # Keyed by output, so that products of one input round it only once.
    nodes: dict[str, onnx.NodeProto] = {}
    for old in model.graph.node:
        quantized = old.op_type == "MatMul" and f"{old.input[1]}.int8" in arrays
        for new in product(old.input[0], old.input[1], old.output[0]) if quantized else [old]:
            nodes.setdefault(new.output[0], new)
    used = sorted({name for node in nodes.values() for name in node.input} & arrays.keys())
    tensors = [numpy_helper.from_array(arrays[name], name) for name in used]
    graph = helper.make_graph(nodes.values(), "int8", model.graph.input, model.graph.output, tensors)
    versions = {"com.microsoft": 1} | {entry.domain: entry.version for entry in model.opset_import}
    opsets = [helper.make_opsetid(*entry) for entry in versions.items()]
    return helper.make_model(graph, opset_imports=opsets, ir_version=model.ir_version)
