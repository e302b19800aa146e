"""Made-up mistakes, after the patterns in the train pairs, so that no two epochs are alike."""

import random
import re
import string
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import LCSseq, Levenshtein

from export.corpora import Pair

KEEP_REAL = 0.5
TYPO = 0.02
STRANGER = 0.3
RUN_ON = 0.12


class Noise:
    def __init__(self, pairs: Sequence[Pair], words: Sequence[str]) -> None:
        """`words` are English words from outside the essays' few topics."""
        self.pairs, self.words = pairs, words
        self.seen = Counter(word for pair in pairs for word in pair.target.split())
        self.slips: dict[str, list[str]] = defaultdict(list)
        letters: list[tuple[str, str]] = []
        for pair in pairs:
            for wrong, right in _stretches(pair):
                if wrong != right and len(wrong) == len(right) == 1:
                    self.slips[right[0]].append(wrong[0])
                    if not self.seen[wrong[0]]:
                        letters += _letter_slips(wrong[0], right[0])
        self.letter_slips: dict[str, list[str]] = defaultdict(list)
        for right_letters, wrong_letters in letters:
            self.letter_slips[right_letters].append(wrong_letters)

    def __call__(self, index: int, rng: random.Random) -> tuple[str, str]:
        """A new source and target from the pair at `index`."""
        source, target = self._vary(self.pairs[index], rng)
        following = self.pairs[(index + 1) % len(self.pairs)]
        short = len(f"{target} {following.target}".split()) < 45
        if short and source[-2:-1].isalpha() and source[-1] == target[-1] == "." and rng.random() < RUN_ON:
            more, more_target = self._vary(following, rng)
            more = more if re.match(r"I\b", more) else more[:1].lower() + more[1:]
            return f"{source[:-1]}{rng.choice(['', ','])} {more}", f"{target} {more_target}"
        return source, target

    def _vary(self, pair: Pair, rng: random.Random) -> tuple[str, str]:
        source, target = [], []
        stranger_chance = STRANGER / max(1, len(pair.target.split()) / 5)
        for wrong, right in _stretches(pair):
            if wrong != right:
                source += wrong if rng.random() < KEEP_REAL else right
                target += right
                continue
            for word in right:
                if len(word) > 5 and word.isalpha() and self.words and rng.random() < stranger_chance:
                    # Out of context, so only its letters can say which word was meant.
                    stranger = rng.choice(self.words)
                    meant = stranger.title() if word.istitle() else stranger
                    source.append(self._misspell(meant, rng) if rng.random() < 0.4 else meant)
                    target.append(meant)
                else:
                    source.append(self._slip(word, rng))
                    target.append(word)
        return " ".join(source), " ".join(target)

    def _slip(self, word: str, rng: random.Random) -> str:
        slips = self.slips.get(word, [])
        if rng.random() < (1 - KEEP_REAL) * len(slips) / (self.seen[word] + 1):
            return rng.choice(slips)
        if len(word) > 3 and word.isalpha() and word.islower() and rng.random() < TYPO:
            return self._misspell(word, rng)
        return word

    def _misspell(self, word: str, rng: random.Random) -> str:
        """`word` with a slip or two, unless that makes another word."""
        wrong = word
        for _ in range(1 + (len(word) > 6 and rng.random() < 0.3)):
            places = range(1, max(2, len(wrong) - 1))
            slips = [self.letter_slips.get(wrong[i - 1 : i + 2], []) for i in places]
            [(i, known)] = rng.choices(
                list(zip(places, slips, strict=True)), [len(s) ** 0.5 + 1 for s in slips]
            )
            if known and rng.random() < 0.7:
                wrong = wrong[: i - 1] + rng.choice(known) + wrong[i + 2 :]
            else:
                here, after, key = wrong[i : i + 1], wrong[i + 1 : i + 2], rng.choice(string.ascii_lowercase)
                options = [after, after + here, here * 2 + after, key + after, here + key + after]
                wrong = wrong[:i] + rng.choice(options) + wrong[i + 2 :]
        return word if self.seen[wrong] else wrong


def _stretches(pair: Pair) -> Iterator[tuple[list[str], list[str]]]:
    """The pair's words as aligned runs, equal and unequal by turns."""
    source, target = pair.source.split(), pair.target.split()
    i = j = 0
    for block in LCSseq.editops(source, target).as_matching_blocks():
        yield source[i : block.a], target[j : block.b]
        i, j = block.a + block.size, block.b + block.size
        yield source[block.a : i], target[block.b : j]


def _letter_slips(wrong: str, right: str) -> Iterator[tuple[str, str]]:
    """Three letters of a word, and what a student wrote for them."""
    if wrong.isalpha() and right.isalpha() and Levenshtein.distance(wrong, right) == 1:
        [edit] = Levenshtein.editops(right, wrong)
        if 0 < edit.src_pos < len(right) - 1:
            i = edit.src_pos
            yield right[i - 1 : i + 2], wrong[i - 1 : i + 2 + len(wrong) - len(right)]
