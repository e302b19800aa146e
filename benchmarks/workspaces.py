"""The UI, reports and team commands on large workspaces. For POSIX, on an idle machine.

python benchmarks/workspaces.py WORKSPACE

WORKSPACE holds scored essays. They are copied, under made-up names, to fill workspaces of each size.
"""

import asyncio
import itertools
import os
import pty
import select
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import median

from measure import COMMAND, cost, write_table
from textual import events

from aes_offline.records import WORKSPACE_FILE, Assessment, Essay, Student
from aes_offline.team.merge import write_ratings
from aes_offline.tui.app import ReviewApp
from aes_offline.tui.request import Request
from aes_offline.workspace.reconcile import reconcile
from aes_offline.workspace.roster import Roster
from aes_offline.workspace.similar import sketch
from aes_offline.workspace.store import open_store

RATERS = 10


def fill(folder: Path, records: list[Assessment], count: int) -> Path:
    names = (
        " ".join(parts).title()
        for parts in itertools.product(
            map("".join, itertools.product("bdfgklmnrstz", ["alo", "eru", "ima", "ovi", "uke"], "nrs")),
            repeat=2,
        )
    )
    essays = [
        Essay(f"{i}.txt", r.text, f"/essays/{i}.txt", student=Student(n))
        for i, r, n in zip(range(count), itertools.cycle(records), names, strict=False)
    ]
    sketches = [sketch(record.text) for record in records[:count]]
    with open_store(folder / WORKSPACE_FILE, create=True) as store, store.transaction():
        store.set(scales=[["score", "1-6"]], model=records[0].model)
        for row, record, own in zip(
            reconcile(store, essays, []), itertools.cycle(records), itertools.cycle(sketches)
        ):
            store.save(row.key, row.digest, "", record, "1-6", own)
    return folder


def first_screen(*arguments: object, shows: bytes) -> float:
    ours, theirs = pty.openpty()
    start, seen = time.perf_counter(), b""
    with subprocess.Popen(
        [*COMMAND, *map(str, arguments)], stdin=theirs, stdout=theirs, stderr=theirs
    ) as process:
        while shows not in seen and select.select([ours], [], [], 20)[0]:
            seen += os.read(ours, 65536)
        process.kill()
    return time.perf_counter() - start


async def keys(request: Request) -> dict[str, list[float]]:
    """From each key press until the screen has been drawn with its effect."""
    app, found = ReviewApp(request), dict[str, list[float]]()

    def shown() -> str:
        return "\n".join(strip.text for strip in app.screen._compositor.render_strips())

    async def press(key: str, is_done: Callable[[str], bool], name: str = "") -> None:
        start = time.perf_counter()
        app.post_message(events.Key(key, key if len(key) == 1 else None))
        while not is_done(shown()):
            await asyncio.sleep(0.01)
        found.setdefault(name, []).append(time.perf_counter() - start)
        await asyncio.sleep(0.3)

    async with app.run_test(size=(160, 50)):
        await asyncio.sleep(6 if request.out else 1)
        for turn in range(8):
            await press("enter", lambda text: "\u00bb" in text and "to score" in text, "open")
            await press("3", lambda text: "Saved 3" in text, "rate")
            await press("escape", lambda text: "Sure" in text)
            await press("s", lambda text: "Sort by" in text)
            for _ in range(4):
                await press("down", bool)
            arrow = "Words \u25bc" if turn % 2 else "Words \u25b2"
            await press("enter", lambda text, arrow=arrow: arrow in text and "Sort by" not in text, "sort")  # type: ignore[misc]
            await press("slash", bool)
            await press("escape", bool)
            app.screen.query_one("ClassTable").action_move(2500 if request.out else 9)  # type: ignore[attr-defined]
        assert not request.out or "Scoring" in shown()
    return {name: times for name, times in found.items() if name}


def team(folder: Path) -> tuple[float, float]:
    raters = [f"--rater=rater{number}" for number in range(RATERS)]
    dealing = cost(*COMMAND, "assign", folder, *raters, "--marks", f"--to={folder}").seconds
    for path in folder.glob("*.aes-packet"):
        with open_store(path) as packet:
            with packet.transaction():
                roster = Roster(packet)
                for key in roster.entries:
                    roster.rate(key, roster.packet_rater, score=3)
            write_ratings(packet)
    return dealing, cost(*COMMAND, "merge", folder, *folder.glob("*.aes-ratings")).seconds


def main(scratch: Path, records: list[Assessment]) -> None:
    large, more = (
        fill(scratch / "large", records, 5000),
        write_table(scratch / "more.jsonl", (r.text for r in records[:600])),
    )
    print(f"start screen: {first_screen(shows=b'Browse'):.2f} s")
    print(
        "first screen, new essays: "
        f"{first_screen('review', more, '--out', scratch / 'new', shows=b'Words'):.2f} s"
    )
    print(f"first screen, 5,000 scored: {first_screen('review', large, shows=b'Words'):.2f} s")
    for name, request in (("idle", Request(large)), ("while scoring", replace(Request(more), out=large))):
        for action, times in asyncio.run(keys(request)).items():
            print(
                f"{action}, {name}: median {1000 * median(times):.0f} ms, slowest {1000 * max(times):.0f} ms"
            )
    print(
        "500 students' pages and the other reports: "
        f"{cost(*COMMAND, 'report', fill(scratch / '500', records, 500)).seconds:.1f} s"
    )
    for count in (3000, 30_000):
        print(
            "{:,} essays: assign {:.1f} s, merge {:.1f} s".format(
                count, *team(fill(scratch / str(count), records, count))
            )
        )


if __name__ == "__main__":
    with open_store(Path(sys.argv[1]) / WORKSPACE_FILE) as source, tempfile.TemporaryDirectory() as temporary:
        scored = (source.record(entry.key) for entry in source.entries() if entry.status == "scored")
        main(Path(temporary), [record for record in scored if record and record.elements])
