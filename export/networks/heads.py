"""Heads that read the encoder's states for a whole essay, and so join its windows."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from aes_offline.annotate.tokens import ESSAY_FEATURES, WORD_FEATURES
from aes_offline.records import ELEMENT_TYPES, SCORES


class TagHead(nn.Module):
    """For each word: logits of the seven elements and of none, then of a boundary before it."""

    def __init__(self, width: int, inner: int = 192) -> None:
        super().__init__()
        self.first, self.last = nn.Linear(width, inner), nn.Linear(width, inner, bias=False)
        self.place = nn.Linear(WORD_FEATURES, inner, bias=False)
        self.context = nn.LSTM(inner, inner // 2, bidirectional=True)
        self.out = nn.Linear(2 * inner, len(ELEMENT_TYPES) + 2)
        with torch.no_grad():
            self.out.bias[-1] = -3.5
            # Open forget gates, since an element runs for dozens of words.
            for bias in (self.context.bias_hh_l0, self.context.bias_hh_l0_reverse):
                bias.view(4, -1)[1] = torch.linspace(0, 4, inner // 2)
                bias.view(4, -1)[0] = -torch.linspace(0, 3, inner // 2)

    def forward(self, hidden: Tensor, word_tokens: Tensor, word_features: Tensor) -> Tensor:
        words = self.first(hidden[word_tokens[:, 0]]) + self.last(hidden[word_tokens[:, 1]])
        words = functional.gelu(words + self.place(word_features))
        context, _ = self.context(words[:, None])
        return self.out(torch.cat([words, context[:, 0]], dim=-1))


class ScoreHead(nn.Module):
    """Logits of the six scores, which fall away on both sides of one learned value."""

    def __init__(self, width: int, inner: int = 128) -> None:
        super().__init__()
        self.token = nn.Linear(width, 2 * inner)
        self.pooled = nn.Linear(2 * inner, inner)
        self.shape = nn.Linear(ESSAY_FEATURES, inner, bias=False)
        self.value = nn.Linear(inner + ESSAY_FEATURES, 1)
        self.sharpness = nn.Parameter(torch.tensor(0.3))
        self.prior = nn.Parameter(torch.zeros(len(SCORES)))
        with torch.no_grad():
            # Start from length alone, so that the first steps go to what length does not explain.
            self.value.weight.mul_(0.3)[0, inner:] = torch.tensor([0.6, 0, 0.4, 0])
            self.value.bias.fill_(3.35)

    def forward(self, hidden: Tensor, essay_features: Tensor) -> Tensor:
        pooled = functional.gelu(self.token(hidden)).float().mean(0, keepdim=True)
        with torch.autocast(hidden.device.type, enabled=False):
            shape = essay_features[None]
            summary = functional.gelu(self.pooled(pooled) + self.shape(shape))
            value = self.value(torch.cat([summary, shape], dim=-1))[0]
            scores = torch.tensor(SCORES, device=hidden.device)
            return self.prior - self.sharpness.exp() * (scores - value) ** 2


def score_loss(logits: Tensor, score: int) -> Tensor:
    return -logits.log_softmax(-1)[SCORES.index(score)]
