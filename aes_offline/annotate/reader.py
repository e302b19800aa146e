"""What the tagger and the scorer share: one tokenizer, one embedding table, one way to window."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from aes_offline.annotate.batches import by_length, real_places
from aes_offline.annotate.tokens import Floats, Indices, Tokens, tokenize, windows
from aes_offline.layout import Layout
from aes_offline.runtime.pack import Embeddings
from aes_offline.runtime.session import Graph, Runtime


@dataclass(frozen=True)
class Reading:
    """An essay's words and tokens."""

    layout: Layout
    tokens: Tokens
    word_tokens: Indices


class Reader:
    def __init__(self, runtime: Runtime) -> None:
        pack, self._batch = runtime.pack, runtime.batching.windows
        self._tokenizer = Tokenizer.from_file(str(pack.folder / "shared" / "tokenizer.json"))
        self._embeddings = Embeddings(pack, "shared/embeddings")
        self._windowing = pack.settings("shared/windows.json")

    def read(self, layout: Layout) -> Reading:
        return Reading(layout, *tokenize(layout, self._tokenizer))

    def encode(
        self, encoder: Graph, essays: Sequence[Tokens], tags: Floats | None = None
    ) -> list[tuple[Floats, Indices]]:
        """For each essay: the states of all its windows, end to end, and the row of each token among them.

        A negative id is a tag of the markup, and indexes `tags` from the end.
        """
        cuts = [windows(tokens, **self._windowing) for tokens in essays]
        runs = [run for cut in cuts for run in np.split(cut.ids, np.cumsum(cut.lengths)[:-1])]
        states: dict[int, Floats] = {}
        for batch in by_length(dict(enumerate(map(len, runs))), self._batch):
            real = real_places([len(runs[i]) for i in batch])
            ids = np.zeros(real.size, dtype=np.int64)
            ids[real.ravel()] = np.concatenate([runs[i] for i in batch])
            embedded = self._embeddings(ids)
            if tags is not None:
                embedded[ids < 0] = tags[ids[ids < 0]]
            [hidden] = encoder({"embedded": embedded, "real": real})
            states |= {
                i: own[: len(runs[i])] for i, own in zip(batch, np.split(hidden, len(batch)), strict=True)
            }
        in_order = (states[i] for i in range(len(runs)))
        return [(np.concatenate([next(in_order) for _ in cut.lengths]), cut.places) for cut in cuts]
