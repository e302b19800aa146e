"""ModernBERT's encoder for one window, in ONNX Runtime's fused operators. For export only."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from export.networks.encoder import MASKED, Encoder


class Fused(torch.autograd.Function):
    """An ONNX Runtime operator whose result has its first input's shape; tracing needs no more."""

    @staticmethod
    def forward(ctx: Any, name: str, attributes: dict[str, int], *inputs: Tensor) -> Tensor:
        return inputs[0].clone()

    @staticmethod
    def symbolic(graph: Any, name: str, attributes: dict[str, int], *inputs: Any) -> Any:
        absent = graph.op("prim::Constant").setType(torch.OptionalType.ofTensor())
        inputs = tuple(absent if value is None else value for value in inputs)
        return graph.op(f"com.microsoft::{name}", *inputs, **attributes).setType(inputs[0].type())


def split_linear(linear: nn.Linear, parts: int) -> nn.ModuleList:
    """A product for each part of the output, which spares copying the parts apart."""
    modules = nn.ModuleList()
    for index, weight in enumerate(linear.weight.chunk(parts)):
        modules.append(nn.Linear(linear.in_features, len(weight), bias=linear.bias is not None))
        modules[-1].weight = nn.Parameter(weight.clone())
        if linear.bias is not None:
            modules[-1].bias = nn.Parameter(linear.bias.chunk(parts)[index].clone())
    return modules


class FusedEncoder(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.qkv = nn.ModuleList(split_linear(layer.attn.Wqkv, 3) for layer in encoder.bert.layers)
        self.gated = nn.ModuleList(split_linear(layer.mlp.Wi, 2) for layer in encoder.bert.layers)

    def forward(self, embedded: Tensor) -> Tensor:
        encoder, length = self.encoder, embedded.shape[0]
        heads, reach = {"num_heads_i": encoder.heads}, encoder.reach
        positions = torch.arange(length)
        angles = {kind: encoder.angles(positions.float(), kind) for kind in encoder.thetas}
        turns = {kind: (positions[None], angle.cos(), angle.sin()) for kind, angle in angles.items()}
        # A local layer treats each block of queries, with its two neighbours' keys, as a batch row.
        blocks = torch.arange(0, length, reach)[:, None]
        own, around = torch.arange(reach), torch.arange(-reach, 2 * reach)
        queries, keys = (
            (blocks + own).clamp(max=length - 1),
            (blocks + around).clamp(min=0).clamp(max=length - 1),
        )
        seen = (keys == blocks + around)[:, None, None] & ((around - own[:, None]).abs() <= reach)
        band = (1 - seen.float()) * MASKED

        hidden = encoder.bert.embeddings.norm(embedded)
        for index, layer in enumerate(encoder.bert.layers):
            is_global = index % encoder.global_every == 0
            normed = layer.attn_norm(hidden)
            q, k, v = (linear(normed)[None] for linear in self.qkv[index])
            q, k = (Fused.apply("RotaryEmbedding", {}, part, *turns[is_global]) for part in (q, k))
            if is_global:
                attended = Fused.apply("MultiHeadAttention", heads, q, k, v).squeeze(0)
            else:
                q, k, v = (
                    functional.embedding(rows, x.squeeze(0))
                    for x, rows in ((q, queries), (k, keys), (v, keys))
                )
                attended = Fused.apply("MultiHeadAttention", heads, q, k, v, None, None, band)
                attended = attended.reshape(-1, encoder.width)[:length]
            hidden = hidden + layer.attn.Wo(attended)
            normed = layer.mlp_norm(hidden)
            value, gate = (linear(normed) for linear in self.gated[index])
            hidden = hidden + layer.mlp.Wo(Fused.apply("Gelu", {}, value) * gate)
        return encoder.bert.final_norm(hidden)
