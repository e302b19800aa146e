"""All of the CUDA path that runs without a GPU: its graphs, its batches and its checks."""

from dataclasses import replace

import onnx
import onnxruntime
import pytest

from aes_offline import Engine, Essay
from aes_offline.errors import DeviceError
from aes_offline.runtime.session import PROBE_INPUT, Runtime, left_on_cpu


def session_on_cpu(path):
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.record_ep_graph_assignment_info", "1")
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


@pytest.fixture(scope="module")
def as_on_gpu(runtime):
    """An engine with CUDA's graphs and batches, and what each graph was fed."""
    feeds = {}

    class CudaFormOnCpu(Runtime):
        def open(self, name):
            session = session_on_cpu(self.pack.folder / f"{name}.cuda.onnx")
            return lambda feed: feeds.setdefault(name, []).append(feed) or session.run(None, feed)

    engine = Engine(device="cpu")
    engine._runtime = CudaFormOnCpu(runtime.pack, "cuda")
    return engine, feeds


def test_cuda_is_an_error_where_auto_found_none():
    if Engine().device == "cuda":
        pytest.skip("this machine has a GPU")
    with pytest.raises(DeviceError, match="--device cpu"):
        Engine(device="cuda")


def test_a_gpu_that_runs_out_of_memory_says_what_to_do(monkeypatch, essays):
    class FullCard(onnxruntime.InferenceSession):
        """Starts as CUDA does, and has room for the probe alone."""

        def __init__(self, path, options, providers, **others):
            super().__init__(path, options, ["CPUExecutionProvider"], **others)

        def get_providers(self):
            return ["CUDAExecutionProvider"]

        def get_provider_graph_assignment_info(self):
            return []

        def run(self, outputs, feed):
            if feed is not PROBE_INPUT:
                raise RuntimeError("Failed to allocate memory")
            return super().run(outputs, feed)

    monkeypatch.setattr(onnxruntime, "InferenceSession", FullCard)
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider"])
    with pytest.raises(DeviceError, match=r"--device cpu.*Failed to allocate"):
        Engine().assess(essays[0])


def test_no_graph_holds_an_operator_that_cuda_would_hand_back(runtime):
    graphs = [onnx.load(path, load_external_data=False) for path in runtime.pack.folder.glob("*/*.cuda.onnx")]
    operators = {node.op_type for model in graphs for node in model.graph.node}
    assert "MatMul" in operators
    assert not [name for name in operators if "Integer" in name or "Quantize" in name]


def test_heavy_operators_on_the_cpu_are_found(runtime):
    stray = left_on_cpu(session_on_cpu(runtime.pack.folder / "corrector/decoder.cuda.onnx"))
    assert {"MatMul", "MultiHeadAttention"} <= stray
    assert "Shape" not in stray


def test_essays_share_batches_and_get_what_they_get_alone(as_on_gpu, engine, essays):
    batched, feeds = as_on_gpu
    given = [essays[2], Essay("broken", "", error="Unreadable."), essays[1], "Too short to scor.", essays[0]]
    given = [Essay(str(i), each) if isinstance(each, str) else each for i, each in enumerate(given)]
    together = list(batched.assess_many(given))
    for name in ("tagger/encoder", "scorer/encoder"):
        [feed] = feeds[name]
        assert len(feed["real"]) == 3
        assert not feed["real"].all()
    assert len(feeds["corrector/encoder"]) == 1
    assert [result.status for result in together] == ["scored", "failed", "scored", "withheld", "scored"]
    for essay, result in zip(given, together, strict=True):
        alone, on_cpu = batched.assess(essay), engine.assess(essay)
        assert result.estimate == pytest.approx(alone.estimate, abs=1e-3)
        assert result == replace(
            alone, estimate=result.estimate, confidence=result.confidence, reasons=result.reasons
        )
        assert result.estimate == pytest.approx(on_cpu.estimate, abs=0.05)
        assert len(set(result.mistakes) ^ set(on_cpu.mistakes)) <= 2
