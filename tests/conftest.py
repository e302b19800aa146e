import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from aes_offline import Engine
from aes_offline.pipeline import Pipeline
from aes_offline.runtime.pack import Pack, shipped_pack
from aes_offline.runtime.session import Runtime

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[1] / "examples"


@pytest.fixture(scope="session")
def essays(examples):
    """The example essays, weak to strong."""
    return [path.read_text(encoding="utf-8") for path in sorted(examples.glob("[0-9]*.txt"))]


@pytest.fixture(scope="session")
def engine():
    return Engine(device="cpu")


@pytest.fixture(scope="session")
def runtime():
    return Runtime(Pack(shipped_pack()))


@pytest.fixture(scope="session")
def pipeline(runtime):
    return Pipeline(runtime, "test")


@pytest.fixture
def cli(tmp_path):
    """Runs the command as a user would: a new process, no variables of ours, a workspace of its own."""

    def run(*arguments, out="workspace", before=()):
        workspace = ["--out", tmp_path / out] if out else []
        command = [*before, sys.executable, "-m", "aes_offline", *arguments, *workspace]
        env = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
        env["XDG_DATA_HOME"] = str(tmp_path / "data")
        return subprocess.run(
            list(map(str, command)), capture_output=True, encoding="utf-8", env=env, timeout=200
        )

    return run
