"""The one module that imports ONNX Runtime."""

import contextlib
import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from importlib.util import find_spec
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from aes_offline.errors import DeviceError, UsageError
from aes_offline.runtime.pack import Pack

onnxruntime.disable_telemetry_events()
# Failures arrive as exceptions; the native log would only scribble over the screen.
onnxruntime.set_default_logger_severity(4)

# The graphs run in turn, so one pool of memory serves them all. A host program may have made it already.
with contextlib.suppress(Exception):
    onnxruntime.create_and_register_allocator(
        onnxruntime.OrtMemoryInfo(
            "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
        ),
        onnxruntime.OrtArenaCfg({}),
    )

Graph = Callable[[Mapping[str, NDArray[Any]]], list[NDArray[Any]]]

_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
PROBE = "shared/probe"
PROBE_INPUT = {"ones": np.ones((8, 64), dtype=np.float32)}


@dataclass(frozen=True)
class Batching:
    """How many of each a device is given at once."""

    essays: int
    windows: int
    sentences: int


# The CPU's form of the encoders takes no padding, and more at once would be no faster there.
_BATCHING = {"cpu": Batching(1, 1, 32), "cuda": Batching(16, 8, 128)}
# Nearly all the work is in these. The arithmetic of shapes belongs on the CPU, and is put there.
_HEAVY = ("MatMul", "Gemm", "Attention", "Rotary", "LayerNorm", "Gelu", "Softmax", "LSTM")


@dataclass(frozen=True)
class Runtime:
    """A pack on a device. Each graph has a form for each device, over one file of weights."""

    pack: Pack
    device: str = "cpu"

    @property
    def batching(self) -> Batching:
        return _BATCHING[self.device]

    def open(self, name: str) -> Graph:
        return self._open(name, unsigned=self.saturates)

    @cached_property
    def saturates(self) -> bool:
        """Whether signed 8-bit products overflow here, as they do on x86 CPUs without VNNI.

        Unsigned ones are exact everywhere but take twice as long, so this is tried, not assumed.
        """
        for unsigned in (False, True):
            [means] = self._open(PROBE, unsigned=unsigned)(PROBE_INPUT)
            if np.allclose(means, 1, atol=1e-4):
                return unsigned
        raise DeviceError("This processor computes 8-bit products wrongly, so no score can be trusted.")

    def _open(self, name: str, *, unsigned: bool) -> Graph:
        options = onnxruntime.SessionOptions()
        # Essays run side by side in workers. One thread also keeps every sum in one order.
        options.intra_op_num_threads = 1
        # A plan of memory is kept for every new shape of input, and nearly every input has one.
        options.enable_mem_pattern = False
        options.add_session_config_entry("session.use_env_allocators", "1")
        options.add_session_config_entry("session.x64quantprecision", str(int(unsigned)))
        options.add_session_config_entry(
            "session.record_ep_graph_assignment_info", str(int(self.device == "cuda"))
        )
        provider = _PROVIDERS[self.device]
        if provider not in onnxruntime.get_available_providers():
            raise _no_cuda("this build of ONNX Runtime has no CUDA support")
        if self.device == "cuda" and find_spec("nvidia"):
            with contextlib.redirect_stdout(io.StringIO()):
                onnxruntime.preload_dlls()
        path = self.pack.folder / f"{name}.{self.device}.onnx"
        try:
            session = onnxruntime.InferenceSession(path, options, [provider], enable_fallback=False)
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            if self.device == "cuda":
                raise _no_cuda(str(error).strip()) from error
            raise
        # The GPU wheel offers CUDA on any machine, then quietly runs on the CPU.
        if provider not in session.get_providers():
            raise _no_cuda("no NVIDIA GPU or no CUDA libraries were found")
        if self.device == "cuda" and (stray := left_on_cpu(session)):
            raise _no_cuda(f"{name} would run {', '.join(sorted(stray))} on the CPU")
        return partial(_run_on_gpu, session) if self.device == "cuda" else partial(session.run, None)


def _run_on_gpu(
    session: onnxruntime.InferenceSession, inputs: Mapping[str, NDArray[Any]]
) -> list[NDArray[Any]]:
    """A card that holds the weights may still have no room for a batch."""
    try:
        return list(session.run(None, inputs))
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise DeviceError(
            f"The GPU failed, perhaps for lack of memory. Use --jobs 1, or --device cpu. It said: {error}"
        ) from error


def left_on_cpu(session: onnxruntime.InferenceSession) -> set[str]:
    """The heavy operators that a session placed on the CPU, as it does silently where CUDA lacks a kernel."""
    return {
        node.op_type
        for part in session.get_provider_graph_assignment_info()
        if part.ep_name == _PROVIDERS["cpu"]
        for node in part.get_nodes()
        if any(word in node.op_type for word in _HEAVY)
    }


def choose_runtime(pack: Pack, device: str) -> Runtime:
    """`auto` is CUDA where every graph really starts on it, and otherwise the CPU."""
    if device not in ("auto", *_PROVIDERS):
        raise UsageError(f"Unknown device {device!r}. Use auto, cpu or cuda.")
    if device != "cpu":
        try:
            runtime = Runtime(pack, "cuda")
            for path in sorted(pack.folder.glob("*/*.cuda.onnx")):
                runtime.open(f"{path.parent.name}/{path.name.partition('.')[0]}")
            return runtime
        except DeviceError:
            if device == "cuda":
                raise
    return Runtime(pack, "cpu")


def _no_cuda(cause: str) -> DeviceError:
    return DeviceError(
        f"CUDA did not start: {cause}. Install the `cuda` extra and NVIDIA's driver, or use --device cpu."
    )
