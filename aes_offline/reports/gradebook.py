"""Plans which of a gradebook's cells get which points. Only final scores go in, and nobody is guessed."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path, PurePosixPath

import numpy as np

from aes_offline.errors import UsageError
from aes_offline.reports.files import replace_file
from aes_offline.reports.gradebook_file import GradebookFile, Pupil
from aes_offline.reports.sections import Section
from aes_offline.scale import Scale, number
from aes_offline.workspace.entry import Entry
from aes_offline.workspace.roster import Roster


@dataclass
class Plan:
    book: GradebookFile
    column: int
    cells: dict[int, str] = field(default_factory=dict)
    changes: list[tuple[str, ...]] = field(default_factory=list)
    left: list[tuple[str, ...]] = field(default_factory=list)

    def sections(self) -> list[Section]:
        title = f"{len(self.changes)} changes to {self.book.header[self.column]} ({self.book.platform})"
        left = Section(f"{len(self.left)} left as they are", ("Student", "Why"), self.left)
        return [Section(title, ("Student", "Score", "By", "Now", "Will be"), self.changes), left]

    def write(self, original: Path, folder: Path) -> Path:
        path = folder / f"{original.stem}-filled{original.suffix}"
        replace_file(path, self.book.with_cells(self.column, self.cells))
        return path


def choose_column(book: GradebookFile, name: str | None) -> int:
    columns, wanted = book.grade_columns(), (name or "").strip().casefold()
    titles = {i: book.header[i].casefold() for i in columns}
    exact = [
        i
        for i in columns
        if wanted in (titles[i], re.sub(r" *(\(\d+\)|\[Total.*|\|.*)$", "", titles[i], flags=re.I))
    ]
    if not name and book.platform == "Moodle" and columns:
        return columns[0]
    if name and len(exact) == 1:
        return exact[0]
    listed = ", ".join(repr(book.header[i]) for i in columns) or "none"
    raise UsageError(f"Name one column to fill, with --column. The gradebook's assignments are: {listed}.")


def parse_points(text: str | None, scale: Scale, most: float | None) -> dict[float, float]:
    """From `1=55,2=65,...`, or `same`.

    On a fine scale the scores between two that are given lie between their points.
    """
    if not text:
        raise UsageError(
            "Say what each score is worth, with --points "
            f"{','.join(f'{s}=POINTS' for s in scores_to_price(scale))}, or with "
            "--points same. A score is not a percentage: a middling essay is usually a pass."
        )
    pairs = re.findall(r"([^=,;\s][^=,;]*?) *= *([^,;\s]*)", text)
    points = {value: value for value in scale.values} if text.strip() == "same" and not scale.labels else {}
    for score, worth in pairs:
        if (
            (value := scale.value(score)) is None
            or (given := number(worth)) is None
            or given < 0
            or value in points
        ):
            raise UsageError(
                f"In the points, {score}={worth} does not give one of {scale.description} a number, once."
            )
        points[value] = given
    if len(pairs) != len([part for part in re.split("[,;]", text) if part.strip()]) and pairs:
        raise UsageError("Write the points as SCORE=POINTS, with commas between them and a dot for decimals.")
    needed = scale.values if len(scale.values) <= 13 else (scale.values[0], scale.values[-1])
    if missing := [str(scale.score(value)) for value in needed if value not in points]:
        raise UsageError(f"Give the points for {', '.join(missing)} too.")
    if any(low > high for low, high in pairwise(points[value] for value in sorted(points))):
        raise UsageError("A higher score is given fewer points than a lower one. Check the points.")
    if most and max(points.values()) > most:
        raise UsageError(
            f"That column is out of {most:g}, and the top score is given {max(points.values()):g}."
        )
    return dict(sorted(points.items()))


def plan(
    roster: Roster, book: GradebookFile, column: int, points: dict[float, float], *, overwrite: bool
) -> Plan:
    result, pupils = Plan(book, column), book.pupils()
    essays = _match(roster.present(), pupils, book.platform)
    for pupil in pupils:
        own, now = essays.get(pupil.row, []), book.cell(pupil.row, column)
        final = roster.final(own[0].key) if len(own) == 1 else None
        # Blackboard writes this where work waits for a grade.
        is_filled = now not in ("", "-", "Needs Grading", "In Progress")
        if not final or final.value is None:
            why = (
                "no essay found"
                if not own
                else f"handed in {len(own)} files"
                if len(own) > 1
                else "no final score yet"
            )
            result.left.append((pupil.name, why))
        elif is_filled and (not overwrite or now.upper() in ("EX", "EXEMPT", "EXCUSED")):
            result.left.append((pupil.name, f"already has {now}"))
        else:
            result.cells[pupil.row] = book.written(
                float(np.interp(final.value, [*points], [*points.values()]))
            )
            result.changes.append((pupil.name, str(final.score), final.by, now, result.cells[pupil.row]))
    result.left += [
        (entry.name, "not matched to one student in the gradebook") for entry in essays.get(0, [])
    ]
    return result


def _match(entries: list[Entry], pupils: list[Pupil], platform: str) -> dict[int, list[Entry]]:
    """By row; 0 for no match.

    The platform's own id decides. Without one, only an exact id or whole name does.
    """
    signs = {
        pupil.row: {("own", pupil.id.casefold()), ("name", _words(pupil.name))}
        | {("id", id_.casefold()) for id_ in (*pupil.other_ids, *[pupil.id] * (platform != "Moodle"))}
        for pupil in pupils
    }
    counts = Counter(sign for each in signs.values() for sign in each)
    rows = {sign: row for row, each in signs.items() for sign in each if counts[sign] == 1}
    found = defaultdict(list)
    for entry in entries:
        student, stem = entry.student, PurePosixPath(entry.id).stem
        if student and student.platform == platform:
            keys = [("own", student.id.casefold())]
        elif student:
            keys = [
                ("name", _words(student.name)),
                *[("id", (student.id or student.name).casefold())] * (not student.platform),
            ]
        else:
            keys = [
                ("name", _words(stem)),
                *[("id", stem.casefold())] * (len(stem) > 3 or not stem.isdigit()),
            ]
        fits = {rows[key] for key in keys if key in rows}
        found[fits.pop() if len(fits) == 1 else 0].append(entry)
    return found


def _words(name: str) -> str:
    """`Doe, Jane` and `jane_doe` alike."""
    last, _, first = name.casefold().partition(",")
    return " ".join(re.findall(r"[^\W_]+", f"{first} {last}"))


def scores_to_price(scale: Scale) -> list[object]:
    return [*scale.scores] if len(scale.scores) <= 13 else [scale.scores[0], scale.scores[-1]]
