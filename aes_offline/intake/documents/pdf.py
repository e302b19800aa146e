"""PDF: its characters and their places, from PDFium. `page_layout` makes paragraphs of them."""

import ctypes
import math
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pypdfium2
from pypdfium2 import raw

from aes_offline.errors import InputError
from aes_offline.intake.documents.base import Document, damaged, look_of, visible_looks
from aes_offline.intake.documents.page_layout import Glyph, Page, paragraphs
from aes_offline.intake.text import MOST_CHARACTERS, too_long

MOST_PAGES = 200
# A page with a picture and fewer characters than this holds a scan, and perhaps a scanner's stamp.
_FEWEST_CHARACTERS = 30


def read(data: bytes) -> Document:
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            if len(document) > MOST_PAGES:
                raise InputError(f"Longer than the limit of {MOST_PAGES} pages. Save each essay on its own.")
            pages = list(_pages(document))
    except pypdfium2.PdfiumError as error:
        raise damaged("PDF") from error
    glyphs = [glyph for page in pages for glyph in page.glyphs]
    shown = visible_looks((glyph.text, glyph.look) for glyph in glyphs)
    seen = [Page(page.height, [glyph for glyph in page.glyphs if glyph.look in shown]) for page in pages]
    return Document(paragraphs(seen), "".join(g.text for g in glyphs if g.look not in shown).strip())


def _pages(document: Any) -> Iterator[Page]:
    characters = 0
    for number, page in enumerate(document, 1):
        text = page.get_textpage()
        characters += (count := text.count_chars())
        if characters > MOST_CHARACTERS:
            raise too_long()
        if count < _FEWEST_CHARACTERS and _is_mostly_picture(page):
            raise InputError(
                f"Page {number} is a scan or a picture, with no text to read. Hand in the typed document."
            )
        yield Page(page.get_height(), [glyph for index in range(count) if (glyph := _glyph(text, index))])


def _is_mostly_picture(page: Any) -> bool:
    boxes = (picture.get_bounds() for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(area > page.get_width() * page.get_height() / 2) or (area > 0 and len(page.pdf) == 1)


def _glyph(text: Any, index: int) -> Glyph | None:
    """None for the spaces and line ends that PDFium itself guesses."""
    if raw.FPDFText_IsGenerated(text, index):
        return None
    code = raw.FPDFText_GetUnicode(text, index)
    character = "-" if raw.FPDFText_IsHyphen(text, index) else chr(min(code, 0x10FFFF))
    left, _, right, _ = text.get_charbox(index, loose=True)
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    colour = [ctypes.c_uint() for _ in range(4)]
    raw.FPDFText_GetCharOrigin(text, index, x, y)
    raw.FPDFText_GetMatrix(text, index, matrix)
    raw.FPDFText_GetFillColor(text, index, *colour)
    size = raw.FPDFText_GetFontSize(text, index) * math.hypot(matrix.c, matrix.d)
    # Some writers give every font the size 1 and scale the glyphs, so a small size needs a narrow box too.
    look = look_of(
        hidden=False, size=max(size, right - left), colour="".join(f"{c.value:02x}" for c in colour[:3])
    )
    return Glyph(character, x.value, right, y.value, max(size, right - left), look)
