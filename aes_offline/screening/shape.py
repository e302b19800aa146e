"""Texts whose form is not a persuasive essay's."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from spacy.tokens import Doc

from aes_offline.erater.discourse import phrases_of
from aes_offline.layout import Layout
from aes_offline.records import Unscored, blank

LONG_PARAGRAPH = 400
FEWEST_LINES = 7
LINE_OF_VERSE = 9
MOST_PAST = 0.7
# For each sentence.
MANY_LINKS, MOST_LINKS = 0.35, 0.9
FEWEST_LINKS, MOST_CLOSINGS = 8, 4

_RELATIONS = ("PARALLEL", "CONTRAST", "CONCESSION", "DETAIL", "RESULT", "RESTATEMENT", "EMPHASIS", "SUMMARY")
_LINK, _CLOSING = (
    re.compile(rf"(?<!\S)(?:{'|'.join(phrases_of(*relations))}),(?!\S)".replace(" ", r"\s+"), re.IGNORECASE)
    for relations in (_RELATIONS, ["SUMMARY"])
)
_URGING = frozenset(
    {"should", "must", "ought", "agree", "disagree", "believe", "opinion", "reason", "reasons"}
)


def is_line_by_line(layout: Layout) -> bool:
    lines = int(layout.opens_paragraph.sum())
    return lines >= FEWEST_LINES and len(layout.sentences()) <= 1.15 * lines


def lost_paragraphs(layout: Layout) -> bool:
    return len(layout.words) >= LONG_PARAGRAPH and layout.opens_paragraph.sum() == 1


def is_verse(layout: Layout) -> bool:
    lines = int(layout.opens_paragraph.sum())
    return lines >= FEWEST_LINES and len(layout.words) < LINE_OF_VERSE * lines


def is_story(docs: Sequence[Doc]) -> bool:
    """Told in the past tense, and urging next to nothing."""
    tenses = [token.tag_ for doc in docs for token in doc if token.tag_ in ("VBD", "VBP", "VBZ")]
    urging = sum(token.lower_ in _URGING for doc in docs for token in doc)
    return len(tenses) >= 5 and tenses.count("VBD") >= MOST_PAST * len(tenses) and urging <= 1


def is_stuffed(layout: Layout) -> bool:
    """More phrases such as "furthermore" than even a learner drilled in them writes."""
    is_crowded = len(_LINK.findall(layout.text)) >= max(FEWEST_LINKS, MOST_LINKS * _sentences(layout))
    return is_crowded or len(_CLOSING.findall(layout.text)) > MOST_CLOSINGS + len(layout.words) // 600


def as_scored(layout: Layout, *, as_one_paragraph: bool) -> Layout:
    """What the tagger and scorer read.

    Linking phrases in a crowd add no length, nor do breaks after each line.
    """
    links = [Unscored("word_list", *match.span()) for match in _LINK.finditer(layout.text)]
    if max(FEWEST_LINKS / 2, MANY_LINKS * _sentences(layout)) <= len(links) < len(layout.words) / 8:
        layout = Layout.of(blank(layout.text, links))
    return replace(layout, opens_paragraph=np.arange(len(layout.words)) == 0) if as_one_paragraph else layout


def _sentences(layout: Layout) -> float:
    """Run-on writers have few sentences, so a long one counts as several."""
    return max(len(layout.sentences()), len(layout.words) / 25)
