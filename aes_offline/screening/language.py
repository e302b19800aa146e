"""Whether a text is English sentences at all."""

import re
from collections.abc import Container

from aes_offline.layout import Layout
from aes_offline.screening.words import FUNCTION_WORDS, Usage, bare

LEAST_ENGLISH = 0.55
# Shuffled essays lie near -0.8, and the weakest learners' near 0.1.
LEAST_FLUENCY = -0.2
LEAST_FUNCTION_SHARE = 0.15
FEWEST_TO_TELL = 30

_LETTERS = re.compile(r"[^\W\d_]+")
_UNSAYABLE = re.compile(r"[b-df-hj-np-tv-xz]{5}|^[^aeiouy]{3,}$|(.)\1\1|asd|sdf|dfg|fgh|hjk|jkl|qwe|zxc|xcv")


def not_english(layout: Layout, lexicon: Container[str]) -> str | None:
    """The code of the flag that it earns."""
    # Counted in letters, because short runs of letters are English words by chance.
    words = _LETTERS.findall(layout.text)
    letters, visible = sum(map(len, words)), sum(map(len, layout.words))
    english = sum(len(word) for word in words if word in lexicon)
    is_tiny = words and len(words) < 12 and letters < 100 and all(map(str.isascii, words))
    if is_tiny or (words and english >= LEAST_ENGLISH * max(letters, visible / 2)):
        return None
    mashed = sum(len(word) for word in words if word.isascii() and _UNSAYABLE.search(word.lower()))
    return "keyboard_mashing" if mashed > letters / 4 else "not_english"


def is_salad(layout: Layout, usage: Usage) -> bool:
    words = [word for word in map(bare, layout.words) if word]
    if len(words) < FEWEST_TO_TELL:
        return False
    function_share = sum(word in FUNCTION_WORDS for word in words) / len(words)
    return function_share < LEAST_FUNCTION_SHARE or bool(usage.fluency(words).mean() < LEAST_FLUENCY)
