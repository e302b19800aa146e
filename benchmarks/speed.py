"""The product beside the other ways to do its work, on the same cores. Run it on an idle machine.

python benchmarks/speed.py DATA WORK PYTHON [COUNT]

It needs the `benchmark` extra. WORK is the training run's folder, for the float weights. PYTHON is an
interpreter with the product alone, since spaCy loads torch wherever it finds it.
"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

import torch
from corpus import rows
from measure import Cost, cost, write_table
from rivals import Rivals
from stock import each

from aes_offline.annotate.corrector import Corrector
from aes_offline.runtime.pack import Pack, shipped_pack
from aes_offline.runtime.session import Runtime
from aes_offline.workers import affordable_jobs
from export.recipe import load_recipe
from export.run import Run

INTERFACES = Path(__file__).with_name("interfaces.py")


def spread(texts: list[str], count: int) -> list[str]:
    """Evenly through the lengths, so that a few stand for all."""
    by_length = sorted(texts, key=lambda text: len(text.split()))
    return by_length[len(texts) // count // 2 :: len(texts) // count][:count]


class Ours:
    def __init__(self, python: str, scratch: Path) -> None:
        self.python, self.scratch = python, scratch

    def run(
        self, name: str, texts: list[str], interfaces: tuple[str, ...] = ("command", "ui", "python")
    ) -> Cost:
        """Whole processes, start-up included. Returns the command's cost."""
        costs = []
        for interface in interfaces:
            folder = Path(tempfile.mkdtemp(dir=self.scratch))
            (essays := folder / "essays").mkdir()
            for index, text in enumerate(texts):
                (essays / f"{index}.txt").write_text(text, encoding="utf-8")
            self.last = [
                self.python,
                "-m",
                "aes_offline",
                "score",
                essays,
                "--format=jsonl",
                "--device=cpu",
                f"--out={folder}",
            ]
            costs.append(
                cost(*self.last)
                if interface == "command"
                else cost(self.python, INTERFACES, interface, essays, folder)
            )
        figures = (
            f"{i} {c.seconds:.1f} s ({c.megabytes:,.0f} MB)" for i, c in zip(interfaces, costs, strict=True)
        )
        print(
            f"{name}, {sum(len(text.split()) for text in texts) / len(texts):.0f} words each: "
            f"{', '.join(figures)}",
            flush=True,
        )
        return costs[0]


def main(data: Path, work: Path, python: str, count: int, scratch: Path) -> None:
    texts = random.Random(0).sample([row["text"] for row in rows(data, "persuade", "test")], count)
    by_length, ours, cores = (
        sorted(texts, key=lambda text: len(text.split())),
        Ours(python, scratch),
        affordable_jobs(),
    )
    middle = [text for text in texts if 385 <= len(text.split()) <= 415][:10]

    cold = ours.run("1 usual", spread(texts, 1)).seconds
    for name, chosen in (("short", by_length[:30]), ("long", by_length[-30:])):
        ours.run(f"1 {name}", chosen[15:16])
        ours.run(f"30 {name}", chosen)
    ours.run("30 usual", spread(texts, 30))
    joined, apart = (
        ours.run(n, t, ("command",)).seconds
        for n, t in (("1 of 4,000", ["\n".join(middle)]), ("10 of 400", middle))
    )
    ours.run(f"{count:,}", texts, ("ui", "python"))
    batch = ours.run(f"{count:,}", texts, ("command",)).seconds / count
    print(
        f"again, unchanged: {cost(*ours.last).seconds:.2f} s; --help: "
        f"{cost(*ours.last[:3], '--help').seconds:.2f} s"
    )
    subprocess.run(
        [python, INTERFACES, "profile", write_table(scratch / "t.jsonl", texts[:41]), scratch], check=True
    )

    torch.set_num_threads(cores)
    rivals = Rivals(Run(work, load_recipe("laptop")), scratch)
    ten, twenty = ([*map(rivals.sample, spread(texts, number))] for number in (10, 20))
    corrector = Corrector(Runtime(Pack(shipped_pack())))
    theirs, own = each(rivals.ctranslate2(), twenty), each(lambda sample: corrector(sample.sentences), twenty)
    print(
        f"corrector on one thread: {1000 * own:.0f} ms; CTranslate2 {1000 * theirs:.0f} ms; "
        f"{theirs / own:.2f} times"
    )
    optimum = rivals.optimum(twenty, cores)
    print(
        f"stock Optimum: {1000 * optimum:.0f} ms an essay; ours {1000 * batch:.0f} ms; "
        f"{optimum / batch:.2f} times",
        flush=True,
    )
    small, paper = each(rivals.pytorch(), ten), each(rivals.paper(), ten)
    print(f"the paper's pipeline: {paper:.1f} s an essay; {paper / batch:.0f} times")
    print(f"  from smaller models {paper / small:.1f} times, and from the engine {small / batch:.1f} times")
    print(
        f"one essay from a cold start: {paper / cold:.1f} times; "
        f"4,000 words against ten of 400: {joined / apart:.2f}"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], int((*sys.argv, "1000")[4]), Path(temporary))
