"""ModernBERT's layers over windows laid end to end: no padding, and banded local attention."""

import json
from collections.abc import Callable

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoConfig, AutoTokenizer, ModernBertModel

from export import recipe

MASKED = -1e4
GLOBAL = "full_attention"


def load_tokenizer(base: str) -> tuple[Tokenizer, int, int]:
    """The tokenizer without its added tokens, and the ids of [CLS] and [SEP]."""
    stock = AutoTokenizer.from_pretrained(base)
    spec = json.loads(stock.backend_tokenizer.to_str())
    spec |= {"added_tokens": [], "post_processor": None, "padding": None, "truncation": None}
    return Tokenizer.from_str(json.dumps(spec)), stock.cls_token_id, stock.sep_token_id


class Encoder(nn.Module):
    """The first layers of a stock ModernBERT. Its embedding table stays frozen."""

    def __init__(self, spec: recipe.Encoder) -> None:
        super().__init__()
        config = AutoConfig.from_pretrained(spec.base)
        config.num_hidden_layers, config.layer_types = spec.layers, config.layer_types[: spec.layers]
        self.bert = ModernBertModel.from_pretrained(spec.base, config=config)
        self.table = self.bert.embeddings.tok_embeddings.requires_grad_(False)
        self.width: int = config.hidden_size
        self.heads: int = config.num_attention_heads
        self.reach: int = config.local_attention // 2
        self.is_global = [kind == GLOBAL for kind in config.layer_types]
        self.thetas = {kind == GLOBAL: rope["rope_theta"] for kind, rope in config.rope_parameters.items()}
        self.project: Callable[..., tuple[Tensor, ...]] = _project
        self.mix: Callable[..., Tensor] = _mix

    def use_compiler(self) -> None:
        """Fuses the work between matrix products. Needs a C++ compiler."""
        self.project = torch.compile(_project, dynamic=True)
        self.mix = torch.compile(_mix, dynamic=True)

    def freeze(self, layers: int) -> None:
        if layers:
            self.bert.embeddings.requires_grad_(False)
            self.bert.layers[:layers].requires_grad_(False)

    def forward(self, embedded: Tensor, lengths: list[int]) -> Tensor:
        return self.bert.final_norm(self.through(self.bert.embeddings.norm(embedded), lengths, slice(None)))

    def through(self, hidden: Tensor, lengths: list[int], layers: slice) -> Tensor:
        device = hidden.device
        positions = torch.cat([torch.arange(length, device=device) for length in lengths])
        angles = {kind: self.angles(positions, kind) for kind in self.thetas}
        turns = {kind: (angle.cos(), angle.sin()) for kind, angle in angles.items()}
        bias = band_bias(torch.cumsum(positions == 0, 0), self.reach)
        for index, layer in list(enumerate(self.bert.layers))[layers]:
            is_global = self.is_global[index]
            qkv = self.project(layer, hidden, *turns[is_global], self.heads)
            if is_global:
                runs = zip(*(part.split(lengths, dim=1) for part in qkv), strict=True)
                attended = torch.cat([_attend(*run) for run in runs], dim=1)
            else:
                attended = _attend_locally(*qkv, bias=bias, reach=self.reach)
            hidden = self.mix(layer, hidden, attended)
        return hidden

    def angles(self, positions: Tensor, is_global: bool) -> Tensor:
        size = self.width // self.heads
        steps = torch.arange(0, size, 2, device=positions.device) / size
        return positions[:, None] * self.thetas[is_global] ** -steps


def band_bias(window_of: Tensor, reach: int) -> Tensor:
    """For each block of `reach` queries, which keys of it and its two neighbours they may see."""
    owners = functional.pad(window_of, (reach, reach + -len(window_of) % reach))
    queries = owners[reach:-reach].view(-1, reach, 1)
    keys = owners.unfold(0, 3 * reach, reach)[:, None]
    offsets = torch.arange(3 * reach, device=owners.device)
    near = (offsets - offsets[reach:-reach, None]).abs() <= reach
    return torch.where(near & (queries == keys), 0.0, MASKED)


def _project(layer: nn.Module, hidden: Tensor, cos: Tensor, sin: Tensor, heads: int) -> tuple[Tensor, ...]:
    """Scaled queries, keys and values, each [heads, tokens, size]."""
    qkv = layer.attn.Wqkv(layer.attn_norm(hidden))
    q, k, v = qkv.unflatten(-1, (3, heads, -1)).permute(1, 2, 0, 3)

    def rotate(part: Tensor) -> Tensor:
        low, high = part.chunk(2, dim=-1)
        return torch.cat([low * cos - high * sin, high * cos + low * sin], dim=-1)

    parts = (rotate(q) * q.shape[-1] ** -0.5, rotate(k), v)
    return tuple(part.to(qkv.dtype).contiguous() for part in parts)


def _mix(layer: nn.Module, hidden: Tensor, attended: Tensor) -> Tensor:
    hidden = hidden + layer.attn.Wo(attended.transpose(0, 1).flatten(1))
    return hidden + layer.mlp(layer.mlp_norm(hidden))


def _attend(q: Tensor, k: Tensor, v: Tensor, bias: Tensor | None = None) -> Tensor:
    # On a CPU, plain products train nearly three times as fast as torch's fused attention.
    scores = q @ k.mT
    return (scores if bias is None else scores + bias.to(scores.dtype)).softmax(-1) @ v


def _attend_locally(q: Tensor, k: Tensor, v: Tensor, *, bias: Tensor, reach: int) -> Tensor:
    length = q.shape[1]
    spare = -length % reach

    def neighbourhoods(part: Tensor) -> Tensor:
        blocks = functional.pad(part, (0, 0, reach, reach + spare)).unflatten(1, (-1, reach))
        return torch.cat([blocks[:, :-2], blocks[:, 1:-1], blocks[:, 2:]], dim=2)

    queries = functional.pad(q, (0, 0, 0, spare)).unflatten(1, (-1, reach))
    return _attend(queries, neighbourhoods(k), neighbourhoods(v), bias).flatten(1, 2)[:, :length]
