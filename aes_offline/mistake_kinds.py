"""Mistakes by the names that teachers and students use, each with a tip that a child can follow."""

from dataclasses import dataclass

from aes_offline.records import Mistake


@dataclass(frozen=True)
class Kind:
    name: str
    tip: str


_SPELLING = Kind("spelling", "Check the spelling of the marked words.")
_CAPITALS = Kind(
    "capital letters", 'Use a capital to start a sentence, for a name and for "I". Leave other words small.'
)
_SPACES = Kind("spaces", "Check where one word ends and the next one starts.")
_APOSTROPHES = Kind("apostrophes", "Use an apostrophe for missing letters, or to show who owns something.")
_STOPS = Kind("sentence endings", "When one complete idea is over, end the sentence and start a new one.")
_COMMAS = Kind("commas", "Read your sentences aloud, and check the commas where you pause.")
_PUNCTUATION = Kind("other punctuation", "Look again at the marked punctuation.")
_WORDING = Kind(
    "wording", "Read each marked sentence aloud. Listen for a word that is missing, extra or mixed up."
)
_BY_ERRANT = {
    "VERB:SVA": Kind(
        "matching verbs", "Make each verb match who is doing it: one dog runs, but two dogs run."
    ),
    "NOUN:NUM": Kind("singular and plural", "Check whether you mean one thing or more than one."),
    "DET": Kind("a, an and the", 'Check the small words before a noun, such as "a", "an" and "the".'),
    "PREP": Kind("prepositions", 'Check small linking words such as "in", "on", "to" and "for".'),
    **dict.fromkeys(
        ("VERB:TENSE", "VERB:FORM", "VERB:INFL"),
        Kind("verb forms", "Check that each verb has the right ending for when it happens."),
    ),
}
KINDS = {
    kind.name: kind
    for kind in (
        _SPELLING,
        _CAPITALS,
        _SPACES,
        _APOSTROPHES,
        _STOPS,
        _COMMAS,
        _PUNCTUATION,
        _WORDING,
        *_BY_ERRANT.values(),
    )
}


def kind_of(mistake: Mistake) -> Kind:
    operation, _, kind = mistake.errant_type.partition(":")
    new = mistake.suggestion
    if kind in ("CONTR", "NOUN:POSS") or ("'" in new and kind != "PUNCT"):
        return _APOSTROPHES
    if kind == "SPELL":
        return _SPELLING
    if kind == "ORTH":
        return _CAPITALS if len(new) == mistake.end - mistake.start else _SPACES
    if kind == "PUNCT":
        is_comma = "," in new or (operation == "U" and not new.strip())
        return _STOPS if any(mark in new for mark in ".?!;") else _COMMAS if is_comma else _PUNCTUATION
    return _BY_ERRANT.get(kind, _WORDING)
