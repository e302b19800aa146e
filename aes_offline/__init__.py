"""Scores essays, marks their arguments and finds their mistakes, with no network."""

import os
from typing import TYPE_CHECKING, Any

from aes_offline.errors import AesError
from aes_offline.records import Assessment, Element, Essay, Flag, Mistake, Student, Unscored

if TYPE_CHECKING:
    from aes_offline.engine import Engine

# ONNX Runtime reads this as it loads, whoever loads it; without it, it reports to its maker.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__all__ = ["AesError", "Assessment", "Element", "Engine", "Essay", "Flag", "Mistake", "Student", "Unscored"]


def __getattr__(name: str) -> Any:
    """Imports the engine on first use, which keeps `--help` quick."""
    if name == "Engine":
        from aes_offline.engine import Engine

        return Engine
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
