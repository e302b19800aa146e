"""Trains the corrector: T5, a sentence at a time, with no task prefix."""

import random
from collections import Counter
from typing import Any

import torch
from accelerate.utils import set_seed
from errant.en.classifier import spell
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoTokenizer, T5ForConditionalGeneration

from aes_offline.layout import plain
from export import recipe
from export.run import Run
from export.train.loop import batches_of, fit
from export.train.noise import Noise

COMMON_PIECES = 2500
SAMPLED_PIECES = 2500
SORTED_BATCHES = 50

Example = tuple[list[int], list[int]]


class Corrector(nn.Module):
    """T5 with some of its decoder's layers, frozen embeddings, and the pieces that it may write."""

    def __init__(self, spec: recipe.Corrector) -> None:
        super().__init__()
        self.t5 = T5ForConditionalGeneration.from_pretrained(spec.base, dropout_rate=0.0)
        self.t5.shared.requires_grad_(False)
        self.t5.lm_head.requires_grad_(False)
        config, decoder = self.t5.config, self.t5.decoder
        self.scale: float = config.d_model**-0.5 if config.scale_decoder_outputs else 1.0
        if spec.decoder_layers:
            # Only the first block owns the position bias, which every later one borrows.
            bias = decoder.block[0].layer[0].SelfAttention.relative_attention_bias
            decoder.block = nn.ModuleList(decoder.block[i] for i in spec.decoder_layers)
            first = decoder.block[0].layer[0].SelfAttention
            first.relative_attention_bias, first.has_relative_attention_bias = bias, True
            config.num_decoder_layers = decoder.config.num_layers = len(decoder.block)
            for index, block in enumerate(decoder.block):
                block.layer[0].SelfAttention.layer_idx = block.layer[1].EncDecAttention.layer_idx = index

    def forward(self, source: Tensor, target: Tensor, pieces: Tensor, boost: Tensor) -> dict[str, Tensor]:
        """A softmax over `pieces` alone; `boost` makes up for the share that was not sampled."""
        mask, real = source != 0, target != 0
        memory = self.t5.encoder(source, mask).last_hidden_state
        states = self.t5.decoder(
            functional.pad(target, (1, -1)),
            encoder_hidden_states=memory,
            encoder_attention_mask=mask,
            use_cache=False,
        ).last_hidden_state
        logits = functional.linear(states[real] * self.scale, self.t5.lm_head.weight[pieces]).float()
        loss = functional.cross_entropy(logits + boost, torch.searchsorted(pieces, target[real]))
        return {"loss": loss}


def english_words(tokenizer: Any) -> dict[str, int]:
    """The pieces that are whole English words; T5 also knows German, French and Romanian."""
    pieces = sorted(tokenizer.get_vocab().items())
    return {p[1:]: id_ for p, id_ in pieces if p[0] == "\u2581" and p.islower() and p[1:] in spell}


def output_pieces(run: Run, tokenizer: Any) -> list[int]:
    """What the corrector may write besides its source's own pieces, commonest first."""
    targets = tokenizer([plain(pair.target) for pair in run.pairs("train")]).input_ids
    counts = Counter(piece for target in targets for piece in target)
    counts.update(english_words(tokenizer).values())
    return [piece for piece, _ in counts.most_common() if piece != tokenizer.unk_token_id]


def train(run: Run) -> None:
    spec, seed = run.recipe.corrector, run.recipe.seed
    set_seed(seed)
    tokenizer = AutoTokenizer.from_pretrained(spec.base)
    known = torch.tensor(output_pieces(run, tokenizer))
    common, rare = known[:COMMON_PIECES], known[COMMON_PIECES:]

    def collate(batch: list[Example]) -> dict[str, Tensor]:
        source, target = (
            pad_sequence(list(map(torch.tensor, side)), True) for side in zip(*batch, strict=True)
        )
        sure = torch.cat([common, source.flatten(), target.flatten()])
        pieces = torch.cat([sure, rare[torch.randperm(len(rare))[:SAMPLED_PIECES]]]).unique()
        boost = ~torch.isin(pieces, sure) * torch.tensor(max(1, len(rare) / SAMPLED_PIECES)).log()
        return {"source": source, "target": target, "pieces": pieces, "boost": boost}

    fit(Corrector(spec), _batches(run, tokenizer), collate, spec, run.weights("corrector"))


def _batches(run: Run, tokenizer: Any) -> list[list[Example]]:
    """Every step's sentences, of like length so that little is spent on padding."""
    spec, pairs, rng = run.recipe.corrector, run.pairs("train"), random.Random(run.recipe.seed)
    noise = Noise(pairs, [word for word in english_words(tokenizer) if len(word) > 4])
    order = [index for batch in batches_of(len(pairs), spec, run.recipe.seed) for index in batch]
    batches = []
    for start in range(0, len(order), SORTED_BATCHES * spec.batch):
        share = spec.noise if start >= len(pairs) else 0
        texts = [
            noise(i, rng) if rng.random() < share else (pairs[i].source, pairs[i].target)
            for i in order[start : start + SORTED_BATCHES * spec.batch]
        ]
        sources, targets = (tokenizer(list(map(plain, side))).input_ids for side in zip(*texts, strict=True))
        examples = sorted(zip(sources, targets, strict=True), key=lambda pair: len(pair[0]) + len(pair[1]))
        chunk = [examples[i : i + spec.batch] for i in range(0, len(examples), spec.batch)]
        batches += rng.sample(chunk, len(chunk))
    return batches
