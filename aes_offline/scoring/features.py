"""What the blend knows of an essay besides the two networks' estimates. Never who wrote it."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from aes_offline.annotate.conventions import Parsed
from aes_offline.erater.discourse import Cue, cues, discourse_features
from aes_offline.erater.syntax import syntax_features
from aes_offline.layout import Layout
from aes_offline.records import ELEMENT_TYPES, MISTAKE_CATEGORIES, Element, Mistake
from aes_offline.screening.words import bare

_GRAMMAR_KINDS = (
    "DET",
    "PREP",
    "PRON",
    "VERB",
    "VERB:SVA",
    "VERB:TENSE",
    "VERB:FORM",
    "NOUN:NUM",
    "MORPH",
    "OTHER",
)


def cues_of(parsed: Sequence[Parsed], *, as_one_paragraph: bool = False) -> list[list[Cue]]:
    return [
        cues(source.doc, source.sentence.opens_paragraph and not (as_one_paragraph and index))
        for index, source in enumerate(parsed)
    ]


def erater_features(parsed: Sequence[Parsed], found: Sequence[Sequence[Cue]]) -> dict[str, float]:
    return syntax_features([source.doc for source in parsed]) | discourse_features(found)


def surface_features(layout: Layout) -> dict[str, float]:
    words = [*map(bare, layout.words)]
    letters, sentences = np.array([*map(len, words)]), np.diff(layout.sentences()).ravel()
    return {
        "words": len(words),
        "different words": len(set(words)),
        "word variety": len(set(words)) / len(words) ** 0.5,
        "letters a word": float(letters.clip(max=15).mean()),
        "long words in 100": float(100 * (letters >= 8).mean()),
        "words a sentence": float(sentences.mean()),
        "spread of sentence lengths": float(sentences.std() / sentences.mean()),
        "commas in 100 words": 100 * layout.text.count(",") / len(words),
        "paragraphs": int(layout.opens_paragraph.sum()),
    }


def mistake_rates(mistakes: Sequence[Mistake], words: int) -> dict[str, float]:
    """By ERRANT's kinds, which tell a learner's English apart better than the three categories."""
    counts = Counter(mistake.errant_type.partition(":")[2] for mistake in mistakes)
    return {f"Grammar {kind} per 100 words": 100 * counts[kind] / words for kind in _GRAMMAR_KINDS}


def annotation_features(
    layout: Layout, elements: Sequence[Element], mistakes: Sequence[Mistake]
) -> dict[str, float]:
    features: dict[str, float] = surface_features(layout)
    for kind in ELEMENT_TYPES:
        ranges = [layout.word_range(e.start, e.end) for e in elements if e.type == kind]
        features[f"{kind} count"] = len(ranges)
        features[f"{kind} words"] = sum(last - first for first, last in ranges)
    counts = Counter(mistake.category for mistake in mistakes)
    return features | {f"{c} per 100 words": 100 * counts[c] / len(layout.words) for c in MISTAKE_CATEGORIES}
