"""ModernBERT's encoder for a batch of windows, in ONNX Runtime's fused operators. For export only."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from export.networks.encoder import MASKED, Encoder


class Fused(torch.autograd.Function):
    """An ONNX Runtime operator whose result has its first input's shape; tracing needs no more."""

    @staticmethod
    def forward(ctx: Any, name: str, attributes: dict[str, float], *inputs: Tensor) -> Tensor:
        return inputs[0].clone()

    @staticmethod
    def symbolic(graph: Any, name: str, attributes: dict[str, float], *inputs: Any) -> Any:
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

    def forward(self, embedded: Tensor, real: Tensor) -> Tensor:
        """Windows padded to one length and laid end to end; `real` says which places hold a token."""
        encoder, (count, length) = self.encoder, real.shape
        heads, reach, width = {"num_heads_i": encoder.heads}, encoder.reach, encoder.width
        lengths, firsts = real.long().sum(1), torch.arange(count)[:, None, None] * length
        angles = {kind: encoder.angles(torch.arange(length).float(), kind) for kind in encoder.thetas}
        turns = {kind: (torch.tensor([0]), angle.cos(), angle.sin()) for kind, angle in angles.items()}
        # A local layer treats each block of queries, with its two neighbours' keys, as a batch row.
        blocks = torch.arange(0, length, reach)[:, None]
        own, around = torch.arange(reach), torch.arange(-reach, 2 * reach)
        queries, keys = (
            (firsts + (blocks + places).clamp(min=0).clamp(max=length - 1)).reshape(-1, len(places))
            for places in (own, around)
        )
        # Gathered head by head, which spares attention a transposition.
        keys = keys[:, None] * encoder.heads + torch.arange(encoder.heads)[:, None]
        exists = (blocks + around >= 0) & (blocks + around < lengths[:, None, None])
        seen = exists.reshape(-1, 1, 1, len(around)) & ((around - own[:, None]).abs() <= reach)
        band = (1 - seen.float()) * MASKED

        hidden = encoder.bert.embeddings.norm(embedded)
        for index, layer in enumerate(encoder.bert.layers):
            is_global = encoder.is_global[index]
            normed = layer.attn_norm(hidden)
            q, k, v = (linear(normed).reshape(count, -1, width) for linear in self.qkv[index])
            q, k = (Fused.apply("RotaryEmbedding", {}, part, *turns[is_global]) for part in (q, k))
            if is_global:
                attended = Fused.apply("MultiHeadAttention", heads, q, k, v, None, lengths.int())
            else:
                q = functional.embedding(queries, q.reshape(-1, width))
                k, v = (functional.embedding(keys, x.reshape(-1, width // encoder.heads)) for x in (k, v))
                attended = Fused.apply("MultiHeadAttention", heads, q, k, v, None, None, band)
                attended = attended.reshape(count, -1, width)[:, :length]
            hidden = hidden + layer.attn.Wo(attended.reshape(-1, width))
            normed = layer.mlp_norm(hidden)
            value, gate = (linear(normed) for linear in self.gated[index])
            hidden = hidden + layer.mlp.Wo(Fused.apply("Gelu", {}, value) * gate)
        return encoder.bert.final_norm(hidden)
