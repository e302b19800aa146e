"""The cells of an Excel workbook, as the text that Excel shows."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, time
from typing import Any

from aes_offline.errors import InputError

MOST_UNPACKED_BYTES = 2**30
CREATOR = "aes-offline"


def is_ours(data: bytes) -> bool:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, archive.open("docProps/core.xml") as about:
            return f">{CREATOR}</dc:creator>".encode() in about.read(4096)
    except zipfile.BadZipFile, KeyError:
        return False


def read_sheets(data: bytes) -> Iterator[tuple[str, list[list[str]]]]:
    """Each sheet's name and rows. A formula gives the value that was last shown."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.filelist) > MOST_UNPACKED_BYTES:
                raise InputError(
                    f"This workbook unpacks to over the limit of {MOST_UNPACKED_BYTES >> 30} GB."
                )
        with (
            warnings.catch_warnings(action="ignore"),
            closing(openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)) as book,
        ):
            for sheet in book.worksheets:
                # Some writers state a size that is too small, and rows past it would be dropped.
                sheet.reset_dimensions()
                yield sheet.title, [[_shown(cell) for cell in row] for row in sheet.iter_rows()]
    except InputError:
        raise
    except Exception as error:  # a broken file can fail anywhere in zipfile, the XML parser or openpyxl
        raise InputError("This workbook is damaged or has a password. Save it again, without one.") from error


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return re.sub("_x([0-9A-F]{4})_", lambda escape: chr(int(escape[1], 16)), value)
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value)
    if cell.number_format.endswith("%"):
        return f"{100 * value:.10g}%"
    width = len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 0
    return str(int(value)).zfill(width) if value == int(value) else f"{value:.15g}"
