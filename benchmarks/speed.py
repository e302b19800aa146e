"""Times the whole command, and each stage on one core. Run it on an idle machine, without torch installed.

python benchmarks/speed.py ESSAYS [COUNT]...
"""

import cProfile
import json
import pstats
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from aes_offline import Engine
from aes_offline.intake.paths import read_paths

STAGES = {
    "tagger": ("arguments.py", "__call__"),
    "corrector": ("corrector.py", "__call__"),
    "corrector and ERRANT": ("conventions.py", "mistakes"),
    "parser": ("conventions.py", "parse"),
    "e-rater": ("features.py", "erater_features"),
    "scorer": ("scorer.py", "__call__"),
    "all": ("pipeline.py", "__call__"),
}


def seconds(*arguments: object) -> float:
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "aes_offline", *map(str, arguments)], capture_output=True, check=True
    )
    return time.perf_counter() - start


def whole_command(texts: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "essays.jsonl"
        table.write_text("\n".join(json.dumps({"text": text}) for text in texts), encoding="utf-8")
        first, again = (seconds("score", table, "--format", "jsonl", "--out", folder) for _ in range(2))
    words = sum(len(text.split()) for text in texts) / len(texts)
    print(f"{len(texts)} essays of {words:.0f} words: {first:.1f} s; again, unchanged: {again:.2f} s")


def by_stage(texts: list[str]) -> None:
    engine = Engine(device="cpu")
    engine.assess(texts[0])
    with cProfile.Profile() as profile:
        list(engine.assess_many(texts))
    calls = pstats.Stats(profile).stats  # type: ignore[attr-defined]
    for stage, place in STAGES.items():
        spent = max(row[3] for (file, _, name), row in calls.items() if (Path(file).name, name) == place)
        print(f"{stage}: {1000 * spent / len(texts):.0f} ms an essay, under the profiler")


if __name__ == "__main__":
    essays = [essay.text for essay in read_paths([Path(sys.argv[1])]).essays if not essay.error]
    print(f"--help: {seconds('--help'):.2f} s")
    for count in map(int, sys.argv[2:] or ["1", "30"]):
        whole_command(essays[:count])
    by_stage(essays[:30])
