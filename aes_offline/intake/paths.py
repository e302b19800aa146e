"""From the paths that a user names to essays. Nothing is dropped without a word."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from aes_offline.errors import InputError, UsageError
from aes_offline.intake import documents, tables
from aes_offline.intake.tables import Columns
from aes_offline.records import EVALUATION_FILE, WORKSPACE_FILE, Essay

MOST_TABLE_BYTES = 2**30

_CLUTTER = re.compile(r"\..*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini", re.IGNORECASE)
_TEACHERS_NOTES = re.compile(r"(readme|prompt)\.(txt|md|docx)", re.IGNORECASE)
# The first bytes of this product's own CSV and JSON Lines results.
_OWN_RESULTS = re.compile(
    rb"(\xef\xbb\xbf)?(id,source,status,score,"
    rb'|\{"id": "[^\n]*?", "source": "[^\n]*?", "status": "[a-z]+", "score": [^,]+, "estimate": )'
)
_SAVE_AS = {
    ".gdoc": "This is a link to a Google Doc, not the document. Download it as .docx.",
    **dict.fromkeys((".zip", ".gz", ".7z", ".rar"), "Unpack this first, and score what is inside."),
    **dict.fromkeys((".xlsx", ".xls", ".ods", ".numbers"), "Save this table as .csv."),
    **dict.fromkeys(
        (".jpg", ".jpeg", ".png", ".heic"), "A picture has no text to read. Type it up as .docx or .txt."
    ),
}


@dataclass
class Intake:
    essays: list[Essay] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """What the folders held that is no student's work."""


def read_paths(paths: Iterable[Path], columns: Columns | None = None) -> Intake:
    """Files and folders in the order given; within a folder, by name."""
    intake = Intake()
    for path in paths:
        if not path.exists():
            raise UsageError(f"There is no file or folder {path}.")
        for file, name in _walk(path, path, intake) if path.is_dir() else [(path, path.name)]:
            source = _printable(str(file))
            try:
                data = _read(file)
                if file != path and _OWN_RESULTS.match(data[:4096]):
                    intake.skipped.append(source)
                else:
                    intake.essays += _essays(
                        data, file.suffix.lower(), _printable(name), source, columns or Columns()
                    )
            except InputError as error:
                intake.essays.append(Essay(_printable(name), source=source, error=str(error)))
    return intake


def _walk(folder: Path, root: Path, intake: Intake) -> Iterator[tuple[Path, str]]:
    try:
        children = sorted(folder.iterdir(), key=lambda child: (child.name.casefold(), child.name))
    except OSError as error:
        name, source = _printable(folder.relative_to(root).as_posix()), _printable(str(folder))
        intake.essays.append(Essay(name, source=source, error=f"Cannot open this folder: {error.strerror}."))
        return
    for child in children:
        is_folder = os.path.isdir(child)  # noqa: PTH112 - unlike Path.is_dir, it never raises
        is_ours = child.name.startswith(WORKSPACE_FILE) or child.name == EVALUATION_FILE
        is_note = folder == root and _TEACHERS_NOTES.fullmatch(child.name)
        if is_ours or is_note or _CLUTTER.fullmatch(child.name) or (is_folder and child.is_symlink()):
            intake.skipped.append(_printable(str(child)))
        elif is_folder:
            yield from _walk(child, root, intake)
        else:
            yield child, child.relative_to(root).as_posix()


def _read(file: Path) -> bytes:
    suffix = file.suffix.lower()
    if suffix not in documents.READERS and suffix not in tables.READERS:
        raise InputError(_SAVE_AS.get(suffix, "This kind of file is not read. Save it as .docx or .txt."))
    limit = MOST_TABLE_BYTES if suffix in tables.READERS else documents.MOST_BYTES
    try:
        if file.stat().st_size > limit:
            raise InputError(f"Larger than the limit of {limit >> 20:,} MB.")
        if not file.is_file():
            raise InputError("This is not an ordinary file.")
        return file.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot open this file: {error.strerror}.") from error


def _essays(data: bytes, suffix: str, name: str, source: str, columns: Columns) -> list[Essay]:
    if suffix in tables.READERS:
        return tables.read_table(data, suffix, name, source, columns)
    return [Essay(name, documents.READERS[suffix](data), source, kept=dict.fromkeys(columns.keep, ""))]


def _printable(name: str) -> str:
    """A file name need not be valid Unicode, but an id must be."""
    return name.encode("utf-8", "backslashreplace").decode("utf-8")
