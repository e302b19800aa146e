"""When a score would mislead, and when a person should look at one."""

import re

from aes_offline.annotate.spelling import Lexicon
from aes_offline.layout import Layout
from aes_offline.records import Flag
from aes_offline.scoring.blend import Blend, Verdict

FEWEST_WORDS = 50
# The shortest and longest essays in the training corpus.
USUAL_WORDS = (144, 1656)
LEAST_ENGLISH = 0.55

_LETTERS = re.compile(r"[^\W\d_]+")


def unreadable(layout: Layout, lexicon: Lexicon) -> Flag | None:
    """Why a text gets neither a score nor marks."""
    if not layout.words:
        return Flag("empty", "There is no text. Check that the right file was handed in.", "unusual")
    # Counted in letters, because short runs of letters are English words by chance.
    words = _LETTERS.findall(layout.text)
    english = sum(len(word) for word in words if word in lexicon)
    visible = sum(map(len, layout.words))
    is_tiny = len(words) < 12 and all(map(str.isascii, words))
    if not words or (english < LEAST_ENGLISH * max(sum(map(len, words)), visible / 2) and not is_tiny):
        return Flag("not_english", "Most of this is not English words. Read it yourself.", "unusual")
    return None


def too_short(layout: Layout) -> Flag | None:
    if len(layout.words) >= FEWEST_WORDS:
        return None
    return Flag(
        "too_short", f"Under {FEWEST_WORDS} words is too little to judge. Score it yourself.", "unusual"
    )


def cautions(layout: Layout, verdict: Verdict, blend: Blend) -> tuple[Flag, ...]:
    flags = []
    if len(layout.words) < USUAL_WORDS[0]:
        flags.append(
            Flag("short", "Shorter than any essay the model learned from. Check the score.", "unusual")
        )
    if len(layout.words) > USUAL_WORDS[1]:
        flags.append(
            Flag("long", "Longer than any essay the model learned from. Check the score.", "unusual")
        )
    if verdict.confidence < blend.least_confidence:
        flags.append(Flag("uncertain", "This essay is between two scores. Read it and decide.", "uncertain"))
    return tuple(flags)
