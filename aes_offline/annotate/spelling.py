"""Respells words that are not words before T5 reads them.

T5 knows context better than letters: left alone, it swaps a rare misspelling for any word that fits.
"""

import math
import re
from functools import lru_cache

from errant.en.classifier import spell as british_words
from rapidfuzz import process
from rapidfuzz.distance import OSA

from aes_offline.runtime.pack import Pack

# In small letters, because a word with a capital may be a name; and not a part of a longer token.
WORD = re.compile(r"""(?<![^\s"(,;])[a-z]{3,}(?=[.,;:?!")]*(?:\s|$))""")

# The cost of a candidate, against the logarithm of how many essays use it. Fitted on the train pairs.
PER_LETTER, PER_SOUND, PER_LOST_LETTER, FIRST_LETTER = 2.0, 1.5, 2.0, 1.0
# Past this, for each square root of a letter, the candidate is wrong more often than right.
MOST_COST = 1.6
# In essays of the training corpus.
RARE = 8

_AMERICAN = (
    (r"(?<=..)our", "or"),
    (r"(?<=[tbg])re(?=s?$)", "er"),
    (r"(?<=...)is(?=e[ds]?$|ing$|ations?$)", "iz"),
    (r"(?<=[tb])r(?=ed$|ing$)", "er"),
    (r"ys(?=e|ing)", "yz"),
    (r"(?<=def|off|ret|lic)enc", "ens"),
    (r"(?<=...[aeio])ll(?=ed$|ing$|ers?$|ors?$|ous)", "l"),
    (r"(?<=[lg])ogue", "og"),
    (r"(?<=.)[ao]e(?=[dmtsu]..)", "e"),
    (r"gramme(?=s?$)", "gram"),
    (r"^(learn|burn|dream|spoil|lean|leap)t$", r"\1ed"),
    (r"^(spel|smel|spil|dwel)t$", r"\1led"),
)
_SOUNDS = [
    (re.compile(old), new)
    for old, new in [
        ("ph", "f"),
        ("c(?=[eiy])|z", "s"),
        ("c|q", "k"),
        ("(?<=.)([aeiouyhw]|gh)", ""),
        (r"(.)\1+", r"\1"),
    ]
]


class Lexicon:
    def __init__(self, pack: Pack) -> None:
        stored = pack.settings("corrector/lexicon.json")
        self._counts: dict[str, int] = stored["words"]
        self._words = list(self._counts)
        self._right = frozenset((*self._words, *stored["american"]))
        self._familiar = frozenset(stored["familiar"])
        self._meant = lru_cache(maxsize=20_000)(self._nearest)

    def __contains__(self, word: object) -> bool:
        lower = str(word).lower()
        return lower in self._right or lower in british_words or lower.title() in british_words

    def is_common(self, word: str) -> bool:
        return word in self._counts

    def is_rare(self, word: str) -> bool:
        return self._counts.get(word, 0) < RARE

    def respell(self, sentence: str) -> str:
        return WORD.sub(lambda match: self._meant(match[0]), sentence)

    def _nearest(self, word: str) -> str:
        """The word itself if it is right, if T5 has met it often, or if nothing is near enough."""
        if word in self or word in self._familiar:
            return word
        near = process.extract(
            word, self._words, scorer=OSA.distance, score_cutoff=min(3, len(word) // 3), limit=40
        )
        costs = {other: _cost(word, other, distance) for other, distance, _ in near}
        best = min(costs, key=lambda other: costs[other] - math.log1p(self._counts[other]), default=word)
        if best == word or costs[best] - math.log1p(self._counts[best]) / 2 > MOST_COST * len(word) ** 0.5:
            return word
        return best


def american_spellings(word: str) -> set[str]:
    """What `word` might be in American spelling, if it were British."""
    return {re.sub(old, new, word) for old, new in _AMERICAN} - {word}


def _cost(word: str, other: str, distance: float) -> float:
    # Students leave letters out and swap them more often than they add ones that do not belong.
    lost = len(set(word) - set(other))
    sounds = OSA.distance(_sound(word), _sound(other))
    return (
        PER_LETTER * distance
        + PER_SOUND * sounds
        + PER_LOST_LETTER * lost
        + FIRST_LETTER * (word[0] != other[0])
    )


def _sound(word: str) -> str:
    for pattern, replacement in _SOUNDS:
        word = pattern.sub(replacement, word)
    return word
