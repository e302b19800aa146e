"""Text as the student wrote it, without what saving it added."""

import re
import unicodedata
from itertools import pairwise

from aes_offline.errors import InputError

MOST_WORDS = 10_000
MOST_CHARACTERS = 200_000

_WRAP_WIDTHS = range(38, 133)
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m"
    "|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
    "|[\u034f\u061c\u180e]|(?<=[A-Za-z ])[\ufe00-\ufe0f\U000e0000-\U000e01ef]+"
    # Joiners do real work inside emoji and other scripts.
    "|(?<=[ -~])[\u200c\u200d]+|[\u200c\u200d]+(?=[ -~])"
)
# Letters and signs that print as a blank, and would count as words.
_FILLER = re.compile("[\u115f\u1160\u2800\u3164\uffa0]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_LINE_END = re.compile("\r+\n|[\r\x0b\x0c\x85\u2028\u2029]")
_STOPPED = re.compile("[.?!:][\"')\u201d\u2019]*$")


def clean(text: str) -> str:
    """Line breaks are left only where a paragraph ends. Refuses a text past the limits."""
    check_length(text)
    text = _INVISIBLE.sub("", _LINE_END.sub("\n", _SURROGATE.sub("\ufffd", text)))
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), _FILLER.sub(" ", text))
    return _unwrap(unicodedata.normalize("NFC", text))


def check_length(text: str) -> None:
    if len(text) > MOST_CHARACTERS or len(text.split()) > MOST_WORDS:
        raise too_long()


def too_long() -> InputError:
    return InputError(
        f"Longer than the limit of {MOST_WORDS:,} words or {MOST_CHARACTERS:,} characters. "
        "If it holds several essays, save each as its own file."
    )


def _unwrap(text: str) -> str:
    """Joins the lines of a hard-wrapped text, which would otherwise each count as a paragraph."""
    lines = text.split("\n")
    width = max((len(line.rstrip()) for line in lines if " " in line.strip()), default=0)
    pairs = [(line.rstrip(), after) for line, after in pairwise(lines)]
    full = [bool(after.strip()) and len(line) + len(after.split()[0]) >= 0.8 * width for line, after in pairs]
    mid_sentence = [
        is_full and not _STOPPED.search(line) for is_full, (line, _) in zip(full, pairs, strict=True)
    ]
    if width not in _WRAP_WIDTHS or sum(mid_sentence) <= sum(full) / 3:
        return text
    # Where blank lines or indents mark the paragraphs, a line's length need not.
    marked = any(not line.strip() or line[0].isspace() for line in text.strip().split("\n"))
    margin = min(len(line) - len(line.lstrip()) for line in lines if line.strip())
    joined = [lines[0]]
    for (line, after), is_full, is_open in zip(pairs, full, mid_sentence, strict=True):
        wraps = is_full and (marked or is_open or len(line) + len(after.split()[0]) >= width)
        joined += [" " if wraps and not after[margin].isspace() else "\n", after]
    return "".join(joined)
