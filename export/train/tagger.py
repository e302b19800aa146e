"""Trains the argument tagger."""

import random
import re
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate.utils import set_seed
from safetensors.torch import load_model
from torch import Tensor, nn
from torch.nn import functional

from aes_offline.annotate import tokens
from aes_offline.layout import Layout
from aes_offline.records import ELEMENT_TYPES, Element
from export.networks.encoder import Encoder, load_tokenizer
from export.networks.heads import ScoreHead, TagHead, score_loss
from export.recipe import Recipe, TaggerRound
from export.run import Run
from export.train.loop import batches_of, fit

# One word in thirty begins a stretch, and the spans stand or fall by those words.
BOUNDARY_WEIGHT = 8.0
RARE = [ELEMENT_TYPES.index(kind) for kind in ("Counterclaim", "Rebuttal")]


class Tagger(nn.Module):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        self.encoder = Encoder(recipe.encoder)
        self.tag_head = TagHead(self.encoder.width)
        self.score_head = ScoreHead(self.encoder.width)
        self.score_weight = recipe.tagger.score_weight

    def forward(self, ids: Tensor, essays: list[dict[str, Any]]) -> dict[str, Tensor]:
        lengths = [length for essay in essays for length in essay["lengths"]]
        hidden = self.encoder(self.encoder.table(ids), lengths)
        kinds, boundaries, scores = (hidden.new_zeros((), dtype=torch.float32) for _ in range(3))
        for essay, states in zip(essays, hidden.split([sum(e["lengths"]) for e in essays]), strict=True):
            logits = self.tag_head(states, essay["word_tokens"], essay["word_features"]).float()
            errors = functional.cross_entropy(logits[:, :-1], essay["kinds"], reduction="none")
            kinds = kinds + (errors * essay["weights"]).sum()
            boundaries = boundaries + functional.binary_cross_entropy_with_logits(
                logits[:, -1], essay["boundaries"], reduction="sum"
            )
            if essay["score"]:
                logits = self.score_head(states, essay["essay_features"])
                scores = scores + score_loss(logits, essay["score"])
        words = sum(len(essay["kinds"]) for essay in essays)
        return {
            "elements": kinds / words,
            "boundaries": BOUNDARY_WEIGHT * boundaries / words,
            "score": self.score_weight * scores / len(essays),
        }


def word_labels(layout: Layout, elements: tuple[Element, ...], rare_weight: float = 1) -> dict[str, Tensor]:
    """Each word's element, whether a stretch begins at it, and its weight in the loss."""
    kinds = np.full(len(layout.words), len(ELEMENT_TYPES))
    begins = np.zeros(len(kinds) + 1, dtype=np.float32)
    begins[0] = 1
    for element in elements:
        first, last = layout.word_range(element.start, element.end)
        kinds[first:last] = ELEMENT_TYPES.index(element.type)
        begins[[first, last]] = 1
    stretch = np.cumsum(begins[:-1]).astype(int) - 1
    # Without this, long Evidence would drown the short elements that teachers ask about.
    weights = np.sqrt(50 / np.maximum(np.bincount(stretch)[stretch], 10))
    weights[np.isin(kinds, RARE)] *= rare_weight
    return {
        "kinds": torch.from_numpy(kinds),
        "boundaries": torch.from_numpy(begins[:-1]),
        "weights": torch.from_numpy(weights).float(),
    }


def reflow(text: str, rng: random.Random) -> str:
    """`text` with its paragraphing lost or overdone, at the same offsets."""
    return text.replace("\n", " ") if rng.random() < 0.5 else re.sub(r"(?<=[.?!])\s", "\n", text)


def round_weights(run: Run) -> list[Path]:
    earlier = range(1, 1 + len(run.recipe.tagger.then))
    return [*(run.weights(f"tagger-round-{number}") for number in earlier), run.weights("tagger")]


def train(run: Run) -> None:
    rounds, weights = [run.recipe.tagger, *run.recipe.tagger.then], round_weights(run)
    for index, spec in enumerate(rounds):
        if spec is rounds[-1] or not weights[index].exists():
            _fit_round(
                run, spec, run.recipe.seed + index, weights[index - 1] if index else None, weights[index]
            )


def _fit_round(run: Run, spec: TaggerRound, seed: int, start: Path | None, weights: Path) -> None:
    recipe = run.recipe
    set_seed(seed)
    essays = [essay for essay in run.essays("train") if essay.elements]
    tokenizer, cls_id, sep_id = load_tokenizer(recipe.encoder.base)
    model = Tagger(recipe)
    model.score_weight = spec.score_weight
    if start:
        load_model(model, start)
    model.encoder.freeze(spec.frozen_layers)
    if spec.compile:
        model.encoder.use_compiler()

    def collate(batch: list[int]) -> dict[str, Any]:
        ids, rows = [], []
        for essay in (essays[index] for index in batch):
            rng = random.Random(f"{seed} {essay.id}")
            layout = Layout.of(reflow(essay.text, rng) if rng.random() < spec.reflowed else essay.text)
            pieces, word_tokens = tokens.tokenize(layout, tokenizer)
            windows = tokens.windows(pieces, recipe.encoder.window, cls_id, sep_id)
            ids.append(torch.from_numpy(windows.ids))
            rows.append(
                {
                    "lengths": windows.lengths,
                    "word_tokens": torch.from_numpy(windows.places[word_tokens]),
                    "word_features": torch.from_numpy(tokens.word_features(layout)),
                    "essay_features": torch.from_numpy(tokens.essay_features(layout)),
                    "score": essay.score,
                    **word_labels(layout, essay.elements or (), spec.rare_weight),
                }
            )
        return {"ids": torch.cat(ids), "essays": rows}

    fit(model, batches_of(len(essays), spec, seed), collate, spec, weights)
