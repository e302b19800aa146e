"""Checks an install from its files to its arithmetic. It reads no student's text."""

import json
import platform
import sqlite3
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import metadata, resources
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aes_offline.errors import AesError
from aes_offline.runtime.pack import MANIFEST, Pack, shipped_pack
from aes_offline.workspace.places import home

if TYPE_CHECKING:
    from aes_offline.engine import Engine

# Other CPUs and GPUs add in another order, and a mark that is near its margin may come or go.
MOST_DRIFT, MOST_MARKS_CHANGED = 0.1, 3
_REINSTALL = "Run the bundle's install script again, or `pip install --force-reinstall` in a checkout."


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool
    says: str


def checks(models: Path | None, device: str) -> Iterator[Check]:
    pack = Pack(models or shipped_pack())
    steps: dict[str, Callable[[], str]] = {
        "Install": _install,
        "ONNX Runtime": _one_runtime,
        "Workspaces": _workspaces,
        "Pack": lambda: f"{pack.verify()}: every file matches its checksum",
        "Device": lambda: _device(pack, device),
        "Known essays": lambda: _known_essays(pack, device),
    }
    for name, step in steps.items():
        try:
            yield Check(name, True, step())
        except AesError as error:
            yield Check(name, False, str(error))
        except Exception as error:  # a broken library can fail in any way as it loads
            yield Check(name, False, f"{type(error).__name__}: {error}. {_REINSTALL}")


def known_results(engine: Engine) -> list[dict[str, Any]]:
    """Of the essays in `known_essays.json`, which a language model wrote. A pack's manifest holds its own."""
    texts = json.loads(resources.files(__package__).joinpath("known_essays.json").read_text(encoding="utf-8"))
    return [{"estimate": each.estimate, "mistakes": len(each.mistakes)} for each in engine.assess_many(texts)]


def _install() -> str:
    from packaging.requirements import Requirement

    for needed in map(Requirement, metadata.requires("aes-offline") or ()):
        if not needed.marker or needed.marker.evaluate({"extra": ""}):
            try:
                found = metadata.version(needed.name)
            except metadata.PackageNotFoundError:
                found = ""
            if not found or not needed.specifier.contains(found, prereleases=True):
                raise AesError(
                    f"It needs {needed.name}{needed.specifier}, and has {found or 'none'}. {_REINSTALL}"
                )
    return (
        f"aes-offline {metadata.version('aes-offline')}, Python {platform.python_version()}, "
        f"{sys.platform} {platform.machine()}"
    )


def _one_runtime() -> str:
    found = sorted(
        {
            f"{each.name} {each.version}"
            for each in metadata.distributions()
            if (each.name or "").startswith("onnxruntime") and "extensions" not in each.name
        }
    )
    if len(found) != 1:
        raise AesError(
            "Exactly one must be installed, since they overwrite each other; found: "
            f"{', '.join(found) or 'none'}. "
            f"Run `pip uninstall onnxruntime onnxruntime-gpu`. Then: {_REINSTALL}"
        )
    return found[0]


def _workspaces() -> str:
    if sqlite3.sqlite_version_info < (3, 24):
        raise AesError(f"SQLite {sqlite3.sqlite_version} is too old; it needs 3.24. Install a newer Python.")
    try:
        home().mkdir(0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=home()).close()
    except OSError as error:
        raise AesError(
            f"Cannot write in {home()}: {error.strerror}. Allow that, or always give --out."
        ) from error
    return f"kept in {home()}"


def _device(pack: Pack, device: str) -> str:
    from aes_offline.runtime.session import choose_runtime

    pack.verify()
    runtime = choose_runtime(pack, device)
    if runtime.device == "cuda":
        return "cuda: every network is placed on the GPU"
    if runtime.saturates:
        return "cpu, with unsigned 8-bit products (no VNNI: exact, and slower)"
    return "cpu, with signed 8-bit products"


def _known_essays(pack: Pack, device: str) -> str:
    from aes_offline.engine import Engine

    found, expected = known_results(Engine(pack.folder, device)), pack.settings(MANIFEST)["known"]
    for ours, theirs in zip(found, expected, strict=True):
        drift = abs((ours["estimate"] or 0) - (theirs["estimate"] or 0))
        if not drift <= MOST_DRIFT or abs(ours["mistakes"] - theirs["mistakes"]) > MOST_MARKS_CHANGED:
            raise AesError(
                f"An essay that should give {theirs} gives {ours} here, so do not trust this "
                "machine's scores. "
                f"Try --device cpu. If that fails too: {_REINSTALL} If it still fails, use another computer."
            )
    return f"{len(found)} score as they did when the pack was made"
