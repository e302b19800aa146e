"""Tables with an essay a row. Every cell stays text, so an id such as 00123 survives."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from aes_offline.errors import InputError
from aes_offline.intake.documents.plain import decode
from aes_offline.intake.sheets import read_sheets
from aes_offline.intake.text import MOST_CHARACTERS, too_long
from aes_offline.records import Essay, Student

TEXT_NAMES = ("text", "essay", "full_text", "essay_text", "response")
# In order of preference: an essay's own id, then its writer's.
ID_NAMES = ("id", "essay_id_comp", "essay_id", "text_id", "student_id", "student", "name")
STUDENT_NAMES = ("student", "student_name", "name", "full_name")

_TITLE_ROWS, _TITLE_CHARACTERS = 20, 100_000


@dataclass(frozen=True)
class Columns:
    """The columns that the user named; the usual names are looked for otherwise."""

    text: str | None = None
    id: str | None = None
    keep: tuple[str, ...] = ()
    prompt: str | None = None
    keep_all: bool = False
    usual: tuple[str, ...] = TEXT_NAMES

    @property
    def text_names(self) -> tuple[str, ...]:
        return (self.text,) if self.text else self.usual


@dataclass(frozen=True)
class Row:
    line: int | str
    cells: Sequence[tuple[str, str]]
    error: str | None = None


def read_table(data: bytes, suffix: str, name: str, source: str, columns: Columns) -> list[Essay]:
    """A bad row fails alone. A table whose columns are unclear fails whole."""
    header, rows = READERS[suffix](data, columns)
    text = find_column(header, columns.text_names, "--text-column")
    named = [columns.id] if columns.id else present(header, ID_NAMES)[:1]
    id_ = find_column(header, named, "--id-column") if named else None
    kept = {column: find_column(header, [column], "--keep") for column in columns.keep}
    kept |= {column: column for column in header if columns.keep_all and column != text}
    prompt = find_column(header, [columns.prompt], "--prompt-column") if columns.prompt else ""
    who = [next((c for c in header if _key(c) in names), "") for names in (STUDENT_NAMES, ("student_id",))]
    essays = []
    for row in rows:
        cells = dict(row.cells)
        error = row.error or (None if text in cells else f"Line {row.line} has no text in {text!r}.")
        error = error or (str(too_long()) if len(cells[text]) > MOST_CHARACTERS else None)
        own_id = cells.get(id_, "").strip() if id_ else ""
        values = {column: cells.get(found, "") for column, found in kept.items()}
        place = f"{source}:{row.line}"
        full_name, number = (cells.get(column, "").strip() if column else "" for column in who)
        essays.append(
            Essay(
                own_id or f"{name}:{row.line}",
                "" if error else cells[text],
                place,
                error,
                values,
                cells.get(prompt, "") if prompt else "",
                Student(full_name or number, number) if full_name or number else None,
            )
        )
    return essays


def find_column(header: Sequence[str], names: Sequence[str], option: str) -> str:
    matches = [column for column in header if _key(column) in map(_key, names)]
    if len(matches) == 1:
        return matches[0]
    problem = "More than one column" if matches else "No column"
    listed = ", ".join(repr(column[:40]) for column in header[:40] if column)
    raise InputError(
        f"{problem} is called {' or '.join(names)}. Name one with {option}. The columns are: {listed}."
    )


def present(header: Sequence[str], names: Sequence[str]) -> list[str]:
    return [name for name in names if _key(name) in map(_key, header)]


def _key(column: str) -> str:
    return re.sub(r"[\s_-]+", "_", column.strip().casefold())


def _header(top: Sequence[list[str]], columns: Columns) -> tuple[tuple[int, bool, int, int], int]:
    """How well the likeliest of the first rows serves as the header, and which it is."""
    wanted = {*map(_key, columns.text_names)}

    def fitness(index: int) -> tuple[int, bool, int, int]:
        keys = [*map(_key, top[index])]
        names = sum(key in wanted or key in ID_NAMES for key in keys) if wanted & {*keys} else 0
        return names, sum(map(bool, keys)) > 1, -index, len(keys)

    return max(((fitness(index), index) for index in range(len(top))), default=((-1, False, 0, 0), 0))


def _workbook(data: bytes, columns: Columns) -> tuple[list[str], list[Row]]:
    """Every sheet that has the text column."""
    sheets = [(*_header(rows[:_TITLE_ROWS], columns), name, rows) for name, rows in read_sheets(data) if rows]
    if not sheets:
        raise InputError("The table is empty.")
    chosen = [sheet for sheet in sheets if sheet[0][0]] or sheets[:1]
    header, found = list[str](), []
    for _, index, name, rows in chosen:
        own = rows[index]
        header += [column for column in own if column not in header]
        found += [
            Row(
                f"{name}:{line}" if len(chosen) > 1 else line,
                list(zip(own, cells + [""] * len(own), strict=False)),
            )
            for line, cells in enumerate(rows[index + 1 :], index + 2)
            if any(map(str.strip, cells)) and cells != own
        ]
    return header, found


def _delimited(data: bytes, columns: Columns) -> tuple[list[str], list[Row]]:
    """The header is the first row that names the text column, under whichever delimiter does so."""
    csv.field_size_limit(2**31 - 1)
    text, guesses = decode(data), []
    for delimiter in ",;\t":
        top = list(
            islice(
                csv.reader(io.StringIO(text[:_TITLE_CHARACTERS], newline=""), delimiter=delimiter),
                _TITLE_ROWS,
            )
        )
        fitness, index = _header(top, columns)
        guesses += [(fitness, index, delimiter, cells) for cells in top[index : index + 1]]
    if not guesses:
        raise InputError("The table is empty.")
    _, index, delimiter, header = max(guesses, key=lambda guess: guess[0])
    return header, list(_delimited_rows(text, delimiter, index, header))


def _delimited_rows(text: str, delimiter: str, header_index: int, header: list[str]) -> Iterator[Row]:
    # Strict, because one unclosed quote would otherwise pour the next essays into this one.
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    line = 1
    try:
        for index, cells in enumerate(reader):
            if index > header_index and any(cell.strip() for cell in cells) and cells != header:
                spilled = any(cell.strip() for cell in cells[len(header) :])
                error = (
                    f"Line {line} has more cells than the header. Put its text in quotes."
                    if spilled
                    else None
                )
                yield Row(line, list(zip(header, cells, strict=False)), error)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"The row at line {line} has a stray or unclosed quote. Save the table again from a spreadsheet."
        ) from error


def _json_lines(data: bytes, columns: Columns) -> tuple[list[str], list[Row]]:
    rows = []
    for line, record in enumerate(re.split("\r\n?|\n", decode(data)), 1):
        if not record.strip():
            continue
        try:
            fields = json.loads(record, parse_int=str, parse_float=str).items()
            nested = present([k for k, v in fields if isinstance(v, list | dict | bool)], columns.text_names)
            cells = [(k, v if isinstance(v, str) else "" if v is None else json.dumps(v)) for k, v in fields]
            rows.append(Row(line, cells, f"On line {line}, {nested[0]!r} is not text." if nested else None))
        except ValueError, AttributeError, RecursionError:
            rows.append(Row(line, [], f"Line {line} is not one JSON object."))
    if not any(row.cells for row in rows):
        raise InputError("No line is a JSON object. JSON Lines has one object, whole, on each line.")
    return list({column: None for row in rows for column, _ in row.cells}), rows


READERS: dict[str, Callable[[bytes, Columns], tuple[list[str], list[Row]]]] = {
    ".csv": _delimited,
    ".tsv": _delimited,
    ".xlsx": _workbook,
    ".jsonl": _json_lines,
}
