"""Finds near-identical essays in time and memory that grow only with their number (MinHash)."""

import random
import re
import zlib
from collections import defaultdict
from collections.abc import Mapping

BANDS, ROWS = 16, 3
SHINGLE, FEWEST_WORDS = 3, 30
# The share of their runs of three words that two essays have in common.
LEAST_LIKENESS = 0.5

_DIGITS = 6


def sketch(text: str) -> str:
    import numpy as np

    words = re.findall(r"\w+", text.casefold())
    if len(words) < FEWEST_WORDS:
        return ""
    runs = zip(*(words[i:] for i in range(SHINGLE)), strict=False)
    hashes = np.array([zlib.crc32(" ".join(run).encode()) for run in runs], dtype=np.uint64)
    rng = random.Random(0)
    factors = np.array([rng.getrandbits(64) | 1 for _ in range(BANDS * ROWS)], dtype=np.uint64)
    least = (hashes[:, None] * factors).min(axis=0)
    return "".join(f"{(int(value) >> 24) % 16**_DIGITS:0{_DIGITS}x}" for value in least)


def near_identical(sketches: Mapping[str, str]) -> list[list[str]]:
    """Groups of keys, in the order given."""
    leader = {key: key for key, each in sketches.items() if each}

    def leader_of(key: str) -> str:
        while leader[key] != key:
            leader[key] = leader[leader[key]]
            key = leader[key]
        return key

    for start in range(0, BANDS * ROWS * _DIGITS, ROWS * _DIGITS):
        first: dict[str, str] = {}
        for key in leader:
            other = first.setdefault(sketches[key][start : start + ROWS * _DIGITS], key)
            if other != key and _likeness(sketches[key], sketches[other]) >= LEAST_LIKENESS:
                leader[leader_of(key)] = leader_of(other)
    groups = defaultdict(list)
    for key in leader:
        groups[leader_of(key)].append(key)
    return [group for group in groups.values() if len(group) > 1]


def _likeness(one: str, other: str) -> float:
    places = range(0, len(one), _DIGITS)
    return sum(one[at : at + _DIGITS] == other[at : at + _DIGITS] for at in places) / len(places)
