"""Rebuilds words, lines and paragraphs from characters placed on pages."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from aes_offline.intake.documents.base import Look
from aes_offline.runtime.pack import common_words

# In points: three quarters of an inch, which is outside the body in every usual page set-up.
_EDGE = 54
_PAGE_NUMBER = re.compile(r"\W*(page )?\d+( ?(of|/) ?\d+)?\W*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Glyph:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    look: Look


@dataclass(frozen=True)
class Page:
    height: float
    glyphs: list[Glyph]


@dataclass(frozen=True)
class Line:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    first_word: float
    """The width of what would have had to fit on the line before."""
    page: int


def paragraphs(pages: Sequence[Page]) -> str:
    lines = _body([_lines(page, number) for number, page in enumerate(pages)], pages)
    if not lines:
        return ""
    margin, edge = min(line.left for line in lines), max(line.right for line in lines)

    def is_short(line: Line, after: Line) -> bool:
        return line.right + after.first_word + 0.7 * line.size < edge

    pitches = [a.baseline - b.baseline for a, b in pairwise(lines) if a.page == b.page and not is_short(a, b)]
    pitch = median(pitches or [0])
    # Some writers keep the space at which a line wrapped, and then its absence tells something too.
    full = [a.text.endswith(" ") for a, b in pairwise(lines) if not is_short(a, b)]
    keeps_spaces, text = sum(full) > 0.75 * len(full), lines[0].text
    for line, after in pairwise(lines):
        is_spaced = line.page == after.page and line.baseline - after.baseline > pitch + 0.3 * line.size
        is_stopped = line.text.rstrip()[-1] in '.?!"\u201d'
        has_moved = abs(after.left - line.left) > 0.4 * line.size
        is_indented = after.left > margin + 0.4 * line.size and (has_moved or is_stopped)
        # A list's second line hangs further in than its first, in the middle of a sentence.
        goes_on = after.text[0].islower() and line.text.rstrip()[-1].isalpha()
        is_cut = keeps_spaces and line.page != after.page and is_stopped and line.text[-1] != " "
        ends = is_spaced or is_cut or is_short(line, after) or (is_indented and not goes_on)
        text = f"{text.rstrip()}\n{after.text}" if ends else _wrapped(text, after.text, keeps_spaces)
    return text.rstrip().encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _lines(page: Page, number: int) -> list[Line]:
    rows: list[list[Glyph]] = []
    for glyph in page.glyphs:
        if rows and abs(glyph.baseline - rows[-1][0].baseline) < 0.6 * max(glyph.size, rows[-1][0].size):
            rows[-1].append(glyph)
        else:
            rows.append([glyph])
    return [_line(row, number) for row in rows if any(glyph.text.strip() for glyph in row)]


def _line(row: list[Glyph], page: int) -> Line:
    inked = [glyph for glyph in row if glyph.text.strip()]
    row = row[row.index(inked[0]) :]
    # Some writers place each word and write no spaces.
    spaced = [b.left - a.right > 0.15 * b.size and not a.text.isspace() for a, b in pairwise(row)]
    text = row[0].text + "".join(" " * gap + glyph.text for gap, glyph in zip(spaced, row[1:], strict=True))
    ends = (a for gap, (a, b) in zip(spaced, pairwise(row), strict=True) if gap or b.text == " ")
    first_word = next(ends, inked[-1]).right - inked[0].left
    size = median(glyph.size for glyph in inked)
    return Line(
        re.sub(" +", " ", text), inked[0].left, inked[-1].right, inked[0].baseline, size, first_word, page
    )


def _body(by_page: list[list[Line]], pages: Sequence[Page]) -> list[Line]:
    """Without page numbers, running heads, and what a browser prints along the edges."""

    def sign(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text.strip()), round(line.baseline / 4)

    repeats = Counter(sign(line) for lines in by_page for line in lines)
    body = []
    for page, lines in zip(pages, by_page, strict=True):
        heights = sorted({line.baseline for line in lines})
        for line in lines:
            is_outer = line.baseline in (heights[0], heights[-1])
            to_edge = min(line.baseline, page.height - line.baseline)
            gap = min((abs(line.baseline - other) for other in heights if other != line.baseline), default=0)
            is_apart = to_edge < _EDGE and gap > 1.7 * line.size and line.size < 9.5
            is_running = repeats[sign(line)] > 1 and to_edge < (2 * _EDGE if is_outer else 1.3 * _EDGE)
            is_aside = to_edge < 1.3 * _EDGE or line.left > 3 * _EDGE
            if not (
                is_running or (is_outer and (is_apart or (is_aside and _PAGE_NUMBER.fullmatch(line.text))))
            ):
                body.append(line)
    return body


def _wrapped(text: str, more: str, keeps_spaces: bool) -> str:
    """A line may also break after a hyphen, a dash or a slash, and a typesetter may add the hyphen."""
    if text[-1] not in "-/\u2013\u2014\xad" or (text[-2:-1].isspace() and not keeps_spaces):
        return f"{text.rstrip()} {more}"
    first, second = re.search("([A-Za-z]+)-$", text[-40:]), re.match("[a-z]+", more)
    if first and second:
        words, parts = common_words(), (first[1].lower(), second[0])
        if "".join(parts) in words and not all(part in words and len(part) > 3 for part in parts):
            return text[:-1] + more
    return text + more
