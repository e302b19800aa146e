"""A score's main reasons in a teacher's words, from how far each input moved the model's estimate."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

MOST_REASONS = 4
# As a share of the scale's range. A smaller effect is no reason worth giving.
LEAST_EFFECT = 0.004


@dataclass(frozen=True)
class Theme:
    name: str
    inputs: str
    """A pattern for the names of the inputs that belong to it."""
    facts: tuple[tuple[str, str], ...] = ()
    """Inputs that a teacher could count, and their units. The first that the model used is quoted."""


_READ = "The writing, read as a whole,"
_LENGTH = "Length and paragraphing"
_THEMES = (
    Theme(_READ, "scorer|tagger|state (0|1)"),
    Theme("Control of grammar and wording", "state 2|doubt|fluency"),
    Theme(_LENGTH, "words$|paragraphs|different words", (("words", "words"),)),
    Theme(
        "Word choice",
        "word variety|letters a|long words|known words",
        (("long words in 100", "long words in 100"),),
    ),
    Theme(
        "Sentence length and commas",
        ".*a sentence$|spread of|commas",
        (("words a sentence", "words a sentence"),),
    ),
    Theme("The opening and position", "Lead|Position"),
    Theme("The claims", "Claim", (("Claim count", "found"),)),
    Theme("The evidence", "Evidence", (("Evidence words", "words"),)),
    Theme("Answering the other side", "Counterclaim|Rebuttal", (("Counterclaim count", "counterclaims"),)),
    Theme("The conclusion", "Concluding", (("Concluding Statement words", "words"),)),
    Theme("Spelling", "Spelling", (("Spelling per 100 words", "mistakes in 100 words"),)),
    Theme("Punctuation", "PunctOrth", (("PunctOrth per 100 words", "mistakes in 100 words"),)),
    Theme("Grammar", "Grammar", (("Grammar per 100 words", "mistakes in 100 words"),)),
    Theme("Likeness of its vocabulary to well-scored essays", "EssayContent|ArgContent|content_"),
    Theme("Variety of clauses", "complement|subordinate|infinitive|relative|modal"),
    Theme("Signposting of new points", "arg_init|arguments", (("arguments", "points begun"),)),
    Theme(
        "Development of its points",
        "",
        (("developed_arguments", "points developed"), ("sentences_with_cues", "linked sentences")),
    ),
)


def reasons(
    effects: Mapping[str, float], features: Mapping[str, float], usual: Mapping[str, float], span: float
) -> tuple[str, ...]:
    """Largest first. `span` is the scale's range, and `usual` holds the inputs that the model used."""
    totals: dict[Theme, float] = defaultdict(float)
    for name, effect in effects.items():
        totals[_theme_of(name)] += effect
    ranked = sorted(totals.items(), key=lambda pair: -abs(pair[1]))[:MOST_REASONS]
    found = []
    for theme, effect in (pair for pair in ranked if abs(pair[1]) >= LEAST_EFFECT * span):
        amount = f"about {abs(effect):.1f}" if abs(effect) >= 0.05 else "a little"
        facts = (
            f": {_round(features[name])} {unit}, where {_round(usual[name])} is usual"
            for name, unit in theme.facts
            if name in usual
        )
        found.append(f"{theme.name} {'raised' if effect > 0 else 'lowered'} it by {amount}{next(facts, '')}.")
    return tuple(found) or ("It is close to a typical essay in all that the model weighs.",)


@cache
def _theme_of(name: str) -> Theme:
    return next(theme for theme in _THEMES if re.match(theme.inputs, name))


def _round(value: float) -> str:
    return f"{round(value, 1 if value < 10 else 0):,g}"
