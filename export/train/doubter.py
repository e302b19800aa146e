"""Fits the small network that reads T5's encoder and says where in a sentence an edit is likely."""

from collections.abc import Sequence

import numpy as np
import torch
from rapidfuzz.distance import Levenshtein
from torch import Tensor, nn

from aes_offline.annotate.corrector import MOST_PIECES, Corrector
from aes_offline.annotate.spelling import Lexicon
from aes_offline.layout import plain
from aes_offline.runtime.session import Runtime
from export.corpora import Pair
from export.train.loop import fit_classifier

MOST_PAIRS = 15_000


class Doubter(nn.Module):
    def __init__(self, width: int, inner: int = 192) -> None:
        super().__init__()
        self.width = width
        self.layers = nn.Sequential(nn.Linear(width, inner), nn.ReLU(), nn.Linear(inner, 1))

    def forward(self, states: Tensor) -> Tensor:
        return self.layers(states)[:, 0].sigmoid()


def fit_doubter(runtime: Runtime, pairs: Sequence[Pair], seed: int) -> Doubter:
    corrector, lexicon = Corrector(runtime), Lexicon(runtime.pack)
    examples = [
        (corrector.pieces(lexicon.respell(plain(pair.source))), corrector.pieces(plain(pair.target)))
        for pair in pairs[:: -(-len(pairs) // MOST_PAIRS)]
    ]
    examples = sorted((pair for pair in examples if len(pair[0]) <= MOST_PIECES), key=lambda p: len(p[0]))
    size = corrector.batch
    batches = ([source for source, _ in examples[i : i + size]] for i in range(0, len(examples), size))
    states = torch.cat([torch.from_numpy(corrector.encode(batch)[0]).half() for batch in batches])
    edited = torch.from_numpy(np.concatenate([_edited(*pair) for pair in examples]))
    torch.manual_seed(seed)
    doubter = Doubter(states.shape[1])
    fit_classifier(doubter.layers, states, edited[:, None], passes=3, most_steps=1500, rate=1e-2)
    return doubter


def _edited(source: list[int], target: list[int]) -> np.ndarray:
    places = [edit.src_pos for edit in Levenshtein.editops(source, target)]
    return np.isin(np.arange(len(source)), places).astype(np.float32)
