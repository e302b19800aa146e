"""Words that earn nothing: repeats, copies of the prompt, lists and typed tags."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from aes_offline.annotate.markup import NAMES
from aes_offline.annotate.sentences import QUOTATION
from aes_offline.layout import Layout, plain
from aes_offline.records import Omission, Unscored
from aes_offline.screening.words import FUNCTION_WORDS, Usage, bare

Mask = NDArray[np.bool_]
"""For each word of a layout."""

# In words: how long a match must be to be no accident.
REPEAT, COPY = 10, 8
# Honest essays restate their thesis and the question. Less than this is left to stand.
LEAST_REPEATED, LEAST_REPEATED_SHARE, LEAST_COPIED_RUN, LEAST_COPIED_SHARE = 50, 0.15, 25, 0.25
LEAST_LIST, LEAST_LIST_OF_LONG_WORDS, LONG_WORD = 18, 10, 8.5
# A web address excuses this many words beside it, as its title and publisher.
CITATION = 20
JUMBLE_WORDS, JUMBLE_FLUENCY = 60, -0.6

_TAG = re.compile(
    rf"</? ?(?:{'|'.join(name.replace(' ', '[ _]?') for name in NAMES)}) ?>|\[(?:CLS|SEP|MASK|PAD|UNK)\]",
    re.IGNORECASE,
)


def typed_tags(text: str) -> list[Unscored]:
    return [Unscored("tags", *match.span()) for match in _TAG.finditer(text)]


def repeated(layout: Layout) -> Mask:
    """Every occurrence of a passage but its first."""
    grams = _grams(layout.words, REPEAT)
    first = {gram: index for index, gram in reversed([*enumerate(grams)])}
    again = _covered([first[gram] < index for index, gram in enumerate(grams)], REPEAT, len(layout.words))
    longest = max((end - start for start, end in runs(again)), default=0)
    is_much = again.sum() >= max(2 * REPEAT, LEAST_REPEATED_SHARE * len(again)) or longest >= LEAST_REPEATED
    return again & is_much


def copied(layout: Layout, prompt: str) -> tuple[Mask, Mask]:
    """The words that come from the prompt, and those of them that earn nothing."""
    known, size = _prompt_grams(prompt)
    found = _covered([gram in known for gram in _grams(layout.words, COPY)], COPY, len(layout.words))
    unquoted = found.copy()
    for match in QUOTATION.finditer(plain(layout.text)):
        unquoted[slice(*layout.word_range(*match.span()))] = False
    if unquoted.sum() < LEAST_COPIED_SHARE * len(found):
        for start, end in runs(unquoted):
            unquoted[start:end] = end - start >= min(LEAST_COPIED_RUN, size)
    return found, unquoted


def listed(layout: Layout, usage: Usage) -> Mask:
    """Long runs with none of the small words that hold a sentence together, or in no order."""
    words = [*map(bare, layout.words)]
    found = np.zeros(len(words), dtype=bool)
    for start, end in runs(np.array([word not in FUNCTION_WORDS for word in words], dtype=bool)):
        letters = [len(word) for word in words[start:end] if word.isalpha()]
        is_long = np.mean(letters or [0]) >= LONG_WORD
        cited = CITATION * sum(word.startswith(("www", "http")) for word in words[start:end])
        if len(letters) - cited >= (LEAST_LIST_OF_LONG_WORDS if is_long else LEAST_LIST):
            found[start:end] = True
    if len(words) > JUMBLE_WORDS:
        fluency = np.convolve(usage.fluency(words), np.ones(JUMBLE_WORDS) / JUMBLE_WORDS, "valid")
        found |= _covered((fluency < JUMBLE_FLUENCY).tolist(), JUMBLE_WORDS + 1, len(words))
    return found


def stretches(layout: Layout, mask: Mask, reason: Omission) -> list[Unscored]:
    return [Unscored(reason, int(layout.starts[a]), int(layout.ends[b - 1])) for a, b in runs(mask)]


def runs(mask: Mask) -> list[list[int]]:
    """Where each run of true values starts and ends."""
    edges: list[list[int]] = (
        np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2).tolist()
    )
    return edges


@lru_cache(maxsize=16)
def _prompt_grams(prompt: str) -> tuple[frozenset[tuple[str, ...]], int]:
    words = plain(prompt).split()
    return frozenset(_grams(words, COPY)), len(words)


def _grams(words: Sequence[str], size: int) -> list[tuple[str, ...]]:
    keys = [*map(bare, words)]
    return list(zip(*(keys[i:] for i in range(size)), strict=False))


def _covered(starts: Sequence[bool], size: int, words: int) -> Mask:
    return np.convolve(starts, np.ones(size))[:words] > 0 if starts else np.zeros(words, dtype=bool)
