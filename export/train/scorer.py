"""Trains the scorer, from the tagger's weights, on essays in the markup that it will meet in use."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import torch
from accelerate.utils import set_seed
from safetensors.torch import load_model
from tokenizers import Tokenizer
from torch import Tensor, nn

from aes_offline.annotate import markup, tokens
from aes_offline.layout import Layout
from export.annotations import annotate
from export.corpora import Labelled, shuffled
from export.networks.encoder import Encoder, load_tokenizer
from export.networks.heads import ScoreHead, score_loss
from export.recipe import Recipe
from export.run import Run
from export.train.loop import batches_of, fit
from export.train.tagger import round_weights


class Scorer(nn.Module):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        self.encoder = Encoder(recipe.encoder)
        self.score_head = ScoreHead(self.encoder.width)
        self.tags = nn.Parameter(torch.zeros(markup.TAG_COUNT, self.encoder.width))

    def name_tags(self, tokenizer: Tokenizer) -> None:
        """Starts each tag as a bracket mixed with its name: distinct, and among familiar vectors."""
        for tag in (markup.Tag(0, name, closes) for name in markup.NAMES for closes in (False, True)):
            parts = (tokenizer.encode(text).ids for text in ("]" if tag.closes else " [", f" {tag.name}"))
            self.tags.data[tag.id] = sum(self.encoder.table.weight[ids].mean(0) for ids in parts) * 0.7

    def forward(self, inputs: Tensor, essays: list[dict[str, Any]]) -> dict[str, Tensor]:
        scores = (essay["score"] for essay in essays)
        losses = map(score_loss, self.logits(inputs, essays), scores, strict=True)
        return {"score": torch.stack(list(losses)).mean()}

    def embed(self, ids: Tensor) -> Tensor:
        words, tags = self.encoder.table(ids.clamp(min=0)), self.tags[ids.clamp(max=-1)]
        return torch.where(ids[:, None] < 0, tags, words)

    def encode(self, inputs: Tensor, lengths: list[int]) -> Tensor:
        return self.encoder(self.embed(inputs), lengths)

    def logits(self, inputs: Tensor, essays: list[dict[str, Any]]) -> list[Tensor]:
        hidden = self.encode(inputs, [length for essay in essays for length in essay["lengths"]])
        states = hidden.split([sum(essay["lengths"]) for essay in essays])
        return [
            self.score_head(own, essay["essay_features"]) for essay, own in zip(essays, states, strict=True)
        ]


class Batcher:
    """Essays in their markup, as the scorer's inputs."""

    def __init__(
        self, run: Run, essays: Sequence[Labelled], *, elements: bool = True, mistakes: bool = True
    ) -> None:
        self.essays, self.annotated = essays, annotate(run, essays)
        self.tokenizer, *ends = load_tokenizer(run.recipe.encoder.base)
        self._windowing = (run.recipe.encoder.window, *ends)
        self._elements, self._mistakes = elements, mistakes

    def __call__(self, batch: list[int]) -> dict[str, Any]:
        ids, rows = [], []
        for index in batch:
            essay = self.annotated[index]
            layout = Layout.of(essay.text)
            marks = markup.tags(
                essay.argument.elements if self._elements else (), essay.mistakes if self._mistakes else ()
            )
            marked = markup.with_tags(tokens.tokenize(layout, self.tokenizer)[0], marks)
            windows = tokens.windows(marked, *self._windowing)
            ids.append(windows.ids)
            features = torch.from_numpy(tokens.essay_features(layout))
            rows.append(
                {"lengths": windows.lengths, "essay_features": features, "score": self.essays[index].score}
            )
        return {"inputs": torch.from_numpy(np.concatenate(ids)), "essays": rows}


def scored_sample(essays: Iterable[Labelled], count: int | None) -> list[Labelled]:
    """A smaller sample is always the start of a larger one, so they share their annotations."""
    scored = {essay.id: essay for essay in essays if essay.score}
    return [scored[id_] for id_ in shuffled(scored)[:count]]


def train(run: Run) -> None:
    recipe = run.recipe
    batcher = Batcher(run, scored_sample(run.essays("train"), recipe.scorer.essays))
    set_seed(recipe.seed)
    model = Scorer(recipe)
    load_model(model, round_weights(run)[(recipe.scorer.from_round or 0) - 1], strict=False)
    model.name_tags(batcher.tokenizer)
    if recipe.scorer.compile:
        model.encoder.use_compiler()
    batches = batches_of(len(batcher.essays), recipe.scorer, recipe.seed)
    fit(model, batches, batcher, recipe.scorer, run.weights("scorer"))
