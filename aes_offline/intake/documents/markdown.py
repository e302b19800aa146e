"""Markdown: plain text, less the marks for headings and emphasis."""

import re

from aes_offline.intake.documents.base import Document
from aes_offline.intake.documents.plain import decode
from aes_offline.intake.text import MOST_CHARACTERS, too_long

_HEADING = re.compile(r"^#{1,6} +|^(?:-{3,}|={3,})(?=\r?$)", re.MULTILINE)
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,3})(?=\w)([^*_]{1,500})(?<=\S)\1(?![\w*])")


def read(data: bytes) -> Document:
    if len(text := decode(data)) > MOST_CHARACTERS:
        raise too_long()
    return Document(_EMPHASIS.sub(r"\2", _HEADING.sub("", text)))
