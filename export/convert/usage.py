"""Counts how the train essays use words, for the screens that run before the models."""

import math
from collections import Counter, defaultdict

import numpy as np

from aes_offline.layout import Layout
from aes_offline.screening.words import ENDINGS, bare, classes, stems
from export.convert.graphs import write_json
from export.run import Run

COMMONEST = 400
RAREST_SHARE = 0.004
# A word that is common on a few prompts tells their topic, so its share on a quiet prompt counts.
QUIET_PROMPT = 30


def write_usage(run: Run) -> None:
    essays = [(essay.prompt, Layout.of(essay.text).words) for essay in run.essays("train")]
    sizes = Counter(prompt for prompt, _ in essays)
    by_word: dict[str, Counter[str]] = defaultdict(Counter)
    by_stem: dict[str, Counter[str]] = defaultdict(Counter)
    for prompt, words in essays:
        for word in set(map(bare, words)) - {""}:
            by_word[word][prompt] += 1
        for stem in {stem for word in words for stem in stems(word)}:
            by_stem[stem][prompt] += 1

    def shares(counts: dict[str, Counter[str]]) -> dict[str, float]:
        table = np.array(
            [[each[prompt] / size for prompt, size in sizes.items()] for each in counts.values()]
        )
        return dict(sorted(zip(counts, np.percentile(table, QUIET_PROMPT, axis=1).tolist(), strict=True)))

    commonest = [word for word, _ in Counter(shares(by_word)).most_common(COMMONEST)]
    own, pairs = {word: i for i, word in enumerate(commonest)}, np.zeros((len(commonest) + len(ENDINGS),) * 2)
    for _, words in essays:
        found = classes(filter(None, map(bare, words)), own)
        np.add.at(pairs, (found[:-1], found[1:]), 1)
    chance = np.outer(pairs.sum(axis=1), pairs.sum(axis=0)) / pairs.sum()
    fluency = np.log((pairs + 1) / (chance + 1)).clip(-3, 3)
    weights = {s: round(-math.log(share), 2) for s, share in shares(by_stem).items() if share > RAREST_SHARE}
    for pack in run.packs:
        stored = {"commonest": commonest, "rarest": -math.log(RAREST_SHARE), "weights": weights}
        write_json(pack.folder / "screening" / "words.json", stored)
        np.save(pack.folder / "screening" / "pairs.npy", fluency.astype(np.float16))
