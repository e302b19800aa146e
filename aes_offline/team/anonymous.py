"""Takes students' names out of essays. Every offset stays, so marks and dismissals still fit."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from aes_offline.records import Assessment, Unscored, blank
from aes_offline.runtime.pack import common_words

MASK = "\u2588"
# A capitalised word in this many essays, and this share of them, is the topic's and no one's name.
TOPIC_ESSAYS, TOPIC_SHARE = 5, 0.2
MOST_NAME_WORDS = 4

_WORD = re.compile(r"[^\W\d_]+")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LABEL = re.compile(r"^\W*((student|full)\s+)?(name|by|student|author|from)\b\W*", re.IGNORECASE)
_NO_NAMES = frozenset(
    {"txt", "docx", "pdf", "odt", "rtf", "html", "md", "csv", "jsonl", "xlsx", "zip", "mr", "mrs", "ms"}
)


def pseudonym(key: str) -> str:
    return f"Essay {key[:6].upper()}"


class Names:
    """What the file names, the download and the headings say of who is in a class."""

    def __init__(self, records: Iterable[Assessment]) -> None:
        self._full: set[str] = set()
        used, count = Counter[str](), 0
        for record in records:
            count += 1
            used.update(set(_WORD.findall(record.scored_text.casefold())))
            for words in _own_names(record):
                self._full.update(joined for a, b in pairwise(words) for joined in (a + b, b + a))
                self._full.update(word for word in words if len(word) > 5)
            self._full.update(words[0] + words[-1] for words in _own_names(record) if len(words) > 2)
        self._topic = {
            word for word, essays in used.items() if essays >= max(TOPIC_ESSAYS, TOPIC_SHARE * count)
        }

    def hide(self, record: Assessment, pseudonym: str) -> Assessment:
        """The text and its marks alone: no score, flag, name or source."""
        headings = [stretch for stretch in record.unscored if stretch.reason == "heading"]
        text = blank(record.text, headings)
        own = {word for words in _own_names(record) for word in words} - self._topic
        words = [(match, match[0].casefold()) for match in _WORD.finditer(text)]
        # A name that is also a word, such as Hill, goes only where it has its capital inside a sentence.
        found = {
            match.span()
            for match, word in words
            if word in own and len(word) > 1 and (word not in common_words() or _is_proper(match))
        }
        for (a, first), (b, second) in pairwise(words):
            is_name = (
                first + second in self._full
                and b.start() - a.end() <= 2
                and not {first, second} <= self._topic
            )
            if is_name and ((a[0].istitle() and b[0].istitle()) or not {first, second} <= common_words()):
                found |= {a.span(), b.span()}
        characters = list(text)
        for start, end in found:
            characters[start:end] = MASK * (end - start)
        hidden = [*headings, *(Unscored("heading", *span) for span in found)]
        return Assessment(
            pseudonym,
            "",
            "withheld",
            text="".join(characters),
            elements=record.elements,
            mistakes=tuple(
                m for m in record.mistakes if not any(u.start <= m.end and m.start <= u.end for u in hidden)
            ),
            unscored=tuple(u for u in record.unscored if u.reason in ("heading", "references")),
        )


def _own_names(record: Assessment) -> list[list[str]]:
    """Each thing that may be this student's name, as words."""
    heading = "\n".join(record.text[u.start : u.end] for u in record.unscored if u.reason == "heading")
    lines = [_LABEL.sub("", part) for part in re.split(r"[\n|\t]| - |, (?=\w+ \w)", heading)]
    short = [line for line in lines if len(_WORD.findall(line)) <= MOST_NAME_WORDS]
    parts = [*([record.student.name] if record.student else []), _CAMEL.sub(" ", record.id), *short]
    return [[word for word in _WORD.findall(part.casefold()) if word not in _NO_NAMES] for part in parts]


def _is_proper(word: re.Match[str]) -> bool:
    before, after = (
        word.string[max(0, word.start() - 4) : word.start()].rstrip(" "),
        word.string[word.end() :],
    )
    is_alone = after[:40].partition("\n")[0].strip() in ("", ".")
    return word[0][0].isupper() and (is_alone or before[-1:] == "," or before[-1:].isalpha())
