"""An essay as ModernBERT's tokens, in windows, with each word's place in the essay."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from aes_offline.layout import Layout

Indices = NDArray[np.int64]
Floats = NDArray[np.float32]

WORD_FEATURES = 13
ESSAY_FEATURES = 4
# In words. Greetings and sign-offs are too short to count as paragraphs.
_FULL_PARAGRAPH = 12


@dataclass(frozen=True)
class Tokens:
    """For each token: its id, its characters, and how well a window could begin with it."""

    ids: Indices
    starts: Indices
    ends: Indices
    seams: Indices


@dataclass(frozen=True)
class Windows:
    """Token ids cut into runs that the encoder reads one at a time, each in [CLS] ... [SEP]."""

    ids: Indices
    lengths: list[int]
    places: Indices
    """Where each of the essay's own tokens stands in `ids`."""


def tokenize(layout: Layout, tokenizer: Tokenizer) -> tuple[Tokens, Indices]:
    """The essay's tokens, and the first and last token of each word.

    The pack's tokenizer has no added tokens, so nothing that a student types can become one.
    """
    gaps = np.where(layout.opens_paragraph, "\n", " ").tolist()
    encoding = tokenizer.encode(
        [gap + word for gap, word in zip(gaps, layout.words, strict=True)],
        is_pretokenized=True,
        add_special_tokens=False,
    )
    word_of = np.array(encoding.word_ids, dtype=np.int64)
    inside = np.maximum(np.array(encoding.offsets, dtype=np.int64).reshape(-1, 2) - 1, 0)
    offsets = layout.starts[word_of, None] + inside
    bounds = np.searchsorted(word_of, np.arange(len(layout.words) + 1))
    first, last = bounds[:-1], bounds[1:] - 1
    after_stop = np.roll([word.rstrip("\"')").endswith((".", "?", "!")) for word in layout.words], 1)
    seams = np.zeros(len(word_of), dtype=np.int64)
    seams[first] = np.where(layout.opens_paragraph, 3, 1 + after_stop)
    tokens = Tokens(np.array(encoding.ids, dtype=np.int64), offsets[:, 0], offsets[:, 1], seams)
    # A paragraph's line break is a token of its own, not the first of the word.
    return tokens, np.stack([first + layout.opens_paragraph, last], axis=1)


def windows(tokens: Tokens, size: int, cls_id: int, sep_id: int) -> Windows:
    """Windows of about equal length and at most about `size`, cut at the best seam near by."""
    total = len(tokens.ids)
    count = max(1, -(-total // size))
    reach = size // 8
    cuts = [0]
    for even in np.linspace(0, total, count + 1)[1:-1].astype(int):
        near = np.arange(even - reach, even + reach + 1)
        cuts.append(int(near[np.argmax(tokens.seams[near] * size - abs(near - even))]))
    runs = [[cls_id, *tokens.ids[a:b], sep_id] for a, b in pairwise([*cuts, total])]
    places = np.arange(total)
    places += 2 * np.searchsorted(cuts, places, side="right") - 1
    return Windows(np.concatenate(runs).astype(np.int64), [len(run) for run in runs], places)


def word_features(layout: Layout) -> Floats:
    """Where each word stands in its paragraph and in the essay, which a window cannot see."""
    total = len(layout.words)
    index = np.arange(total)
    paragraph = np.cumsum(layout.opens_paragraph) - 1
    sizes = np.bincount(paragraph)
    within = index - np.flatnonzero(layout.opens_paragraph)[paragraph]
    full = np.cumsum(sizes >= _FULL_PARAGRAPH)
    before: Indices = np.take(full - (sizes >= _FULL_PARAGRAPH), paragraph)
    after = np.take(full[-1] - full, paragraph)
    columns = [
        layout.opens_paragraph,
        np.roll(layout.opens_paragraph, -1),
        index / total,
        within / sizes[paragraph],
        before == 0,
        before == 1,
        after == 0,
        after == 1,
        np.log1p(np.minimum(index, 1000)) / 4,
        np.log(np.minimum(total - index, 1000)) / 4,
        np.log1p(np.minimum(within, 500)) / 4,
        np.log(np.minimum(sizes[paragraph], 1000)) / 4,
        np.full(total, np.log1p(min(int(full[-1]), 10)) / 2),
    ]
    return np.stack(columns, axis=1).astype(np.float32)


def essay_features(layout: Layout) -> Floats:
    """Length and paragraphing, which pooling over tokens would hide from the score head."""
    sizes = np.bincount(np.cumsum(layout.opens_paragraph) - 1)
    # Past these bounds the corpus has too few essays to say what length means.
    length = np.log(np.clip(len(layout.words), 50, 1200) / 400) * 2
    variety = np.log(np.clip(len({word.lower() for word in layout.words}), 25, 500) / 190) * 2.5
    paragraphs = np.log(np.clip((sizes >= _FULL_PARAGRAPH).sum(), 1, 8) / 4)
    return np.array([length, length**2 / 2, variety, paragraphs], dtype=np.float32)
