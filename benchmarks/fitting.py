"""How well fitted models agree with raters, on test essays.

python benchmarks/fitting.py DATA persuade    e-rater against length alone, prompt by prompt
python benchmarks/fitting.py DATA ellipse     both methods on another rubric, by the number of essays
"""

import random
import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from corpus import analyses, rows

from aes_offline import Engine, Essay
from aes_offline.fitting.fit import Agreement, calibrate, fit, held_out_lifts, measure
from aes_offline.fitting.model import Array
from aes_offline.fitting.regression import Learner, regress
from aes_offline.scale import SHIPPED, Scale
from aes_offline.scoring.analysis import Analysis

SAMPLE, DRAWS = 270, 5
TRAITS = ("overall", "cohesion", "syntax", "vocabulary", "phraseology", "grammar", "conventions")

Scored = tuple[list[Analysis], Array]


def scored(engine: Engine, table: Sequence[dict], columns: Sequence[str], *, neural: bool) -> Scored:
    found = analyses(engine, [Essay("", row["text"]) for row in table], "hybrid" if neural else "erater")
    kept = [i for i, each in enumerate(found) if each.record.status == "scored" and table[i][columns[0]]]
    return [found[i] for i in kept], np.array(
        [[table[i][column] for column in columns] for i in kept], dtype=float
    )


def agreements(train: Scored, test: Scored, scale: Scale, learner: Learner) -> list[Agreement]:
    """The steps of `fit` that make the model, without its report; then the test essays."""
    order = sorted(range(len(train[1])), key=lambda i: (train[1][i, 0], train[0][i].record.text))
    essays, scores = [train[0][i] for i in order], train[1][order]
    held, lifts = held_out_lifts(essays, scores, learner), regress(essays, scores, learner).lifts(test[0])
    return [
        measure("", human, calibrate("", scale, given, own).estimate(lift), scale)
        for given, own, lift, human in zip(scores.T, held.T, lifts.T, test[1].T, strict=True)
    ]


def persuade(engine: Engine, data: Path) -> None:
    train, test = (
        [row for row in rows(data, "persuade", split) if row["score"]] for split in ("train", "test")
    )
    table = []
    for prompt in sorted(p for p, count in Counter(row["prompt"] for row in test).items() if count >= 80):
        drawn = random.Random(0).sample([row for row in train if row["prompt"] == prompt], SAMPLE)
        own = [row for row in test if row["prompt"] == prompt]
        learned, held = (scored(engine, part, ["score"], neural=False) for part in (drawn, own))
        content = regress(*learned, "erater").content
        features = [content.features(each.arguments) for each in held[0]]
        found = [agreements(learned, held, SHIPPED, learner)[0] for learner in ("erater", "length")] + [
            measure("", held[1][:, 0], content.score(np.array([row[name] for row in features])), SHIPPED)
            for name in ("EssayContent", "ArgContent")
        ]
        table.append([[each.qwk, each.exact, each.adjacent] for each in found])
        print(prompt, np.round(table[-1], 3)[:, 0], flush=True)
    for name, (qwk, exact, near) in zip(
        ("erater", "length", "EssayContent", "ArgContent"), np.mean(table, 0), strict=True
    ):
        print(
            f"{name}, mean of {len(table)} prompts: QWK {qwk:.3f}, exact {exact:.1%}, within one {near:.1%}"
        )


def cost_of_fitting(engine: Engine, data: Path) -> None:
    """Analysing the essays is the same work as scoring them, and the rest is what `fit` adds."""
    table, about = rows(data, "ellipse", "train"), {"name": "", "pack": "", "pack_digest": ""}
    start = time.perf_counter()
    essays, scores = scored(engine, table, TRAITS, neural=True)
    each = (time.perf_counter() - start) / len(table)
    for size in (SAMPLE, 10 * SAMPLE):
        start = time.perf_counter()
        fit(essays[:size], scores[:size], dict.fromkeys(TRAITS, Scale.parse("1-5:0.5")), "hybrid", about)
        added = time.perf_counter() - start
        print(
            f"{size:,} essays: {each * size:.0f} s to analyse, unless cached; {added:.1f} s more to fit",
            flush=True,
        )


def ellipse(engine: Engine, data: Path) -> None:
    cost_of_fitting(engine, data)
    train, test = (
        scored(engine, rows(data, "ellipse", split), TRAITS, neural=True) for split in ("train", "test")
    )
    scale, count = Scale.parse("1-5:0.5"), len(train[1])
    for learner in ("hybrid", "erater", "length"):
        for size in (30, 60, 120, SAMPLE, count):
            draws = [
                random.Random(seed).sample(range(count), size) for seed in range(DRAWS if size < count else 1)
            ]
            found = [
                agreements(([train[0][i] for i in each], train[1][each]), test, scale, learner)
                for each in draws
            ]
            overall, *traits = np.mean([[each.qwk for each in draw] for draw in found], axis=0)
            print(
                f"{learner} from {size}: overall {overall:.3f}, six traits {np.mean(traits):.3f}", flush=True
            )


if __name__ == "__main__":
    {"persuade": persuade, "ellipse": ellipse}[sys.argv[2]](Engine(device="cpu"), Path(sys.argv[1]))
