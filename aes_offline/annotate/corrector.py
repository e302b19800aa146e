"""T5 with greedy search: sentences in, corrected sentences out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from aes_offline.annotate.drafts import MOST_DRAFTED, Search, longest_output
from aes_offline.annotate.tokens import Floats
from aes_offline.runtime.pack import Embeddings
from aes_offline.runtime.session import Runtime

BATCH = 32
MOST_PIECES = 200


@dataclass(frozen=True)
class Rewrite:
    text: str
    chances: Floats
    """For each character, and then for stopping: the model's chance for the piece that wrote it."""


@dataclass(frozen=True)
class Corrections:
    rewrites: list[Rewrite | None]
    """None where a sentence has too many pieces to be language, or the model never ends it."""
    state: Floats
    """The mean of the encoder's states, and then of its doubts."""


class Corrector:
    def __init__(self, runtime: Runtime) -> None:
        pack = runtime.pack
        self._tokenizer = Tokenizer.from_file(str(pack.folder / "corrector" / "tokenizer.json"))
        self._embeddings = Embeddings(pack, "corrector/embeddings")
        self._outputs = pack.array("corrector/outputs.npy")
        self._known = frozenset(self._outputs.tolist())
        self._encoder, self._decoder = runtime.open("corrector/encoder"), runtime.open("corrector/decoder")
        self._doubter = runtime.open("corrector/doubter")
        self.least_doubt: float = pack.settings("corrector/margin.json")["least_doubt"]
        pieces = self._tokenizer.get_vocab()
        self._continues_word = frozenset(id_ for piece, id_ in pieces.items() if piece[0].isalpha())
        self._punctuation = frozenset(pieces[mark] for mark in ",.?!;:")
        self.knows = lru_cache(maxsize=4096)(self._knows)

    def _knows(self, character: str) -> bool:
        """Whether a character comes back from the tokenizer as it went in."""
        probe = f"a{character}a"
        return self._tokenizer.decode(self._tokenizer.encode(probe).ids) == probe

    def pieces(self, sentence: str) -> list[int]:
        return self._tokenizer.encode(sentence).ids

    def __call__(self, sentences: Sequence[str]) -> Corrections:
        sources = list(map(self.pieces, sentences))
        order = sorted((len(ids), i) for i, ids in enumerate(sources) if len(ids) <= MOST_PIECES)
        rewrites: list[Rewrite | None] = [None] * len(sources)
        state = np.zeros(self._embeddings.rows.shape[1] + 1, dtype=np.float32)
        for start in range(0, len(order), BATCH):
            batch = [i for _, i in order[start : start + BATCH]]
            states, *memory = self.encode([sources[i] for i in batch])
            [doubts] = self._doubter({"states": states})
            state += np.append(states[:, : len(state) - 1].sum(axis=0), doubts.sum())
            for i, rewrite in zip(
                batch, self._search([sources[i] for i in batch], doubts, memory), strict=True
            ):
                rewrites[i] = rewrite
        state /= max(1, sum(length for length, _ in order))
        return Corrections(rewrites, state)

    def encode(self, sources: Sequence[list[int]]) -> list[Floats]:
        """Each piece's state beside the one before it, then what the decoder reads of the sources."""
        lengths = np.array([len(source) for source in sources])
        feed = {"embedded": self._embeddings(np.concatenate(sources)), "real": _real(lengths)}
        states, *memory = self._encoder(feed)
        before = np.arange(len(states)) - 1
        before[np.cumsum(lengths) - lengths] += lengths
        return [np.concatenate([states, states[before]], axis=1), *memory]

    def _search(
        self, sources: list[list[int]], doubts: Floats, encoded: list[Floats]
    ) -> list[Rewrite | None]:
        *memory, mask = encoded
        searches = [
            Search(source, own.tolist(), self._continues_word, self._punctuation, self.least_doubt)
            for source, own in zip(sources, np.split(doubts, np.cumsum([*map(len, sources)])), strict=False)
        ]
        # The model may always copy its source, even pieces too rare to be among its outputs.
        rare = np.array(sorted({id_ for source in sources for id_ in source} - self._known), dtype=np.int64)
        choices, rare_vectors = np.concatenate([self._outputs, rare]), self._embeddings(rare)
        count, heads, longest, size = memory[1].shape
        cache = np.zeros(
            (len(memory), count, heads, longest_output(longest) + MOST_DRAFTED, size), np.float32
        )
        rows: list[int] = []
        while going := [row for row, search in enumerate(searches) if search.goes_on()]:
            if going != rows:
                rows, width = going, max(len(sources[row]) for row in going)
                seen = {"rare": rare_vectors, "mask": mask[rows, ..., :width]} | {
                    f"memory.{i}": part[rows, :, :width] if i % 2 else part[rows, ..., :width]
                    for i, part in enumerate(memory)
                }
            fed, asked = zip(*(searches[row].propose() for row in rows), strict=True)
            lengths, done = np.array([*map(len, fed)]), np.array([len(searches[r].chances) for r in rows])
            firsts, real = (np.cumsum(lengths) - lengths).tolist(), _real(lengths)
            best, chances, *new = self._decoder(
                {
                    "embedded": self._embeddings(np.concatenate(fed)),
                    "real": real,
                    "done": done,
                    "asked": np.array(
                        [f + i for f, own in zip(firsts, asked, strict=True) for i in own], int
                    ),
                    **seen,
                    # Graphs cannot all take an empty cache, so it has at least one slot.
                    **{f"past.{i}": part[rows, :, : max(1, done.max())] for i, part in enumerate(cache)},
                }
            )
            owners, offsets = np.nonzero(real)
            for part, states in zip(cache, new, strict=True):
                part[np.take(rows, owners), :, done[owners] + offsets] = states.reshape(-1, heads, size)
            answers = iter(zip(choices[best].tolist(), chances.tolist(), strict=True))
            for row, own in zip(rows, asked, strict=True):
                searches[row].take(dict(zip(own, answers, strict=False)))
        return [self._rewrite(search) if search.ended else None for search in searches]

    def _rewrite(self, search: Search) -> Rewrite:
        pieces = [self._tokenizer.id_to_token(id_) for id_ in search.written[1:-1]]
        text = "".join(pieces).replace("\u2581", " ")
        spread = np.repeat(np.array(search.chances, dtype=np.float32), [*map(len, pieces), 1])
        return Rewrite(text.lstrip(), spread[len(text) - len(text.lstrip()) :])


def _real(lengths: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Which places of a padded batch hold a piece."""
    return np.arange(lengths.max()) < lengths[:, None]
