"""Trains the scorer, from the tagger's weights, on essays in the markup that it will meet in use."""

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

    def forward(self, ids: Tensor, essays: list[dict[str, Any]]) -> dict[str, Tensor]:
        words, tags = self.encoder.table(ids.clamp(min=0)), self.tags[ids.clamp(max=-1)]
        lengths = [length for essay in essays for length in essay["lengths"]]
        hidden = self.encoder(torch.where(ids[:, None] < 0, tags, words), lengths)
        losses = [
            score_loss(self.score_head(states, essay["essay_features"]), essay["score"])
            for essay, states in zip(essays, hidden.split([sum(e["lengths"]) for e in essays]), strict=True)
        ]
        return {"score": torch.stack(losses).mean()}


def chosen_essays(run: Run) -> list[Labelled]:
    scored = {essay.id: essay for essay in run.essays("train") if essay.score}
    return [scored[id_] for id_ in shuffled(scored)[: run.recipe.scorer.essays]]


def train(run: Run) -> None:
    recipe = run.recipe
    essays = chosen_essays(run)
    annotated = annotate(run, essays)
    set_seed(recipe.seed)
    tokenizer, cls_id, sep_id = load_tokenizer(recipe.encoder.base)
    model = Scorer(recipe)
    load_model(model, run.weights("tagger"), strict=False)
    model.name_tags(tokenizer)
    if recipe.scorer.compile:
        model.encoder.use_compiler()

    def collate(batch: list[int]) -> dict[str, Any]:
        ids, rows = [], []
        for index in batch:
            layout = Layout.of(annotated[index].text)
            marks = markup.tags(annotated[index].argument.elements, annotated[index].mistakes)
            marked = markup.with_tags(tokens.tokenize(layout, tokenizer)[0], marks)
            windows = tokens.windows(marked, recipe.encoder.window, cls_id, sep_id)
            ids.append(windows.ids)
            features = torch.from_numpy(tokens.essay_features(layout))
            rows.append(
                {"lengths": windows.lengths, "essay_features": features, "score": essays[index].score}
            )
        return {"ids": torch.from_numpy(np.concatenate(ids)), "essays": rows}

    fit(
        model,
        batches_of(len(essays), recipe.scorer, recipe.seed),
        collate,
        recipe.scorer,
        run.weights("scorer"),
    )
