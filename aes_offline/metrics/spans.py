"""Span F1 for argument elements, over words."""

from collections import Counter
from collections.abc import Iterable, Sequence

from aes_offline.layout import Layout
from aes_offline.records import ELEMENT_TYPES, Element

Span = tuple[str, int, int]
"""An element's type, first word and end word."""


def word_spans(layout: Layout, elements: Iterable[Element]) -> list[Span]:
    spans = [(element.type, *layout.word_range(element.start, element.end)) for element in elements]
    return [span for span in spans if span[1] < span[2]]


def strict_f1(essays: Iterable[tuple[Sequence[Span], Sequence[Span]]]) -> dict[str, float]:
    """The Feedback Prize's rule, for each class that occurs: every unmatched prediction is false.

    Each essay is its true spans, then its predicted ones.
    """
    hits, spans = Counter[str](), Counter[str]()
    for true, predicted in essays:
        spans.update(span[0] for span in (*true, *predicted))
        hits.update(one[0] for one, _ in _matches(true, predicted, same_type=True))
    return {kind: 2 * hits[kind] / spans[kind] for kind in ELEMENT_TYPES if spans[kind]}


def lenient_f1(essays: Iterable[tuple[Sequence[Span], Sequence[Span]]]) -> dict[str, float]:
    """Ormerod's rule (2025): only a matched span with the wrong label is a false positive."""
    hits, spans = Counter[str](), Counter[str]()
    for true, predicted in essays:
        spans.update(span[0] for span in true)
        hits.update(one[0] for one, other in _matches(true, predicted, same_type=False) if one[0] == other[0])
    # Each true span is exactly one of: a true positive, a false positive, a false negative.
    return {kind: 2 * hits[kind] / (hits[kind] + spans[kind]) for kind in ELEMENT_TYPES if spans[kind]}


def _matches(true: Sequence[Span], predicted: Sequence[Span], same_type: bool) -> list[tuple[Span, Span]]:
    """One to one, best first. Two spans match if they share at least half of the words of each."""
    shares = [
        ((min(a[2], b[2]) - max(a[1], b[1])) / max(a[2] - a[1], b[2] - b[1]), i, j)
        for i, a in enumerate(true)
        for j, b in enumerate(predicted)
        if a[0] == b[0] or not same_type
    ]
    pairs: dict[int, int] = {}
    for _, i, j in sorted((share for share in shares if share[0] >= 0.5), reverse=True):
        if i not in pairs and j not in pairs.values():
            pairs[i] = j
    return [(true[i], predicted[j]) for i, j in pairs.items()]
