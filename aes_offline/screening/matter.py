"""What a school paper carries besides the essay: a heading block, a title, a list of sources."""

import re

from aes_offline.layout import plain
from aes_offline.records import Unscored

MOST_HEADING_LINES = 10
FEWEST_TITLED = 100

_LINE = re.compile(r"\S.*")
_GREETING = re.compile(r"\W*(dear|hello|hi|hey|greetings|good (morning|afternoon|evening)|to whom)\b", re.I)
_LABELLED = re.compile(
    r"(student |teacher'?s? |full )?(name|teacher|class|course|date|period|subject|title|student|grade|block|"
    r"assignment|instructor|word count|id) ?:",
    re.IGNORECASE,
)
_SMALL_WORDS = re.compile(r"\b(an?|and|as|at|but|by|for|from|in|is|of|on|or|the|to|vs|with)\b|\w*\d\w*|'\w+")
_SOURCES = re.compile(
    r"^[^\S\n]*(?:(works? (?:cited|consulted)|bibliography)|references?(?: "
    r"list)?|sources?|citations):?[^\S\n]*$",
    re.IGNORECASE | re.MULTILINE,
)
_CITATION = re.compile(r"\b(1[5-9]|20)\d\d\b|https?:|www\.|\.(com|org|edu|gov)\b|\b(Web|Print|pp?|n\.d)\.")


def matter(text: str) -> list[Unscored]:
    text = plain(text)
    found = [Unscored("heading", 0, end)] if (end := _heading_end(text)) else []
    for title in _SOURCES.finditer(text, end):
        entries = _LINE.findall(text, title.end())
        cited = sum(bool(_CITATION.search(entry)) or len(entry.split()) < 15 for entry in entries)
        if text[end : title.start()].strip() and (title[1] or cited > len(entries) * 0.6):
            return [*found, Unscored("references", title.start(), len(text))]
    return found


def _heading_end(text: str) -> int:
    """Each line is judged alone, so an essay is read the same with or without a block above it."""
    end = least_body = 0
    for count, line in enumerate(_LINE.finditer(text)):
        if not _is_heading(line[0].strip()):
            # Short lines all the way down are a poem or a list.
            return end if len(text[end:].split()) >= least_body else 0
        if count == MOST_HEADING_LINES:
            break
        end = line.end()
        # In a short answer, a line with no full stop is likelier a part of the answer than its title.
        least_body = max(
            least_body, len(text[:end].split()), FEWEST_TITLED * (not _is_surely_heading(line[0].strip()))
        )
    return 0


def _is_heading(line: str) -> bool:
    words = len(line.split())
    if _GREETING.match(line) or line.endswith(",") or words > 20:
        return False
    return _is_surely_heading(line) or (words <= 12 and not line.rstrip("\"')").endswith((*".?!:;",)))


def _is_surely_heading(line: str) -> bool:
    is_title_case = not re.search(r"\b[a-z]", _SMALL_WORDS.sub("", line))
    is_shouted = line.isupper() and line.endswith(".") and len(line.split()) > 4
    return (is_title_case and not is_shouted) or bool(_LABELLED.match(line))
