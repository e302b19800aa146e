"""The text of a file that holds one essay."""

import io
import zipfile
from collections.abc import Callable, Iterator
from typing import Any

import charset_normalizer

from aes_offline.errors import InputError

MOST_BYTES = 50 * 2**20

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_CHARACTERS = {
    f"{_WORD}{name}": text
    for name, text in (("tab", "\t"), ("ptab", "\t"), ("br", "\n"), ("cr", "\n"), ("noBreakHyphen", "-"))
}
# Tracked deletions, settings such as tab stops, and the second copy that Word keeps of a text box.
_NOT_BODY = {
    *(f"{_WORD}{name}" for name in ("del", "moveFrom", "pPr", "rPr")),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}


def decode(data: bytes) -> str:
    encodings = ["ascii", "utf_8", "utf_16", "cp1252"]
    # No limit on "mess": a weak essay, or one full of symbols, is still text.
    best = charset_normalizer.from_bytes(
        data, cp_isolation=encodings, threshold=10, preemptive_behaviour=False
    ).best()
    if best is None or "\x00" in str(best):
        raise InputError("This is not text in UTF-8, UTF-16 or Windows-1252. Save it again as UTF-8 text.")
    return str(best)


def read_docx(data: bytes) -> str:
    import docx

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        body = docx.Document(io.BytesIO(data)).element.body if unpacked <= 2 * MOST_BYTES else None
    except Exception as error:  # a broken file can fail anywhere in zipfile, lxml or python-docx
        raise InputError(
            "This Word file is damaged or has a password. Open it and save it again as .docx, without one."
        ) from error
    if body is None:
        raise InputError(f"This Word file unpacks to over {2 * MOST_BYTES >> 20} MB. Save its text alone.")
    return "".join(_word_text(body)).strip("\n")


def _word_text(element: Any) -> Iterator[str]:
    """Walks the XML, because python-docx's own text leaves out tracked insertions and text boxes."""
    for child in element:
        if child.tag == f"{_WORD}t":
            yield child.text or ""
        elif child.tag in _CHARACTERS:
            yield _CHARACTERS[child.tag]
        elif child.tag not in _NOT_BODY and child.tag != f"{_WORD}txbxContent":
            yield from _word_text(child)
    if element.tag == f"{_WORD}p":
        if element.find(f"{_WORD}pPr/{_WORD}rPr/{_WORD}del") is None:
            yield "\n"
        # A text box hangs from some point of a paragraph; read there, it would split a sentence.
        for box in element.iter(f"{_WORD}txbxContent"):
            if next(box.iterancestors(f"{_WORD}p", *_NOT_BODY)) is element:
                yield from _word_text(box)


READERS: dict[str, Callable[[bytes], str]] = {".txt": decode, ".md": decode, ".docx": read_docx}
