"""Whether an essay keeps to the prompt's topic, and to its own. Judged by the words that tell a topic."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from aes_offline.layout import Layout, plain
from aes_offline.screening.words import Usage, stems

LEAST_LIKENESS = 0.03
FEWEST_PROMPT_WORDS = 5
FEWEST_PASSAGE_WORDS = 100
MOST_BLOCKS = 40
# The log odds that a passage belongs, by logistic regression on essays kept aside from training,
# half of them with another prompt's essay added. One honest essay in sixty falls below the least.
BASE, PER_SHARED, PER_BALANCE, PER_SIZE, AT_END = 29.0, 2.27, 4.23, -3.38, -3.22
AFTER_CLOSING, PER_PROMPT, LEAST_ODDS = -3.0, 2.0, 0.0

# What a prompt says about the task, which no answer need repeat.
_INSTRUCTIONS = frozenset(
    stems(
        "write writing essay letter response passage source article text author evidence "
        "details examples reasons "
        "explain explanatory inform argue argument argumentative persuade persuasive "
        "convince support include specific "
        "position claim counterclaims introduction body conclusion paragraph multiparagraph "
        "revise edit plan read "
        "based multiple provided relying overly carefully manage information"
    )
)
_CLOSING = re.compile(
    r"\b(in conclusion|to conclude|to sum|all in all|sincerely|thank you|dear)\b", re.IGNORECASE
)


def is_off_topic(layout: Layout, prompt: str, usage: Usage) -> bool:
    asked = plain(prompt).split()
    if len(asked) < FEWEST_PROMPT_WORDS or not (wanted := _subject(asked, usage)):
        return False
    # With source texts, a prompt's own question is a small part of it, so the first and last lines count too.
    lines = [line.split() for line in plain(prompt).split("\n") if len(line.split()) >= FEWEST_PROMPT_WORDS]
    essay = _vector(layout.words, usage)
    parts = [wanted, *(_subject(line, usage) for line in lines[:1] + lines[-1:])]
    return max(_cosine(essay, part) for part in parts) < LEAST_LIKENESS


def stray_passage(layout: Layout, prompt: str, usage: Usage) -> int | None:
    """The first word of the passage that shares least with the rest, if it shares too little."""
    edges = np.array(_block_edges(layout))
    first, last = np.triu_indices(len(edges), 1)
    inside = edges[last] - edges[first]
    smaller = np.minimum(inside, edges[-1] - inside)
    fits = (first > 0) & (smaller >= FEWEST_PASSAGE_WORDS)
    blocks = [Counter(stem for word in layout.words[a:b] for stem in stems(word)) for a, b in pairwise(edges)]
    repeats = [stem for stem, count in sum(blocks, Counter[str]()).items() if count > 1]
    if not fits.any() or not repeats:
        return None
    first, last, inside, smaller = first[fits], last[fits], inside[fits], smaller[fits]
    sums = np.cumsum([[0] * len(repeats), *([block[stem] for stem in repeats] for block in blocks)], axis=0)
    sizes = np.cumsum([0, *(block.total() for block in blocks)])
    total, own, weights = sums[-1], sums[last] - sums[first], np.array([*map(usage.weight, repeats)])
    share = np.clip((sizes[last] - sizes[first]) / sizes[-1], 0.01, 0.99)[:, None]
    # Against what chance would give: how many key words both sides use, and how evenly.
    by_chance = (1 - share**total - (1 - share) ** total) @ (weights * (total - 1))
    shared = ((own > 0) & (own < total)) @ (weights * (total - 1)) / (by_chance + 1e-9)
    keys = weights * (total > 2)
    balance = np.minimum(own / share, (total - own) / (1 - share)) @ keys / (total @ keys + 1)
    closes = np.array(
        [bool(_CLOSING.search(" ".join(layout.words[max(0, at - 90) : at + 1]))) for at in edges.tolist()]
    )
    asked = _subject(plain(prompt).split(), usage)
    on_prompt = np.array([asked.get(stem, 0) for stem in repeats]) * weights
    odds = (
        BASE
        + PER_SHARED * np.log(shared + 0.03)
        + PER_BALANCE * np.log(balance + 0.03)
        + PER_SIZE * np.log(np.minimum(smaller, 400))
        + (last == len(blocks)) * (AT_END + AFTER_CLOSING * closes[first])
        + PER_PROMPT
        * np.log(np.clip((own @ on_prompt + 0.1) / (share[:, 0] * (total @ on_prompt) + 0.1), 0.15, 1))
    )
    return int(edges[first[odds.argmin()]]) if odds.min() < LEAST_ODDS else None


def _block_edges(layout: Layout) -> list[int]:
    """Paragraphs, with short ones joined and long ones cut, in words."""
    least = max(30, len(layout.words) // MOST_BLOCKS)
    edges = [0]
    for start, _ in layout.sentences():
        if start - edges[-1] >= (least if layout.opens_paragraph[start] else least + 70):
            edges.append(start)
    return [*edges, len(layout.words)]


def _vector(words: Iterable[str], usage: Usage) -> dict[str, float]:
    counts = Counter(stem for word in words for stem in stems(word))
    return {stem: count * usage.weight(stem) for stem, count in counts.items()}


def _subject(words: Iterable[str], usage: Usage) -> dict[str, float]:
    return {stem: value for stem, value in _vector(words, usage).items() if stem not in _INSTRUCTIONS}


def _cosine(one: dict[str, float], other: dict[str, float]) -> float:
    size = math.hypot(*one.values()) * math.hypot(*other.values())
    return sum(value * other.get(stem, 0) for stem, value in one.items()) / size if size else 0
