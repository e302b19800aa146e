"""T5 with greedy search: sentences in, corrected sentences out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np
from tokenizers import Tokenizer

from aes_offline.annotate.batches import by_length, close_ranks, real_places, shelve
from aes_offline.annotate.drafts import MOST_DRAFTED, Search, longest_output
from aes_offline.annotate.tokens import Floats
from aes_offline.runtime.pack import Embeddings
from aes_offline.runtime.session import Runtime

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
        self.batch = runtime.batching.sentences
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
        return self.many([sentences])[0]

    def many(self, essays: Sequence[Sequence[str]]) -> list[Corrections]:
        """The sentences of all the essays share batches, and none can see another."""
        sources = [self.pieces(sentence) for essay in essays for sentence in essay]
        lengths = {i: len(source) for i, source in enumerate(sources) if len(source) <= MOST_PIECES}
        rewrites: list[Rewrite | None] = [None] * len(sources)
        # For each sentence: the sums of its states and of its doubts, and the count of its pieces.
        sums = np.zeros((len(sources), self._embeddings.rows.shape[1] + 2), dtype=np.float32)
        for batch in by_length(lengths, self.batch):
            states, *memory = self.encode([sources[i] for i in batch])
            [doubts] = self._doubter({"states": states})
            terms = np.column_stack([states[:, : sums.shape[1] - 2], doubts, np.ones_like(doubts)])
            sums[batch] = np.add.reduceat(terms, np.cumsum([0, *(lengths[i] for i in batch[:-1])]))
            found = self._search([sources[i] for i in batch], doubts, memory)
            for i, rewrite in zip(batch, found, strict=True):
                rewrites[i] = rewrite
        return [
            Corrections(rewrites[a:b], sums[a:b, :-1].sum(axis=0) / max(1, sums[a:b, -1].sum()))
            for a, b in pairwise(accumulate(map(len, essays), initial=0))
        ]

    def encode(self, sources: Sequence[list[int]]) -> list[Floats]:
        """Each piece's state beside the one before it, then what the decoder reads of the sources."""
        lengths = np.array([len(source) for source in sources])
        feed = {"embedded": self._embeddings(np.concatenate(sources)), "real": real_places(lengths)}
        states, *memory = self._encoder(feed | shelve(lengths.tolist()))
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
        # The model may always copy its own sentence, even pieces too rare to be among its outputs.
        rare = np.array(sorted({id_ for source in sources for id_ in source} - self._known), dtype=np.int64)
        choices, rare_vectors = np.concatenate([self._outputs, rare]), self._embeddings(rare)
        barred = np.array(
            [[id_ not in own for id_ in rare.tolist()] for own in map(set, sources)], dtype=bool
        )
        count, heads, longest, size = memory[1].shape
        cache = np.zeros(
            (len(memory), count, heads, longest_output(longest) + MOST_DRAFTED, size), np.float32
        )
        rows = list(range(count))
        while rows := close_ranks(rows, lambda row: searches[row].goes_on(), encoded):
            fed, asked = zip(*(searches[row].propose() for row in rows), strict=True)
            lengths, done = np.array([*map(len, fed)]), np.array([len(searches[r].chances) for r in rows])
            firsts, real = (np.cumsum(lengths) - lengths).tolist(), real_places(lengths)
            best, chances, *new = self._decoder(
                {
                    "embedded": self._embeddings(np.concatenate(fed)),
                    "real": real,
                    "done": done,
                    "asked": np.array(
                        [f + i for f, own in zip(firsts, asked, strict=True) for i in own], int
                    ),
                    "barred": barred[np.repeat(rows, [*map(len, asked)])],
                    "rare": rare_vectors,
                    "mask": mask[: len(rows)],
                    **{f"memory.{i}": part[: len(rows)] for i, part in enumerate(memory)},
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
