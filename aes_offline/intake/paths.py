"""From the paths that a user names to essays. Nothing is dropped without a word."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from aes_offline.errors import InputError, UsageError
from aes_offline.intake import documents, platforms, sheets, tables
from aes_offline.intake.documents.plain import decode
from aes_offline.intake.files import File, walk
from aes_offline.intake.tables import Columns
from aes_offline.intake.text import check_length, clean
from aes_offline.records import PACKET_SUFFIX, RATINGS_SUFFIX, WORKSPACE_FILE, Essay, Student

MOST_TABLE_BYTES = 2**30
FORMS = ".docx, .pdf, .odt, .rtf, .html, .txt, .md, .zip, .csv, .tsv, .xlsx and .jsonl"

_TEACHERS_NOTES = re.compile(r"(readme|prompt|rubric)\.\w+", re.IGNORECASE)
# The first bytes of this product's own tables, pages, markup and fitted models.
_OWN_RESULTS = re.compile(
    rb"(\xef\xbb\xbf)?(id,source,status,score,|student,id,(score,scored_by|rater,revision),"
    rb'|\{"id": "[^\n]*?", "source": "[^\n]*?", "status": "[a-z]+", "score": [^,]+, "estimate": '
    rb'|<[!?].{0,300}(generator" content|generator)="aes-offline"|\{\s*"kind": "aes-offline)',
    re.DOTALL,
)
_SAVE_AS = {
    ".gdoc": "This is a link to a Google Doc, not the document. Download it as .docx.",
    ".doc": "This is Word's old format. Open it in Word and save it as .docx.",
    ".pages": "Open this in Pages and export it as Word (.docx).",
    **dict.fromkeys((".gz", ".tar", ".7z", ".rar"), "Unpack this first, and score what is inside."),
    **dict.fromkeys((".xls", ".ods", ".numbers"), "Save this table as .xlsx or .csv."),
    **dict.fromkeys(
        (".jpg", ".jpeg", ".png", ".heic", ".gif", ".tif", ".tiff", ".bmp", ".webp"),
        "A picture has no text to read. Type it up as .docx or .txt.",
    ),
}


@dataclass
class Intake:
    essays: list[Essay] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """What the folders held that is no student's work."""


def read_paths(paths: Iterable[Path], columns: Columns | None = None, but: Collection[Path] = ()) -> Intake:
    """Files and folders in the order given; within a folder or zip, by name. Files in `but` are skipped."""
    intake, columns = Intake(), columns or Columns()
    unwanted, receipts = {path.resolve() for path in but}, dict[str, Student]()
    for path in paths:
        if not path.exists():
            raise UsageError(f"There is no file or folder {path}.")
        for file in walk(path):
            was_found = file.source != str(path)
            student = platforms.student_of(file.name if was_found else path.absolute().as_posix())
            student = receipts.get(file.name.partition("_attempt_")[0], student)
            try:
                if platforms.is_receipt(file.name):
                    intake.skipped.append(file.source)
                    if named := platforms.from_receipt(file.name, decode(file.read(documents.MOST_BYTES))):
                        receipts[file.name.partition("_attempt_")[0]] = named
                    continue
                is_wanted = not (was_found and _is_no_work(file, unwanted))
                essays = _essays(file, student, columns, was_found=was_found) if is_wanted else None
                intake.essays += essays or []
                intake.skipped += [file.source] * (essays is None)
            except InputError as error:
                intake.essays.append(Essay(file.name, source=file.source, error=str(error), student=student))
    return intake


def read_text(path: Path, what: str, *, unwrap: bool = True) -> str:
    """A prompt or a rubric, from any kind of document."""
    try:
        if path.suffix.lower() not in documents.READERS:
            raise InputError("Save it as .txt, .docx or .pdf.")
        data = next(walk(path)).read(documents.MOST_BYTES)
        text = documents.read_document(data, path.suffix.lower()).text
        if not (text := (clean(text) if unwrap else text).strip()):
            raise InputError("It has no text.")
    except InputError as error:
        raise UsageError(f"Cannot read the {what} {path}. {error}") from error
    return text


def is_own_result(data: bytes) -> bool:
    return bool(_OWN_RESULTS.match(data[:4096])) or (data.startswith(b"PK") and sheets.is_ours(data))


def is_own_model(data: bytes) -> bool:
    return data.startswith(b'{"kind": "aes-offline fitted model"')


def _is_no_work(file: File, unwanted: set[Path]) -> bool:
    return (
        file.is_clutter
        or file.name.rpartition("/")[2].startswith(WORKSPACE_FILE)
        or file.suffix in (PACKET_SUFFIX, RATINGS_SUFFIX)
        or bool(_TEACHERS_NOTES.fullmatch(file.name))
        or bool(unwanted and Path(file.source).resolve() in unwanted)
    )


def _essays(file: File, student: Student | None, columns: Columns, *, was_found: bool) -> list[Essay] | None:
    """None for this product's own results, found among the essays."""
    is_table = file.suffix in tables.READERS
    data = file.read(MOST_TABLE_BYTES if is_table else documents.MOST_BYTES)
    if was_found and is_own_result(data):
        return None
    if is_table:
        return tables.read_table(data, file.suffix, file.name, file.source, columns)
    if file.suffix not in documents.READERS:
        raise InputError(
            _SAVE_AS.get(file.suffix, "This kind of file is not read. Save it as .docx or .txt.")
        )
    if platforms.is_link(file.name, student):
        raise InputError("The student handed in a link, not an essay. Download what it points to.")
    document = documents.read_document(data, file.suffix)
    check_length(document.text)
    if student:
        student, document = platforms.without_canvas_heading(file.name, student, document)
    essay = Essay(file.name, document.text, file.source, student=student, hidden=document.hidden)
    return [replace(essay, kept=dict.fromkeys(columns.keep, ""))]
