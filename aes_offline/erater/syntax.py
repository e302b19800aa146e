"""Syntactic variety: which kinds of clause, and which modals, an essay uses."""

from collections import Counter
from collections.abc import Sequence

from spacy.tokens import Doc, Token

STRUCTURES = ("complement", "subordinate", "infinitive", "relative", "modal")
_MODALS = frozenset({"would", "could", "should", "might", "may"})


def structure(token: Token) -> str | None:
    """The kind of clause that a token heads, or `modal`."""
    if token.tag_ == "MD" and token.lower_ in _MODALS:
        return "modal"
    if token.pos_ not in ("VERB", "AUX"):
        return None
    before = list(token.lefts)
    if any(word.tag_ == "TO" for word in before):
        return "infinitive"
    if token.dep_ == "relcl":
        return "relative"
    introduced = any(word.dep_ == "mark" or word.tag_ == "WRB" for word in before)
    if token.dep_ == "advcl" and introduced:
        return "subordinate"
    # The parser also calls the first half of a comma splice a complement; a real one follows its verb.
    if (token.dep_ == "ccomp" and token.i > token.head.i) or (token.dep_ in ("acl", "csubj") and introduced):
        return "complement"
    return None


def syntax_features(docs: Sequence[Doc]) -> dict[str, float]:
    """For each structure: its count, its count a sentence, and its share of all five."""
    counts = Counter(kind for doc in docs for token in doc if (kind := structure(token)))
    features: dict[str, float] = {}
    for kind in STRUCTURES:
        features[f"{kind}_count"] = counts[kind]
        features[f"{kind}_per_sentence"] = counts[kind] / max(1, len(docs))
        features[f"{kind}_share"] = counts[kind] / max(1, counts.total())
    return features
