"""The essays and scores that a table offers to learn from, and the rows that it cannot use."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import numpy as np

from aes_offline.errors import InputError, UsageError
from aes_offline.fitting.model import Array
from aes_offline.intake.rated import from_files, is_blank, read_rows, score_column
from aes_offline.intake.tables import Columns
from aes_offline.records import Essay
from aes_offline.scale import Scale, letter_grades, number

_LISTED_ROWS = 8
_STEPS = (10, 5, 2, 1, 0.5, 0.25, 0.1)
_MOST_STRAY_SHARE = 0.15


@dataclass
class Sample:
    essays: list[Essay]
    scores: Array
    """A column for each of `scales`. Past the first, NaN is a score that was not given."""
    scales: dict[str, Scale]
    notes: list[str] = field(default_factory=list)

    def leave_out(self, why: dict[int, str]) -> None:
        rows = defaultdict(list)
        for index, reason in why.items():
            rows[reason].append(self.essays[index])
        self.notes += [f"Left out {len(each)} ({reason}): {name_rows(each)}" for reason, each in rows.items()]
        kept = [index for index in range(len(self.essays)) if index not in why]
        self.essays, self.scores = [self.essays[index] for index in kept], self.scores[kept]

    def merge_duplicates(self) -> None:
        """An essay in twice would be tested on itself. It is kept once, with the mean of its scores."""
        places = defaultdict(list)
        for index, essay in enumerate(self.essays):
            places[" ".join(essay.text.casefold().split())].append(index)
        for same in (each for each in places.values() if len(each) > 1):
            self.scores[same[0]] = np.ma.masked_invalid(self.scores[same]).mean(axis=0).filled(np.nan)
        reason = "the same text as an earlier row, which takes the mean of their scores"
        self.leave_out({index: reason for same in places.values() for index in same[1:]})


def read_sample(
    table: Path, columns: Columns, names: Sequence[str], scales: Sequence[str], folder: Path | None = None
) -> Sample:
    listed = read_rows(table, columns, folder)
    # A row of totals has no essay, and its number must not stretch the scale.
    rows, empty = (
        [row for row in listed if row.text.strip() or row.error],
        [row for row in listed if not (row.text.strip() or row.error)],
    )
    if not rows:
        raise InputError(f"{table}: no row has an essay.")
    wanted: Sequence[str | None] = names or [None]
    found = list(dict.fromkeys(score_column(list(rows[0].kept), name) for name in wanted))
    if len(scales) not in (0, 1, len(found)):
        raise UsageError("Give --scale once for all score columns, or once for each.")
    stated = [Scale.parse(scale) for scale in scales] * (len(found) if len(scales) == 1 else 1)
    chosen = {name: stated[i] if stated else _find_scale(rows, name) for i, name in enumerate(found)}
    scores = np.array(
        [_values(rows, name, scale, is_stated=bool(stated)) for name, scale in chosen.items()]
    ).T
    sample = Sample(from_files(rows, folder) if folder else rows, scores, chosen)
    sample.notes += [f"Left out {len(empty)} (empty): {name_rows(empty)}"] * bool(empty)
    for name, column in zip(found[1:], scores.T[1:], strict=True):
        if missing := [rows[i] for i in np.flatnonzero(np.isnan(column) & ~np.isnan(scores[:, 0]))]:
            sample.notes.append(f"No score in {name!r}, so used for the others alone: {name_rows(missing)}")
    cells = {int(i): rows[i].kept[found[0]] for i in np.flatnonzero(np.isnan(scores[:, 0]))}
    why = {
        i: "no score" if is_blank(cell) else f"{cell.strip()[:20]!r} is no score" for i, cell in cells.items()
    }
    sample.leave_out(
        why | {i: essay.error.rstrip(".") for i, essay in enumerate(sample.essays) if essay.error}
    )
    return sample


def name_rows(rows: Sequence[Essay]) -> str:
    more = f" and {len(rows) - _LISTED_ROWS} more" if len(rows) > _LISTED_ROWS else ""
    return ", ".join(Path(row.source).name for row in rows[:_LISTED_ROWS]) + more


def _values(rows: Sequence[Essay], column: str, scale: Scale, *, is_stated: bool) -> list[float]:
    """Words such as "absent" are no score. A number off a stated scale is a mistake to be mended."""
    values = [scale.value(row.kept[column]) for row in rows]
    cells = [row.kept[column] for row in rows]
    off = [
        i
        for i, value in enumerate(values)
        if value is None and (number(cells[i]) is not None or letter_grades([cells[i]]))
    ]
    if off and is_stated:
        raise InputError(
            f"{column!r} has {cells[off[0]].strip()!r}, which is not on the scale {scale.description}: "
            f"{name_rows([rows[i] for i in off])}. Mend or empty those cells, or state another --scale."
        )
    if not is_stated and not scale.labels:
        # The mean of three raters is on no scale, and is still worth learning from.
        values = [*map(number, cells)]
    return [math.nan if value is None else value for value in values]


def _find_scale(rows: Sequence[Essay], column: str) -> Scale:
    cells = [cell for row in rows if not is_blank(cell := row.kept[column])]
    numbers = [value for cell in cells if (value := number(cell)) is not None]
    letters = [cell for cell in cells if letter_grades([cell])]
    if len(letters) > len(cells) / 2 and len(grades := letter_grades(letters)) > 1:
        return Scale.of_labels(grades)
    if len(set(map(str.strip, cells))) == 1 or (len(set(numbers)) == 1 and len(numbers) > len(cells) / 2):
        raise InputError(f"Every essay has the same score in {column!r}, so there is nothing to learn.")
    if len(numbers) <= len(cells) / 2:
        seen = ", ".join(map(repr, sorted({cell.strip()[:20] for cell in cells})[:_LISTED_ROWS])) or "none"
        raise InputError(
            f"The scores in {column!r} are neither numbers nor letter grades ({seen}). "
            "List them from lowest to highest with --scale, as in --scale poor,fair,good."
        )
    step = next((s for s in _STEPS if all(abs(v / s - round(v / s)) < 1e-6 for v in numbers)), _STEPS[-1])
    if strays := _strays(numbers):
        raise InputError(
            f"{column!r} has {', '.join(f'{value:g}' for value in sorted(strays))}, far from "
            "its other scores: "
            f"{name_rows([row for row in rows if number(row.kept[column]) in strays])}. "
            "If that is a code and "
            "no score, empty those cells. "
            "If it is a score, state the scale with --scale, as in --scale 0-100."
        )
    return Scale.between(round(min(numbers) / step) * step, round(max(numbers) / step) * step, step)


def _strays(numbers: Sequence[float]) -> set[float]:
    """Values cut off from the rest by a wide gap: a few of them, or any that look like a code."""
    distinct = sorted(set(numbers))
    if (
        0 < sum(value < 0 for value in numbers) <= _MOST_STRAY_SHARE * len(numbers)
        and distinct[0] != -distinct[-1]
    ):
        return {value for value in distinct if value < 0}
    for index, (low, high) in enumerate(pairwise(distinct), 1):
        for side, rest in ((distinct[index:], distinct[:index]), (distinct[:index], distinct[index:])):
            is_few = sum(value in side for value in numbers) <= _MOST_STRAY_SHARE * len(numbers)
            is_code = all(str(int(abs(value))).strip("9") == "" for value in side)
            usual_step = float(np.median(np.diff(rest))) if len(rest) > 1 else math.inf
            if (is_few or is_code) and high - low >= max(3 * usual_step, (rest[-1] - rest[0]) / 2):
                return set(side)
    return set()
