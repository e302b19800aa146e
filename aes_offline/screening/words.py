"""Words as the screens compare them, and what the pack knows of their use."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from spacy.lang.en.stop_words import STOP_WORDS

from aes_offline.runtime.pack import Pack

# Longest first. A word too rare for a class of its own is classed by its ending.
ENDINGS = ("tion", "ment", "ness", "able", "ing", "ous", "ive", "ity", "ed", "ly", "er", "al", "s", "")
_NOT_WORD = re.compile(r"[\W_]+")
_INFLECTION = re.compile(r"(?<=...)(?:ing|ed|e?s|e)$")
_STEM_LETTERS = 7

FUNCTION_WORDS = frozenset(STOP_WORDS | {"dont", "cant", "wont", "im", "thats", "doesnt", "theyre", "isnt"})


@lru_cache(maxsize=50_000)
def bare(word: str) -> str:
    """In small letters, without punctuation."""
    return _NOT_WORD.sub("", word.lower())


@lru_cache(maxsize=50_000)
def stems(word: str) -> tuple[str, ...]:
    """Of the content words in a run of characters."""
    parts = re.findall("[a-z]{3,}", word.lower().replace("'", ""))
    return tuple(_INFLECTION.sub("", part)[:_STEM_LETTERS] for part in parts if part not in FUNCTION_WORDS)


def classes(words: Iterable[str], own: dict[str, int]) -> NDArray[np.int64]:
    """`own` numbers the commonest words; the endings' classes come after them."""
    return np.array(
        [own[word] if word in own else len(own) + _ending(word) for word in words], dtype=np.int64
    )


@lru_cache(maxsize=50_000)
def _ending(word: str) -> int:
    return next(index for index, ending in enumerate(ENDINGS) if word.endswith(ending))


class Usage:
    """Counted on the training essays by `export.convert.usage`."""

    def __init__(self, pack: Pack) -> None:
        stored = pack.settings("screening/words.json")
        self._own = {word: index for index, word in enumerate(stored["commonest"])}
        self._weights: dict[str, float] = stored["weights"]
        self._rarest: float = stored["rarest"]
        self._pairs = pack.array("screening/pairs.npy")

    def fluency(self, words: Sequence[str]) -> NDArray[np.float32]:
        """For each pair of neighbours, the log of how much likelier it is in essays than by chance."""
        found = classes(words, self._own)
        return self._pairs[found[:-1], found[1:]].astype(np.float32)

    def weight(self, stem: str) -> float:
        """Near 0 for a word that essays on any topic use, and 1 for one that tells a topic."""
        return self._weights.get(stem, self._rarest) / self._rarest
