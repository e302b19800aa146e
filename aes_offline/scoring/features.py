"""What the blend knows of an essay besides the two networks' estimates. Never who wrote it."""

from collections import Counter
from collections.abc import Sequence

from aes_offline.annotate.conventions import Parsed
from aes_offline.erater.discourse import cues, discourse_features
from aes_offline.erater.syntax import syntax_features
from aes_offline.layout import Layout
from aes_offline.records import ELEMENT_TYPES, MISTAKE_CATEGORIES, Element, Mistake


def erater_features(parsed: Sequence[Parsed]) -> dict[str, float]:
    found = [cues(source.doc, source.sentence.opens_paragraph) for source in parsed]
    return syntax_features([source.doc for source in parsed]) | discourse_features(found)


def annotation_features(
    layout: Layout, elements: Sequence[Element], mistakes: Sequence[Mistake]
) -> dict[str, float]:
    features: dict[str, float] = {"words": len(layout.words)}
    for kind in ELEMENT_TYPES:
        ranges = [layout.word_range(e.start, e.end) for e in elements if e.type == kind]
        features[f"{kind} count"] = len(ranges)
        features[f"{kind} words"] = sum(last - first for first, last in ranges)
    counts = Counter(mistake.category for mistake in mistakes)
    return features | {f"{c} per 100 words": 100 * counts[c] / len(layout.words) for c in MISTAKE_CATEGORIES}
