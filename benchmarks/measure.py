"""Times a process, and watches the memory of all that it starts."""

import contextlib
import json
import subprocess
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import psutil

COMMAND = (sys.executable, "-m", "aes_offline")


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    """The peak of all the processes' resident memory, with shared pages counted in each."""


def cost(*command: object) -> Cost:
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(
        [*map(str, command)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        root = psutil.Process(process.pid)
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                peak = max(
                    peak, sum(each.memory_info().rss for each in (root, *root.children(recursive=True)))
                )
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.02 if time.perf_counter() - start < 3 else 0.3)
    if process.returncode:
        raise SystemExit(f"{command} ended with {process.returncode}.")
    return Cost(time.perf_counter() - start, peak / 2**20)


def write_table(path: Path, texts: Iterable[str]) -> Path:
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), encoding="utf-8")
    return path
