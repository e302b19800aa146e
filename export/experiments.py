"""Two questions about the scorer: what the annotations add, and how it does on prompts new to it."""

import shutil
from collections.abc import Callable
from statistics import mean

import numpy as np

from aes_offline.layout import Layout
from aes_offline.metrics import agreement
from aes_offline.scoring.features import annotation_features
from export.annotations import annotate
from export.run import Run
from export.train.blend import fit_blend
from export.train.scorer import scored_sample
from export.train.trial import Trial, estimates, kept_states

FOLDS = 3
KINDS = {
    "Text only": (False, False),
    "Elements": (True, False),
    "Mistakes": (False, True),
    "Both": (True, True),
}
_MEASURES = {
    "QWK": (agreement.qwk, ".3f"),
    "exact": (agreement.within, ".1%"),
    "SMD": (agreement.smd, "+.3f"),
}
_SUMMARIES: dict[str, Callable[[list[float]], float]] = {"mean": mean, "min": min, "max": max}


def compare_annotations(run: Run, essays: int, seeds: int, frozen: int, tested: int | None) -> str:
    """As in the paper, the scorer alone: its expected score is rounded, with no blend."""
    train, test = scored_sample(run.essays("train"), essays), scored_sample(run.essays("test"), tested)
    human = [essay.score or 0 for essay in test]
    rows = [["input", *(f"{name} {summary}" for name in _MEASURES for summary in _SUMMARIES)]]
    rows.append(["---"] * len(rows[0]))
    for kind, marks in KINDS.items():
        runs = [np.round(estimates(run, Trial(frozen, seed, *marks), train, test)) for seed in range(seeds)]
        shutil.rmtree(kept_states(run), ignore_errors=True)
        rows.append([kind])
        for measure, form in _MEASURES.values():
            values = [measure(human, machine) for machine in runs]
            rows[-1] += [format(summary(values), form) for summary in _SUMMARIES.values()]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def unseen_prompts(run: Run, essays: int, frozen: int) -> str:
    """Fold k holds every third prompt by name, from the k-th. The annotators saw every prompt."""
    train, aside, test = (scored_sample(run.essays(split), None) for split in ("train", "aside", "test"))
    prompts = sorted({essay.prompt for essay in (*train, *aside, *test)})
    tested, machine = [], []
    for fold in (prompts[k::FOLDS] for k in range(FOLDS)):
        if not (held := [essay for essay in test if essay.prompt in fold]):
            continue
        learned, blended = ([essay for essay in part if essay.prompt not in fold] for part in (train, aside))
        answers = estimates(run, Trial(frozen), learned[:essays], blended + held)
        features = [
            {"scorer": estimate}
            | a.erater
            | annotation_features(Layout.of(a.text), a.argument.elements, a.mistakes)
            for estimate, a in zip(answers, annotate(run, blended + held), strict=True)
        ]
        blend = fit_blend(features[: len(blended)], [essay.score or 0 for essay in blended])
        tested += held
        machine += [blend(row).score for row in features[len(blended) :]]
    shutil.rmtree(kept_states(run), ignore_errors=True)
    asked = np.array([essay.prompt for essay in tested])
    scores = np.array([[essay.score for essay in tested], machine])
    parts = {name: scores[:, asked == name] for name in np.unique(asked)} | {"All, pooled": scores}
    return "\n".join(f"{name}: {_figures(*part)}" for name, part in parts.items())


def _figures(human: np.ndarray, machine: np.ndarray) -> str:
    figures = (f"{name} {measure(human, machine):{form}}" for name, (measure, form) in _MEASURES.items())
    return f"{len(human):,} test essays, {', '.join(figures)}"
