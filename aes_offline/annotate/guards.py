"""What the corrector may not do, however sure it is. A false mark costs more than a missed one."""

import re

from rapidfuzz.distance import Indel

from aes_offline.annotate.edits import Edit
from aes_offline.annotate.sentences import Sentence
from aes_offline.annotate.spelling import Lexicon, american_spellings

LEAST_LIKENESS = 0.6
LEAST_NAME_LIKENESS = 0.8
MOST_WORDS_IN_EDIT = 4

# Placeholders such as Generic_Name, names such as McCoy, and addresses.
_VERBATIM = re.compile(r"\b(?:[A-Za-z]+(?:_[A-Za-z]+)+|Ma?c[A-Z][a-z]+|(?:https?://|www\.|[\w.]+@)\S*\w)")
_CAPITALISED = re.compile(r"(?<=[\w,.] )[A-Z][A-Za-z]*[a-z]")
# Right as they are in British writing: Mr Jones, George W Bush, 7:30pm.
_SHORTENED = re.compile(r"\b(?:Mrs?|Ms|Dr|St|[B-HJ-Z](?= [A-Z])|\d+[ap]m)\b(?!\.)")


def is_correction(source: str, target: str) -> bool:
    """The same sentence, not one written anew."""
    likeness = Indel.normalized_similarity(source.lower(), target.lower())
    return likeness >= LEAST_LIKENESS and target == " ".join(target.split())


def is_allowed(sentence: Sentence, target: str, group: list[Edit], lexicon: Lexicon) -> bool:
    first, last = group[0], group[-1]
    old, new = sentence.text[first.start : last.end], target[first.new_start : last.new_end]

    def touched(pattern: re.Pattern[str]) -> list[str]:
        return [
            m[0] for m in pattern.finditer(sentence.text) if m.start() < last.end and first.start < m.end()
        ]

    return (
        # Where a phrase comes twice, T5 may lose its place, and skip or repeat all that lies between.
        max(len(old.split()), len(new.split())) <= MOST_WORDS_IN_EDIT
        and sentence.fixed.isdisjoint(range(first.start - 1, last.end + 1))
        and first.start not in sentence.quoted
        and last.end - 1 not in sentence.quoted
        and not touched(_VERBATIM)
        and not (old in touched(_SHORTENED) and old == re.sub("[. ]", "", new))
        and not _restyles(old.lower(), new.lower(), lexicon)
        and not any(word in old and _renames(word, new, lexicon) for word in touched(_CAPITALISED))
    )


def _restyles(old: str, new: str, lexicon: Lexicon) -> bool:
    """A British spelling made American, or a real word that students seldom use swapped for another."""
    if old == new or not (old.isalpha() and new.isalpha() and old in lexicon):
        return False
    is_inflection = old.startswith(new[:-1]) or new.startswith(old[:-1])
    return new in american_spellings(old) or (lexicon.is_rare(old) and len(old) > 5 and not is_inflection)


def _renames(word: str, new: str, lexicon: Lexicon) -> bool:
    """A capital within a sentence may be a name's, so its letters change only to a very like word."""
    word, new = word.lower(), re.sub("[^a-z]", "", new.lower())
    is_like = Indel.normalized_similarity(word, new) >= LEAST_NAME_LIKENESS
    return word not in new and not (is_like and lexicon.is_common(new))
