"""Plain text, in the encodings that editors and spreadsheets save."""

import charset_normalizer

from aes_offline.errors import InputError
from aes_offline.intake.documents.base import Document


def detect(data: bytes) -> charset_normalizer.CharsetMatch:
    encodings = ["ascii", "utf_8", "utf_16", "cp1252"]
    # No limit on "mess": a weak essay, or one full of symbols, is still text.
    best = charset_normalizer.from_bytes(
        data, cp_isolation=encodings, threshold=10, preemptive_behaviour=False
    ).best()
    if best is None or "\x00" in str(best):
        raise InputError("This is not text in UTF-8, UTF-16 or Windows-1252. Save it again as UTF-8 text.")
    return best


def decode(data: bytes) -> str:
    return str(detect(data))


def read(data: bytes) -> Document:
    return Document(decode(data))
