"""Who handed in a file, from the name that a learning platform gave it."""

import re
from dataclasses import replace

from aes_offline.intake.documents.base import Document
from aes_offline.records import Student

_START = r"(?:^|/)"
_NO_DATE = r"(?!20\d\d_\d\d_|0)"
# "Persuasive Essay - Jane Doe.docx" has its title where Classroom puts the name.
_NO_TITLE = (
    r"(?![^/-]*\b(?i:essay|paper|assignment|draft|final|argument|writing|english|period|copy|unit|test)\b)"
)
_NAMES = {
    "Moodle": rf"{_START}(?P<name>[^/]+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)",
    "Blackboard": rf"{_START}[^/]+_(?P<id>[^/_]+)_attempt_\d{{4}}(?:-\d\d){{5}}",
    "Canvas": rf"{_START}(?P<name>[^/_\sA-Z]+)(?:_(?:LATE|late))?_{_NO_DATE}(?P<id>\d+)_"
    r"(?:\d+_.|(?:text|link)\.html$)",
    "Classroom": rf"{_START}{_NO_TITLE}(?P<name>[A-Z][^\s/\d]+(?: [A-Z][^\s/\d]*){{1,3}}) - [^/]+$",
}
_RECEIPT = re.compile(r"_attempt_\d{4}(-\d\d){5}\.txt$")


def student_of(name: str) -> Student | None:
    for platform, pattern in _NAMES.items():
        if match := re.search(pattern, name):
            found = match.groupdict()
            who = found.get("name") or found["id"]
            # Blind marking in Moodle calls everyone this.
            return Student(
                f"{who} {found['id']}" if who == "Participant" else who, found.get("id", ""), platform
            )
    return None


def is_receipt(name: str) -> bool:
    """Blackboard's note of an attempt, which lies beside the attempt's files."""
    return bool(_RECEIPT.search(name))


def from_receipt(name: str, text: str) -> Student | None:
    """The receipt has the student's full name, and their username even where that holds an underscore."""
    match = re.search(r"^Name: *(.+?) \((\S+)\)\s*$", text, re.MULTILINE)
    return Student(match[1], match[2], "Blackboard") if match and f"_{match[2]}_attempt_" in name else None


def is_link(name: str, student: Student | None) -> bool:
    return bool(student and student.platform == "Canvas" and name.endswith(f"_{student.id}_link.html"))


def without_canvas_heading(name: str, student: Student, document: Document) -> tuple[Student, Document]:
    """Canvas heads a typed answer with `Assignment: Student Name`, which the student did not write."""
    heading, _, rest = document.text.partition("\n")
    full_name = heading.rpartition(": ")[2]
    if student.platform == "Canvas" and name.endswith(f"_{student.id}_text.html") and full_name != heading:
        return replace(student, name=full_name), replace(document, text=rest)
    return student, document
