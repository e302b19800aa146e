"""Scorers trained from stock ModernBERT to answer a question, not to be shipped.

None starts from the tagger, which has learned from every prompt's scores and from the elements.
"""

import hashlib
from collections.abc import Callable, Sequence
from statistics import mean

import numpy as np
import torch
from accelerate.utils import send_to_device
from safetensors.torch import load_model
from tqdm import trange

from aes_offline.layout import Layout
from aes_offline.metrics import agreement
from aes_offline.records import SCORES
from aes_offline.scoring.features import annotation_features
from export.annotations import annotate
from export.corpora import Labelled
from export.run import Run
from export.stages import STAGES, make
from export.train.blend import fit_blend
from export.train.loop import new_accelerator
from export.train.scorer import Batcher, Scorer, fit_scorer, scored_sample

FOLDS = 3
KINDS = {
    "Text only": (False, False),
    "Elements": (True, False),
    "Mistakes": (False, True),
    "Both": (True, True),
}


def compare_annotations(run: Run, essays: int, seeds: int) -> str:
    """As in the paper, the scorer alone: its expected score is rounded, with no blend."""
    train, test = scored_sample(run.essays("train"), essays), scored_sample(run.essays("test"), None)
    human = [essay.score or 0 for essay in test]
    measures = {
        "QWK": (agreement.qwk, ".3f"),
        "exact": (agreement.within, ".1%"),
        "SMD": (agreement.smd, "+.3f"),
    }
    summaries: dict[str, Callable[[list[float]], float]] = {"mean": mean, "min": min, "max": max}
    rows = [["input", *(f"{name} {summary}" for name in measures for summary in summaries)]]
    rows.append(["---"] * len(rows[0]))
    for kind, marks in KINDS.items():
        runs = [np.round(_estimates(run, "compare", train, test, seed, marks)) for seed in range(seeds)]
        figures = [
            ([measure(human, machine) for machine in runs], form) for measure, form in measures.values()
        ]
        rows.append(
            [
                kind,
                *(
                    format(summary(values), form)
                    for values, form in figures
                    for summary in summaries.values()
                ),
            ]
        )
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def unseen_prompts(run: Run, essays: int) -> str:
    """Fold k holds every third prompt by name, from the k-th. The annotators saw every prompt."""
    train, aside, test = (scored_sample(run.essays(split), None) for split in ("train", "aside", "test"))
    prompts = sorted({essay.prompt for essay in (*train, *aside, *test)})
    human, machine = [], []
    for fold in (prompts[k::FOLDS] for k in range(FOLDS)):
        if not (held := [essay for essay in test if essay.prompt in fold]):
            continue
        learned, blended = ([essay for essay in part if essay.prompt not in fold] for part in (train, aside))
        estimates = _estimates(run, "unseen", learned[:essays], blended + held, 0, KINDS["Both"])
        features = [
            {"scorer": estimate}
            | a.erater
            | annotation_features(Layout.of(a.text), a.argument.elements, a.mistakes)
            for estimate, a in zip(estimates, annotate(run, blended + held), strict=True)
        ]
        blend = fit_blend(features[: len(blended)], [essay.score or 0 for essay in blended])
        human += [essay.score or 0 for essay in held]
        machine += [blend(row).score for row in features[len(blended) :]]
    figures = f"QWK {agreement.qwk(human, machine):.4f}, exact {agreement.within(human, machine):.1%}"
    return f"{len(human):,} test essays on unseen prompts: {figures}"


def _estimates(
    run: Run,
    name: str,
    train: Sequence[Labelled],
    test: Sequence[Labelled],
    seed: int,
    marks: tuple[bool, bool],
) -> list[float]:
    """Trains a scorer and returns its estimates for `test`. Both are kept, so a stopped series resumes."""
    for need in STAGES["train-scorer"][2]:
        make(run, need)
    # Stock weights have further to go than the tagger's, so they take its larger rates.
    rates = run.recipe.tagger.model_dump(include={"batch", "rate", "head_rate"})
    schedule = run.recipe.scorer.model_copy(update=rates)
    recipe = run.recipe.model_copy(update={"seed": run.recipe.seed + seed, "scorer": schedule})
    what = hashlib.sha256(repr((recipe, marks, annotate(run, train), test)).encode()).hexdigest()[:12]
    weights = run.weights(f"experiments/{name}-{what}")
    estimates, shown = (
        weights.with_name("estimates.npy"),
        dict(zip(("elements", "mistakes"), marks, strict=True)),
    )
    if not weights.exists():
        fit_scorer(recipe, Batcher(run, train, **shown), weights)
    if not estimates.exists():
        accelerator, model, batcher = new_accelerator(), Scorer(recipe), Batcher(run, test, **shown)
        load_model(model, weights)
        model.to(accelerator.device).eval()
        with torch.no_grad(), accelerator.autocast():
            batches = (
                send_to_device(batcher([i]), accelerator.device) for i in trange(len(test), mininterval=10)
            )
            chances = torch.stack([model.logits(**batch)[0].softmax(-1).cpu() for batch in batches])
        np.save(estimates, chances.numpy() @ SCORES)
    return list(np.load(estimates))
