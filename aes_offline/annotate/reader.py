"""What the tagger and the scorer share: one tokenizer, one embedding table, one way to window."""

from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from aes_offline.annotate.tokens import Floats, Indices, Tokens, tokenize, windows
from aes_offline.layout import Layout
from aes_offline.runtime.pack import Embeddings, Pack
from aes_offline.runtime.session import Graph


@dataclass(frozen=True)
class Reading:
    """An essay's words and tokens."""

    layout: Layout
    tokens: Tokens
    word_tokens: Indices


class Reader:
    def __init__(self, pack: Pack) -> None:
        self._tokenizer = Tokenizer.from_file(str(pack.folder / "shared" / "tokenizer.json"))
        self._embeddings = Embeddings(pack, "shared/embeddings")
        self._windowing = pack.settings("shared/windows.json")

    def read(self, layout: Layout) -> Reading:
        return Reading(layout, *tokenize(layout, self._tokenizer))

    def encode(self, encoder: Graph, tokens: Tokens, tags: Floats | None = None) -> tuple[Floats, Indices]:
        """The states of all windows, end to end, and the row of each token among them.

        A negative id is a tag of the markup, and indexes `tags` from the end.
        """
        cut = windows(tokens, **self._windowing)
        embedded = self._embeddings(cut.ids)
        if tags is not None:
            embedded[cut.ids < 0] = tags[cut.ids[cut.ids < 0]]
        runs = np.split(embedded, np.cumsum(cut.lengths)[:-1])
        return np.concatenate([encoder({"embedded": run})[0] for run in runs]), cut.places
