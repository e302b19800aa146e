"""Scores a table through the Python interface or the UI, or profiles it. `speed.py` runs this as a process.

python benchmarks/interfaces.py python|ui|profile TABLE WORKSPACE
"""

import asyncio
import cProfile
import pstats
import sys
from pathlib import Path
from typing import Any

from aes_offline import Engine
from aes_offline.intake.paths import read_paths

STAGES = {
    "screens": ("screen.py", "screen"),
    "parser": ("conventions.py", "parse"),
    "corrector": ("corrector.py", "many"),
    "corrector, spelling and ERRANT": ("conventions.py", "__call__"),
    "tagger": ("arguments.py", "many"),
    "scorer": ("scorer.py", "many"),
    "all": ("pipeline.py", "__call__"),
}


def python(table: Path, workspace: Path) -> None:
    engine, essays = Engine(device="cpu"), read_paths([table]).essays
    list(engine.assess_many(essays, engine.best_jobs(len(essays))))


def ui(table: Path, workspace: Path) -> None:
    from aes_offline.tui.app import ReviewApp
    from aes_offline.tui.request import Request

    async def wait(pilot: Any) -> None:
        await pilot.pause(0.1)
        while pilot.app.screen.is_scoring:
            await asyncio.sleep(0.05)
        pilot.app.exit()

    ReviewApp(Request(table, out=workspace, device="cpu")).run(headless=True, auto_pilot=wait)


def profile(table: Path, workspace: Path) -> None:
    engine, (first, *essays) = Engine(device="cpu"), read_paths([table]).essays
    engine.assess(first)
    with cProfile.Profile() as profiler:
        list(engine.assess_many(essays))
    calls = pstats.Stats(profiler).stats  # type: ignore[attr-defined]
    for stage, place in STAGES.items():
        spent = max(row[3] for (file, _, name), row in calls.items() if (Path(file).name, name) == place)
        print(f"  {stage}: {1000 * spent / len(essays):.0f} ms an essay, under the profiler")


if __name__ == "__main__":
    globals()[sys.argv[1]](*map(Path, sys.argv[2:]))
