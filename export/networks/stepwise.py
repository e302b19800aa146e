"""T5 as two graphs for greedy search, with no weight in both. For export only."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from aes_offline.annotate.corrector import MOST_PIECES

MASKED = -1e9
_LONGEST = 2 * MOST_PIECES


def _heads(states: Tensor, attention: nn.Module) -> Tensor:
    """[sentences, pieces, width] to [sentences, heads, pieces, size]."""
    return states.reshape(states.shape[0], -1, attention.n_heads, attention.key_value_proj_dim).transpose(
        1, 2
    )


def _attend(q: Tensor, keys_across: Tensor, v: Tensor, bias: Tensor, attention: nn.Module) -> Tensor:
    return ((q @ keys_across + bias).softmax(-1) @ v).transpose(1, 2).reshape(-1, attention.inner_dim)


class SourceEncoder(nn.Module):
    """Sentences end to end in; each decoder layer's keys and values, and their mask, out.

    Padding exists only inside attention, so the large products see real pieces alone.
    """

    def __init__(self, t5: nn.Module) -> None:
        super().__init__()
        self.encoder = t5.encoder
        self.across = nn.ModuleList(block.layer[1].EncDecAttention for block in t5.decoder.block)
        bias = t5.encoder.block[0].layer[0].SelfAttention.compute_bias(_LONGEST, _LONGEST)[0]
        self.by_distance = nn.Parameter(torch.cat([bias[:, 1:, 0].flip(1), bias[:, 0]], dim=1).T.clone())

    def forward(self, embedded: Tensor, real: Tensor) -> tuple[Tensor, ...]:
        flat = real.reshape(-1).long()
        spread, packed = (flat.cumsum(0) - 1).reshape(real.shape), flat.nonzero()[:, 0]
        mask = (1 - real.float())[:, None, None] * MASKED
        places = torch.arange(real.shape[1])
        bias = functional.embedding(places - places[:, None] + _LONGEST - 1, self.by_distance)
        bias = bias.permute(2, 0, 1) + mask

        def padded(states: Tensor, attention: nn.Module) -> Tensor:
            return _heads(functional.embedding(spread, states), attention)

        hidden = embedded
        for block in self.encoder.block:
            own, normed = block.layer[0].SelfAttention, block.layer[0].layer_norm(hidden)
            q, k, v = (padded(linear(normed), own) for linear in (own.q, own.k, own.v))
            attended = functional.embedding(packed, _attend(q, k.transpose(2, 3), v, bias, own))
            hidden = block.layer[1](hidden + own.o(attended))
        hidden = self.encoder.final_layer_norm(hidden)
        memory = [(padded(a.k(hidden), a).transpose(2, 3), padded(a.v(hidden), a)) for a in self.across]
        return *(part for pair in memory for part in pair), mask


class DecoderStep(nn.Module):
    """Each sentence's last piece in; its likeliest next piece, that piece's chance and the cache out."""

    def __init__(self, t5: nn.Module, outputs: list[int], scale: float) -> None:
        super().__init__()
        self.decoder, self.scale = t5.decoder, scale
        self.outputs = nn.Linear(t5.config.d_model, len(outputs), bias=False)
        self.outputs.weight = nn.Parameter(t5.lm_head.weight[outputs].clone())
        bias = t5.decoder.block[0].layer[0].SelfAttention.compute_bias(_LONGEST, _LONGEST)
        self.by_distance = nn.Parameter(bias[:, :, -1:].clone())

    def forward(
        self, embedded: Tensor, rare: Tensor, mask: Tensor, memory: list[Tensor], past: list[Tensor]
    ) -> tuple[Tensor, ...]:
        unused_slot = torch.full_like(self.by_distance[..., :1], MASKED)
        bias = torch.cat([unused_slot, self.by_distance[..., -past[0].shape[2] :]], dim=3)
        hidden, present = embedded, []
        for index, block in enumerate(self.decoder.block):
            own, normed = block.layer[0].SelfAttention, block.layer[0].layer_norm(hidden)
            shape = (-1, own.n_heads, 1, own.key_value_proj_dim)
            q, k, v = (linear(normed).reshape(shape) for linear in (own.q, own.k, own.v))
            k, v = torch.cat([past[2 * index], k], dim=2), torch.cat([past[2 * index + 1], v], dim=2)
            present += [k, v]
            hidden = hidden + own.o(_attend(q, k.transpose(2, 3), v, bias, own))
            across = block.layer[1].EncDecAttention
            q = across.q(block.layer[1].layer_norm(hidden)).reshape(shape)
            hidden = hidden + across.o(_attend(q, memory[2 * index], memory[2 * index + 1], mask, across))
            hidden = block.layer[2](hidden)
        hidden = self.decoder.final_layer_norm(hidden) * self.scale
        chances = torch.cat([self.outputs(hidden), hidden @ rare.T], dim=1).softmax(-1)
        return chances.argmax(1), chances.amax(1), *present
