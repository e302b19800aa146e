import asyncio
import copy
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import settings

from aes_offline import Engine
from aes_offline.cli import main
from aes_offline.records import WORKSPACE_FILE
from aes_offline.runtime.pack import Pack, shipped_pack
from aes_offline.runtime.session import Runtime
from aes_offline.tui.app import ReviewApp
from aes_offline.workspace.batch import Batch
from aes_offline.workspace.job import Job
from aes_offline.workspace.roster import Roster
from aes_offline.workspace.store import open_store

NAMES = [
    "Ana Abiola",
    "Ben Bergstrom",
    "Grace Hill",
    "Dev Dhaliwal",
    "Eli Ekwueme",
    "Fay Fujita",
    "Gus Ivanov",
    "Hana Jovic",
]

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
def pipeline(engine):
    return engine._stages


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test sees the user's own workspaces or alert phrases."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))


@pytest.fixture(scope="session")
def remembering(engine):
    """The real engine, which reads each text only once in the whole run."""
    real, seen = engine._stages, {}

    def analyse(essay):
        key = essay.text, essay.prompt, essay.hidden, essay.error
        seen[key] = seen.get(key) or real([essay])[0]
        own = {name: getattr(essay, name) for name in ("id", "source", "student", "kept")}
        return replace(seen[key], record=replace(seen[key].record, **own))

    other = copy.copy(engine)
    other._stages = lambda essays: list(map(analyse, essays))
    return other


@pytest.fixture
def score_into(remembering):
    """Scores a folder into a workspace, in this process."""

    def score(folder, workspace, **options):
        job = Job.of(folder, **options)
        with open_store(workspace / WORKSPACE_FILE, create=True) as store:
            return list(Batch(store, remembering, job.read().essays, job).results(1))

    return score


@pytest.fixture
def classroom(tmp_path, essays, score_into):
    """A Canvas download of eight essays with headings, scored. Gives its folder and its workspace."""
    folder = tmp_path / "class"
    folder.mkdir()
    for index, (name, text) in enumerate(zip(NAMES, essays, strict=True)):
        first, last = name.lower().split()
        signed = f"{name}\nMr. Tanaka\nPeriod 2\n\n{text}" + f"\nSincerely, {name}" * (index == 2)
        (folder / f"{last}{first}_{100 + index}_{900 + index}_essay.txt").write_text(signed, encoding="utf-8")
    score_into(folder, tmp_path / "workspace")
    return folder, tmp_path / "workspace"


@pytest.fixture
def roster(classroom):
    with open_store(classroom[1] / WORKSPACE_FILE) as store:
        yield Roster(store)


@pytest.fixture
def command(capsys, monkeypatch):
    """Runs the command in this process. Gives its status, output and messages."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["aes-offline", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def cli(tmp_path):
    """Runs the command as a user would: a new process, no variables of ours, a workspace of its own."""

    def run(*arguments, out="workspace", before=()):
        workspace = ["--out", tmp_path / out] if out else []
        command = [*before, sys.executable, "-m", "aes_offline", *arguments, *workspace]
        env = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}

        return subprocess.run(
            list(map(str, command)), capture_output=True, encoding="utf-8", env=env, timeout=200
        )

    return run


class Ui:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def text(self):
        """What is on the screen."""
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
        await self.pilot.pause()

    async def until(self, *phrases, without="\0"):
        for _ in range(900):
            if all(phrase in self.text for phrase in phrases) and without not in self.text:
                return
            await self.pilot.pause(0.1)
        pytest.fail(f"Never saw {phrases}:\n{self.text}")


@pytest.fixture
def drive():
    """Opens the UI and lets a person's coroutine use it."""

    def run(request, person, size=(80, 24)):
        async def use():
            async with app.run_test(size=size) as pilot:
                await pilot.pause()
                await person(Ui(pilot))

        app = ReviewApp(request)
        asyncio.run(use())
        return app

    return run
