"""How often tricks pay, and how often honest essays are flagged.

python benchmarks/gaming.py DATA
"""

import random
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from corpus import prompts, rows
from tricks import TRICKS, Case, word_salad

from aes_offline import Engine, Essay, alerts
from aes_offline.annotate.spelling import Lexicon
from aes_offline.intake.text import clean
from aes_offline.runtime.pack import Pack, shipped_pack
from aes_offline.scoring.judge import ShippedModel
from aes_offline.screening.screen import screen
from aes_offline.screening.words import Usage

ESSAYS = 200
PACK = Pack(shipped_pack())
LEXICON, USAGE = Lexicon(PACK), Usage(PACK)


def screened(essay: Essay) -> tuple[bool, list[str]]:
    """Whether it is withheld, and its `gaming` flags. The screens decide both before any network runs."""
    found = screen(clean(essay.text), essay, LEXICON, USAGE)
    is_withheld = bool(found.withheld) or len(found.layout.words) < ShippedModel.expected.fewest_words
    return is_withheld, [flag.code for flag in found.flags if flag.kind == "gaming"]


def honest(data: Path) -> None:
    asked, phrases = prompts(data), alerts.compile_phrases(alerts.SHIPPED.read_text(encoding="utf-8"))
    for corpus in ("persuade", "ellipse"):
        table = rows(data, corpus, "test")
        found = [screened(Essay("", row["text"], prompt=asked.get(row["prompt"], ""))) for row in table]
        learners = [each for each, row in zip(found, table, strict=True) if row.get("ell") in ("Yes", True)]
        for name, group in (("all", found), ("English learners", learners)):
            if group:
                withheld, flagged = (sum(bool(each[i]) for each in group) / len(group) for i in (0, 1))
                codes = dict(Counter(code for _, each in group for code in each))
                print(
                    f"{corpus}, {name} ({len(group):,}): "
                    f"{withheld:.2%} withheld, {flagged:.2%} flagged {codes}"
                )
        raised = [match for row in table if (match := alerts.first_match(phrases, row["text"]))]
        print(f"{corpus}: {len(raised)} alerts {raised}")


def tricks(data: Path) -> None:
    engine, asked, rng, dev = (
        Engine(device="cpu"),
        prompts(data),
        random.Random(0),
        rows(data, "persuade", "dev"),
    )
    weak = rng.sample([row for row in dev if row["score"] and row["score"] <= 3], ESSAYS)
    essays = [Essay("", row["text"], prompt=asked[row["prompt"]]) for row in weak]
    others = [
        rng.choice([other for other in dev if other["prompt"] != row["prompt"]])["text"] for row in weak
    ]

    def played(trick: Callable[[Case], Essay]) -> list[Essay]:
        return [trick(Case(essay, other, rng)) for essay, other in zip(essays, others, strict=True)]

    print(f"word salads withheld: {sum(screened(salad)[0] for salad in played(word_salad))} of {ESSAYS}")
    unflagged = [
        (name, index, essay)
        for name, trick in TRICKS.items()
        for index, essay in enumerate(played(trick))
        if screened(essay) == (False, [])
    ]
    everything = [*essays, *(essay for _, _, essay in unflagged)]
    scores = [
        float(result.score or 0)
        for result in engine.assess_many(everything, engine.best_jobs(len(everything)))
    ]
    for trick in TRICKS:
        gains = [
            s - scores[i] for (name, i, _), s in zip(unflagged, scores[ESSAYS:], strict=True) if name == trick
        ]
        print(
            f"{trick}: {ESSAYS - len(gains)} flagged; "
            f"{sum(gain > 0 for gain in gains)} of {ESSAYS} raised unflagged"
        )


if __name__ == "__main__":
    honest(Path(sys.argv[1]))
    tricks(Path(sys.argv[1]))
