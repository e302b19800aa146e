"""T5 with greedy search: sentences in, corrected sentences out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from tokenizers import Tokenizer

from aes_offline.annotate.tokens import Floats
from aes_offline.runtime.pack import Embeddings
from aes_offline.runtime.session import Runtime

PAD, END = 0, 1
BATCH = 32
MOST_PIECES = 200


@dataclass(frozen=True)
class Rewrite:
    text: str
    chances: Floats
    """For each character, and then for stopping: the model's chance for the piece that wrote it."""


class Corrector:
    def __init__(self, runtime: Runtime) -> None:
        pack = runtime.pack
        self._tokenizer = Tokenizer.from_file(str(pack.folder / "corrector" / "tokenizer.json"))
        self._embeddings = Embeddings(pack, "corrector/embeddings")
        self._outputs = pack.array("corrector/outputs.npy")
        self._encoder, self._decoder = runtime.open("corrector/encoder"), runtime.open("corrector/decoder")
        self.knows = lru_cache(maxsize=4096)(self._knows)

    def _knows(self, character: str) -> bool:
        """Whether a character comes back from the tokenizer as it went in."""
        probe = f"a{character}a"
        return self._tokenizer.decode(self._tokenizer.encode(probe).ids) == probe

    def __call__(self, sentences: Sequence[str]) -> list[Rewrite | None]:
        """None where a sentence has too many pieces to be language, or the model never ends it."""
        sources = [self._tokenizer.encode(sentence).ids for sentence in sentences]
        order = sorted((len(ids), i) for i, ids in enumerate(sources) if len(ids) <= MOST_PIECES)
        rewrites: list[Rewrite | None] = [None] * len(sources)
        for start in range(0, len(order), BATCH):
            batch = [i for _, i in order[start : start + BATCH]]
            for i, rewrite in zip(batch, self._search([sources[i] for i in batch]), strict=True):
                rewrites[i] = rewrite
        return rewrites

    def _search(self, sources: list[list[int]]) -> list[Rewrite | None]:
        """`sources` come shortest first, so rows finish from the top and leave without a copy."""
        lengths = np.array([len(source) for source in sources])
        ids = np.concatenate(sources)
        real = np.arange(lengths[-1]) < lengths[:, None]
        *memory, mask = self._encoder({"embedded": self._embeddings(ids), "real": real})
        # The model may always copy its source, even pieces too rare to be among its outputs.
        rare = np.setdiff1d(ids, self._outputs)
        choices, rare_vectors = np.concatenate([self._outputs, rare]), self._embeddings(rare)

        limits = lengths + lengths // 3 + 8
        pieces = np.full((len(sources), limits[-1] + 1), PAD)
        chances = np.ones(pieces.shape, dtype=np.float32)
        ended = np.zeros(len(sources), dtype=bool)
        heads, size = memory[1].shape[1], memory[1].shape[3]
        # Graphs cannot all take an empty cache, so it starts with one slot that is never attended to.
        past = [np.zeros((len(sources), heads, 1, size), dtype=np.float32)] * len(memory)
        top = 0
        for step in range(1, limits[-1] + 1):
            best, chances[top:, step], *past = self._decoder(
                {
                    "embedded": self._embeddings(pieces[top:, step - 1]),
                    "rare": rare_vectors,
                    "mask": mask[top:],
                }
                | {f"memory.{i}": part[top:] for i, part in enumerate(memory)}
                | {f"past.{i}": part for i, part in enumerate(past)}
            )
            pieces[top:, step] = choices[best]
            ended |= (pieces[:, step] == END) & (step <= limits)
            going = np.flatnonzero(~ended & (step < limits))
            if not len(going):
                break
            past, top = [part[going[0] - top :] for part in past], int(going[0])
        return [
            self._rewrite(pieces[i, 1:].tolist(), chances[i, 1:]) if ended[i] else None
            for i in range(len(ended))
        ]

    def _rewrite(self, ids: list[int], chances: Floats) -> Rewrite:
        pieces = [self._tokenizer.id_to_token(id_) for id_ in ids[: ids.index(END)]]
        text = "".join(pieces).replace("\u2581", " ")
        spread = np.repeat(chances[: len(pieces) + 1], [*map(len, pieces), 1])
        return Rewrite(text.lstrip(), spread[len(text) - len(text.lstrip()) :])
