"""Where workspaces lie, and how one is found from the essays' own paths."""

import hashlib
import os
import re
from collections.abc import Iterable
from pathlib import Path

from platformdirs import user_data_path

from aes_offline.errors import UsageError
from aes_offline.records import PACKET_SUFFIX, WORKSPACE_FILE

REPORTS_FOLDER = "aes-offline-reports"


def home() -> Path:
    """In the local data folder, since Documents is often synced to a cloud."""
    return user_data_path("aes-offline", appauthor=False) / "workspaces"


def default_folder(paths: Iterable[Path]) -> Path:
    resolved = sorted({path.resolve() for path in paths})
    digest = hashlib.sha256(b"\0".join(map(os.fsencode, resolved))).hexdigest()[:12]
    name = re.sub(r"[^A-Za-z0-9]+", "-", resolved[0].stem).strip("-")[:40] or "essays"
    return home() / f"{name}-{digest}"


def as_store(path: Path) -> Path | None:
    """The store's file, if `path` is a workspace or a packet and not essays."""
    if path.name == WORKSPACE_FILE or path.suffix == PACKET_SUFFIX:
        return path
    return path / WORKSPACE_FILE if os.path.isfile(path / WORKSPACE_FILE) else None  # noqa: PTH113 - never raises


def find_store(path: Path, out: Path | None = None) -> Path:
    store = as_store(path) or (out or default_folder([path])) / WORKSPACE_FILE
    if not store.exists():
        raise UsageError(
            f"{path} is no workspace, and none was made from it. Run `aes-offline score` on it first."
        )
    return store


def recent() -> list[Path]:
    """The workspaces in the usual place, last used first."""
    return [
        path.parent for path in sorted(home().glob(f"*/{WORKSPACE_FILE}"), key=lambda p: -p.stat().st_mtime)
    ]
