"""T5 as two graphs for greedy search, with no weight in both. For export only."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from aes_offline.annotate.corrector import MOST_PIECES
from export.networks.fused import Fused

MASKED = -1e9
_LONGEST = 2 * MOST_PIECES


def _packing(real: Tensor) -> tuple[Tensor, Tensor]:
    """For each place of a padded batch, the piece that fills it; and for each piece, its place."""
    flat = real.reshape(-1).long()
    return (flat.cumsum(0) - 1).reshape(real.shape), flat.nonzero()[:, 0]


def _padded(states: Tensor, spread: Tensor, attention: nn.Module) -> Tensor:
    """[pieces, width] to [sentences, heads, places, size]."""
    rows = spread[:, None] * attention.n_heads + torch.arange(attention.n_heads)[:, None]
    return functional.embedding(rows, states.reshape(-1, attention.key_value_proj_dim))


def _packed(states: Tensor, packed: Tensor, attention: nn.Module) -> Tensor:
    return functional.embedding(packed, states.transpose(1, 2).reshape(-1, attention.inner_dim))


def _attend(attention: nn.Module, q: Tensor, k: Tensor, v: Tensor, bias: Tensor, packed: Tensor) -> Tensor:
    settings = {"num_heads_i": attention.n_heads, "scale_f": 1.0}
    attended = Fused.apply("MultiHeadAttention", settings, q, k, v, None, None, bias)
    return functional.embedding(packed, attended.reshape(-1, attention.inner_dim))


class SourceEncoder(nn.Module):
    """Sentences end to end in; their states, each decoder layer's keys and values, and their mask, out.

    Padding exists only inside attention, so the large products see real pieces alone.
    """

    def __init__(self, t5: nn.Module) -> None:
        super().__init__()
        self.encoder = t5.encoder
        self.across = nn.ModuleList(block.layer[1].EncDecAttention for block in t5.decoder.block)
        bias = t5.encoder.block[0].layer[0].SelfAttention.compute_bias(_LONGEST, _LONGEST)[0]
        self.by_distance = nn.Parameter(torch.cat([bias[:, 1:, 0].flip(1), bias[:, 0]], dim=1).T.clone())

    def forward(self, embedded: Tensor, real: Tensor, shelves: Tensor, shelved: Tensor) -> tuple[Tensor, ...]:
        """Short sentences share a row of attention: `shelves` has each place's sentence, and `shelved`
        each piece's place.
        """
        spread, _ = _packing(real)
        pieces = torch.arange(shelved.shape[0])
        filling = torch.zeros_like(shelves).reshape(-1).scatter(0, shelved, pieces).reshape(shelves.shape)
        apart = (shelves[:, None, :, None] != shelves[:, None, None]).float() * MASKED
        places = torch.arange(shelves.shape[1])
        bias = functional.embedding(places - places[:, None] + _LONGEST - 1, self.by_distance)
        bias = bias.permute(2, 0, 1) + apart
        hidden = embedded
        for block in self.encoder.block:
            own, normed = block.layer[0].SelfAttention, block.layer[0].layer_norm(hidden)
            q, k, v = (functional.embedding(filling, linear(normed)) for linear in (own.q, own.k, own.v))
            hidden = block.layer[1](hidden + own.o(_attend(own, q, k, v, bias, shelved)))
        hidden = self.encoder.final_layer_norm(hidden)
        memory = [_padded(linear(hidden), spread, a) for a in self.across for linear in (a.k, a.v)]
        return hidden, *memory, (1 - real.float())[:, None, None] * MASKED


class DecoderPass(nn.Module):
    """Several new pieces of each sentence in, end to end, after the `done` pieces that the cache holds.

    Out: the likeliest next piece and its chance at each `asked` place, and the new keys and values.
    Besides its usual outputs, a place may choose the `rare` pieces that are not `barred` to it.
    """

    def __init__(self, t5: nn.Module, outputs: list[int], scale: float) -> None:
        super().__init__()
        self.decoder, self.scale = t5.decoder, scale
        self.outputs = nn.Linear(t5.config.d_model, len(outputs), bias=False)
        self.outputs.weight = nn.Parameter(t5.lm_head.weight[outputs].clone())
        bias = t5.decoder.block[0].layer[0].SelfAttention.compute_bias(_LONGEST, _LONGEST)[0, :, :, 0]
        # The first row serves every key that may not be seen.
        self.by_distance = nn.Parameter(functional.pad(bias, (1, 0), value=MASKED).T.clone())

    def forward(
        self,
        embedded: Tensor,
        real: Tensor,
        done: Tensor,
        asked: Tensor,
        rare: Tensor,
        barred: Tensor,
        memory: list[Tensor],
        mask: Tensor,
        past: list[Tensor],
    ) -> tuple[Tensor, ...]:
        spread, packed = _packing(real)
        places, slots = torch.arange(real.shape[1]), torch.arange(past[0].shape[2])
        done = done[:, None, None]
        to_past = (done + places[:, None] - slots + 1) * (slots < done).long()
        to_new = (places[:, None] - places + 1).clamp(min=0)[None]
        past_bias, new_bias = (
            functional.embedding(distances, self.by_distance).permute(0, 3, 1, 2)
            for distances in (to_past, to_new)
        )
        source_bias = mask.expand(-1, -1, real.shape[1], -1)
        hidden, present = embedded, []
        for index, block in enumerate(self.decoder.block):
            own, normed = block.layer[0].SelfAttention, block.layer[0].layer_norm(hidden)
            present += [own.k(normed), own.v(normed)]
            q, k, v = (_padded(states, spread, own) for states in (own.q(normed), *present[-2:]))
            # The cache and the new pieces are weighed together, and never copied together.
            scores = [q @ past[2 * index].transpose(2, 3) + past_bias, q @ k.transpose(2, 3) + new_bias]
            weights = torch.cat(scores, dim=3).softmax(-1)
            attended = (
                weights[..., : slots.shape[0]] @ past[2 * index + 1] + weights[..., slots.shape[0] :] @ v
            )
            hidden = hidden + own.o(_packed(attended, packed, own))
            across = block.layer[1].EncDecAttention
            q = functional.embedding(spread, across.q(block.layer[1].layer_norm(hidden)))
            attended = _attend(across, q, memory[2 * index], memory[2 * index + 1], source_bias, packed)
            hidden = block.layer[2](hidden + across.o(attended))
        hidden = self.decoder.final_layer_norm(functional.embedding(asked, hidden)) * self.scale
        chances = torch.cat([self.outputs(hidden), hidden @ rare.T + barred.float() * MASKED], dim=1).softmax(
            -1
        )
        chance, best = chances.topk(1)
        return best[:, 0], chance[:, 0], *present
