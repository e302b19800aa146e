"""Fits the small network that rates candidate spans, on essays that the tagger did not learn from."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from aes_offline.annotate.spans import Candidates, candidates, choose
from aes_offline.annotate.tokens import Floats
from aes_offline.layout import Layout
from aes_offline.metrics.spans import Span, strict_f1, word_spans
from aes_offline.records import ELEMENT_TYPES
from export.corpora import Labelled
from export.train.loop import fit_classifier

# A match at the metric's bare minimum is worth this much of an exact one, so spans keep true edges.
LOOSE_MATCH = 0.6
SHARES = np.linspace(0.25, 0.6, 8)


class Ranker(nn.Module):
    def __init__(self, width: int, inner: int = 96) -> None:
        super().__init__()
        self.width = width
        self.layers = nn.Sequential(nn.Linear(width, inner), nn.ReLU(), nn.Linear(inner, len(ELEMENT_TYPES)))
        nn.init.constant_(self.layers[-1].bias, -4)

    def forward(self, features: Tensor) -> Tensor:
        return self.layers(features).sigmoid()


def fit_ranker(
    essays: Sequence[Labelled], logits: Sequence[Floats], seed: int
) -> tuple[Ranker, dict[str, float]]:
    """The ranker, and for each element the least rating that is worth marking."""
    layouts = [Layout.of(essay.text) for essay in essays]
    true = [word_spans(layout, essay.elements or ()) for layout, essay in zip(layouts, essays, strict=True)]
    found = list(map(candidates, layouts, logits, strict=True))
    features = torch.from_numpy(np.concatenate([each.features for each in found]))
    targets = torch.from_numpy(np.concatenate(list(map(_targets, found, true, strict=True))))

    torch.manual_seed(seed)
    ranker = Ranker(features.shape[1])
    fit_classifier(ranker.layers, features, targets, passes=10, most_steps=4000, rate=5e-3)
    with torch.no_grad():
        ratings = [ranker(torch.from_numpy(each.features)).numpy() for each in found]
    return ranker, dict(zip(ELEMENT_TYPES, _thresholds(found, ratings, true).tolist(), strict=True))


def class_f1(found: list[Candidates], ratings: list[Floats], true: list[list[Span]], least: Floats) -> Floats:
    predicted = (
        [(ELEMENT_TYPES[kind], first, end) for kind, first, end in choose(each, rated - least)]
        for each, rated in zip(found, ratings, strict=True)
    )
    f1 = strict_f1(zip(true, predicted, strict=True))
    return np.array([f1.get(kind, 0) for kind in ELEMENT_TYPES], dtype=np.float32)


def _targets(found: Candidates, true: list[Span]) -> Floats:
    targets = np.zeros((len(found.starts), len(ELEMENT_TYPES)), dtype=np.float32)
    for kind, first, end in true:
        shared = np.minimum(found.ends, end) - np.maximum(found.starts, first)
        share = shared / np.maximum(found.ends - found.starts, end - first)
        worth = np.where(share >= 0.5, np.interp(share, [0.5, 1], [LOOSE_MATCH, 1]), 0)
        column = ELEMENT_TYPES.index(kind)
        targets[:, column] = np.maximum(targets[:, column], worth)
    return targets


def _thresholds(found: list[Candidates], ratings: list[Floats], true: list[list[Span]]) -> Floats:
    """A span raises F1 if its chance is over half of that F1; so one share is tuned, not seven values."""
    f1 = class_f1(found, ratings, true, np.full(len(ELEMENT_TYPES), 0.2, dtype=np.float32)).clip(0.1)
    options = [(share * f1).astype(np.float32) for share in SHARES]
    return max(options, key=lambda least: float(class_f1(found, ratings, true, least).mean()))
