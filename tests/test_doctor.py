import json
import shutil
from importlib import metadata
from types import SimpleNamespace

from aes_offline import doctor


def test_a_sound_install_passes(command):
    status, out, _ = command("doctor")
    assert (status, out.count("ok  "), "FAIL" in out) == (0, 6, False)


def test_wrong_arithmetic_and_a_cut_off_file_are_named(command, runtime, tmp_path):
    pack = shutil.copytree(runtime.pack.folder, tmp_path / "pack")
    manifest = json.loads((pack / "manifest.json").read_text(encoding="utf-8"))
    manifest["known"][0]["estimate"] += 0.3
    (pack / "manifest.json").write_text(json.dumps(manifest), encoding="utf-8")
    status, out, _ = command("doctor", "--models", pack)
    assert (status, "FAIL  Known essays" in out, "--device cpu" in out) == (1, True, True)
    (pack / "tagger/encoder.weights").write_bytes(b"cut")
    assert "encoder.weights is damaged" in command("doctor", "--models", pack)[1]


def test_clashing_runtimes_are_named(monkeypatch):
    both = [SimpleNamespace(name=name, version="1") for name in ("onnxruntime", "onnxruntime-gpu")]
    monkeypatch.setattr(metadata, "distributions", lambda: both)
    check = next(check for check in doctor.checks(None, "cpu") if check.name == "ONNX Runtime")
    assert (check.passed, "pip uninstall" in check.says) == (False, True)
