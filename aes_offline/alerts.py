"""Words that may mean a child is at risk. A match sends the essay to a person, and touches no score."""

import re
from importlib.resources import files
from pathlib import Path

from platformdirs import user_config_path

from aes_offline.errors import UsageError
from aes_offline.layout import plain

SHIPPED = files("aes_offline").joinpath("alerts.txt")
_LONGEST_QUOTED = 60


def school_list() -> Path:
    return user_config_path("aes-offline", appauthor=False) / "alerts.txt"


def compile_phrases(listing: str) -> re.Pattern[str]:
    """A line is a phrase: `a|b` is either word, `a?` may be missing, and `a*` may have any ending."""
    lines = [line.split() for line in _simple(listing).splitlines() if not line.lstrip().startswith("#")]
    phrases = ["".join(map(_word, words)) for words in lines if any(not word.endswith("?") for word in words)]
    if not phrases:
        raise UsageError("The list of alert phrases is empty.")
    return re.compile(f"(?<= )(?:{'|'.join(phrases)})")


def first_match(phrases: re.Pattern[str], text: str) -> str | None:
    # A stop stays as a word of its own, so that no phrase runs across two sentences.
    words = re.findall(r"\w+|[.?!]", _simple(text))
    match = phrases.search(f" {' '.join(words)} ")
    return match[0].strip()[:_LONGEST_QUOTED] if match else None


def _simple(text: str) -> str:
    return plain(text).lower().replace("'", "").replace("-", " ")


def _word(word: str) -> str:
    options = "|".join(re.escape(option).replace(r"\*", r"\w*") for option in word.rstrip("?").split("|"))
    return f"(?:(?:{options}) )" + "?" * word.endswith("?")
