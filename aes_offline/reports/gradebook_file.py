"""A gradebook downloaded from Canvas, Moodle or Blackboard, read so that single cells can be changed
and no other byte.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from aes_offline.errors import InputError
from aes_offline.intake.documents.plain import detect
from aes_offline.scale import number

MOST_BYTES = 50 * 2**20

_BYTE_ORDERS = {b"\xff\xfe": "utf_16_le", b"\xfe\xff": "utf_16_be"}
_MOODLE_ID = re.compile(r"\D+?(\d+)")
_NOT_GRADES = re.compile(
    r"(?i)identifier|.*\b(maximum|modified|changed|status|name|e-?mail|feedback|online text)\b.*"
)


@dataclass(frozen=True)
class Cell:
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Pupil:
    row: int
    name: str
    id: str
    """As the platform's download has it."""
    other_ids: tuple[str, ...]


@dataclass(frozen=True)
class GradebookFile:
    source: str
    encoding: str
    delimiter: str
    rows: list[list[Cell]]
    """From the header down."""
    platform: str

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            if path.stat().st_size > MOST_BYTES:
                raise InputError(f"Larger than the limit of {MOST_BYTES >> 20} MB.")
            data = path.read_bytes()
            encoding = _BYTE_ORDERS.get(data[:2]) or detect(data).encoding.replace("ascii", "utf_8")
            source = data.decode(encoding)
        except (OSError, InputError, UnicodeError) as error:
            raise InputError(
                f"Cannot read the gradebook {path}. Give it as it was downloaded, as CSV. {error}"
            ) from error
        for delimiter in ",\t;":
            rows = _cells(source, delimiter)
            for top in range(min(len(rows), 10)):
                if platform := _platform(rows[top:]):
                    return cls(source, encoding, delimiter, rows[top:], platform)
        raise InputError(
            f"{path} is not a gradebook that this knows. "
            "Canvas's has the columns Student and ID, Blackboard's "
            "has Username, and Moodle's grading worksheet begins with Identifier. "
            "Give it as it was downloaded."
        )

    @cached_property
    def header(self) -> list[str]:
        return [cell.text.strip() for cell in self.rows[0]]

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {name.casefold(): index for index, name in reversed([*enumerate(self.header)])}

    def cell(self, row: int, column: int | str) -> str:
        if isinstance(column, str):
            column = self._columns.get(column.casefold(), len(self.rows[row]))
        return self.rows[row][column].text.strip() if column < len(self.rows[row]) else ""

    def pupils(self) -> list[Pupil]:
        found = []
        for row in range(1, len(self.rows)):
            others = ("SIS User ID", "SIS Login ID", "Student ID", "ID number", "Email address")
            if self.platform == "Canvas":
                name, id_ = self.cell(row, "Student"), self.cell(row, "ID")
            elif self.platform == "Blackboard":
                id_ = self.cell(row, "Username")
                name = f"{self.cell(row, 'First Name')} {self.cell(row, 'Last Name')}".strip() or id_
            else:
                match = _MOODLE_ID.fullmatch(self.cell(row, 0))
                # Blind marking leaves the names out.
                is_named = not _NOT_GRADES.fullmatch(self.header[1]) or "name" in self.header[1].lower()
                name, id_ = self.cell(row, int(is_named)), match[1] if match else ""
            if id_:
                found.append(
                    Pupil(row, name, id_, tuple(filter(None, (self.cell(row, each) for each in others))))
                )
        return found

    def grade_columns(self) -> list[int]:
        """Those that may take points.

        Moodle's headers are translated, so its column is known by its neighbour.
        """
        columns, pupils = list(enumerate(self.header)), self.pupils()
        if self.platform == "Canvas":
            return [i for i, name in columns if re.search(r"\(\d+\)$", name)]
        if self.platform == "Blackboard":
            return [i for i, name in columns if re.search(r"\| ?\d+$|\[Total Pts", name)]
        if "grade" in self._columns:
            return [self._columns["grade"]]
        same = (i for i, _ in columns[2:] if len({number(self.cell(p.row, i)) for p in pupils} - {None}) == 1)
        return [i - 1 for i in same if all(self.cell(pupil.row, i) for pupil in pupils)][-1:]

    def most_points(self, column: int) -> float | None:
        if self.platform == "Blackboard":
            match = re.search(r"Total Pts: *([\d.,]+)", self.header[column])
            return number(match[1]) if match else None
        if self.platform == "Moodle":
            return next((number(self.cell(pupil.row, column + 1)) for pupil in self.pupils()), None)
        rows = (
            row
            for row in range(len(self.rows))
            if self.cell(row, "Student").lower().split() == ["points", "possible"]
        )
        return next((number(self.cell(row, column)) for row in rows), None)

    def written(self, points: float) -> str:
        """With a decimal comma where the file's own numbers have one."""
        has_comma = any(re.fullmatch(r"\d+,\d\d?", cell.text) for row in self.rows[1:6] for cell in row)
        return f"{round(points, 2):g}".replace(".", "," if has_comma else ".")

    def with_cells(self, column: int, values: Mapping[int, str]) -> bytes:
        parts, done = [], 0
        for row, value in sorted(values.items()):
            cells = self.rows[row]
            cell = cells[column] if column < len(cells) else Cell("", cells[-1].end, cells[-1].end)
            is_quoted = self.delimiter in value or self.source[cell.start : cell.end].startswith('"')
            missing = self.delimiter * (column + 1 - len(cells))
            parts += [self.source[done : cell.start], missing, f'"{value}"' if is_quoted else value]
            done = cell.end
        return "".join([*parts, self.source[done:]]).encode(self.encoding)


def _cells(source: str, delimiter: str) -> list[list[Cell]]:
    """The csv module does not say where a cell stands, and writing with it would change the quoting."""
    pattern = re.compile(f'\ufeff?(?:"((?:[^"]++|"")*+)"|([^{delimiter}\r\n]*))({delimiter}|\r\n?|\n|\\Z)')
    rows: list[list[Cell]] = [[]]
    for match in pattern.finditer(source):
        rows[-1].append(
            Cell(match[2] if match[1] is None else match[1].replace('""', '"'), match.start(), match.start(3))
        )
        if match[3] != delimiter:
            rows.append([])
    return [row for row in rows if any(cell.text for cell in row)]


def _platform(rows: list[list[Cell]]) -> str:
    header = {cell.text.strip().casefold() for cell in rows[0]}
    if {"student", "id"} <= header:
        return "Canvas"
    is_numbered = len(rows) > 1 and all(_MOODLE_ID.fullmatch(row[0].text.strip()) for row in rows[1:])
    if "identifier" in header or (is_numbered and len(header) > 4 and "username" not in header):
        return "Moodle"
    return "Blackboard" if "username" in header else ""
