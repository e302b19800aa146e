"""A scorer trained from stock ModernBERT to answer a question, not to be shipped.

It never starts from the tagger, which has learned from every prompt's scores and from the elements.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate.utils import send_to_device, set_seed
from safetensors.torch import load_model
from torch import Tensor
from tqdm import tqdm

from aes_offline.records import SCORES
from export.annotations import annotate
from export.corpora import Labelled
from export.recipe import Recipe
from export.run import Run
from export.stages import STAGES, make
from export.train.loop import batches_of, fit, new_accelerator
from export.train.scorer import Batcher, Scorer


@dataclass(frozen=True)
class Trial:
    frozen: int
    """How many of the lower layers stay as they come, and with them the tags' vectors."""
    seed: int = 0
    elements: bool = True
    mistakes: bool = True


class TrialScorer(Scorer):
    """Keeps what its frozen layers make of each essay, since other seeds and folds need the same."""

    def __init__(self, recipe: Recipe, frozen: int, kept: Path) -> None:
        super().__init__(recipe)
        self.encoder.freeze(frozen)
        self._frozen, self._kept = frozen, kept / f"{recipe.encoder.base} {frozen}".replace("/", " ")

    def encode(self, inputs: Tensor, lengths: list[int]) -> Tensor:
        if not self._frozen:
            return super().encode(inputs, lengths)
        hidden = torch.cat([self._lower(window) for window in inputs.split(lengths)]).float()
        return self.encoder.bert.final_norm(self.encoder.through(hidden, lengths, slice(self._frozen, None)))

    @torch.no_grad()
    def _lower(self, ids: Tensor) -> Tensor:
        path = self._kept / hashlib.sha256(ids.cpu().numpy().tobytes()).hexdigest()
        if path.exists():
            return torch.load(path, ids.device)
        embedded = self.encoder.bert.embeddings.norm(self.embed(ids))
        hidden = self.encoder.through(embedded, [len(ids)], slice(self._frozen)).bfloat16()
        self._kept.mkdir(parents=True, exist_ok=True)
        torch.save(hidden, path.with_suffix(".partial"))
        path.with_suffix(".partial").replace(path)
        return hidden


def kept_states(run: Run) -> Path:
    """About a megabyte for each essay in each markup."""
    return run.folder / "experiments" / "states"


def estimates(run: Run, trial: Trial, train: Sequence[Labelled], test: Sequence[Labelled]) -> list[float]:
    """Trains a scorer and returns its estimates for `test`. Both are kept, so a stopped series resumes."""
    for need in STAGES["train-scorer"][2]:
        make(run, need)
    # Stock weights have further to go than the tagger's, so they take its larger rates.
    rates = run.recipe.tagger.model_dump(include={"batch", "rate", "head_rate"})
    schedule, seed = run.recipe.scorer.model_copy(update=rates), run.recipe.seed + trial.seed
    learned = (run.recipe.encoder, schedule, seed, trial, annotate(run, train), train)
    weights = run.weights(f"experiments/{_digest(learned)}")
    answers = weights.with_name(f"{_digest(test)}.npy")
    if not answers.exists():
        shown = {"elements": trial.elements, "mistakes": trial.mistakes}
        batcher = Batcher(run, train, **shown)
        set_seed(seed)
        model = TrialScorer(run.recipe, trial.frozen, kept_states(run))
        model.name_tags(batcher.tokenizer)
        if schedule.compile:
            model.encoder.use_compiler()
        if weights.exists():
            load_model(model, weights)
        else:
            fit(model, batches_of(len(train), schedule, seed), batcher, schedule, weights)
        np.save(answers, _expected_scores(model, Batcher(run, test, **shown), schedule.batch))
    return list(np.load(answers))


@torch.no_grad()
def _expected_scores(model: Scorer, batcher: Batcher, size: int) -> np.ndarray:
    accelerator, order = new_accelerator(), list(range(len(batcher.essays)))
    model.to(accelerator.device).eval()
    logits = []
    with accelerator.autocast():
        for first in tqdm(order[::size], "scoring", mininterval=10):
            logits += model.logits(**send_to_device(batcher(order[first : first + size]), accelerator.device))
    return torch.stack(logits).softmax(-1).cpu().numpy() @ SCORES


def _digest(what: Any) -> str:
    return hashlib.sha256(repr(what).encode()).hexdigest()[:12]
