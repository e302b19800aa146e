"""A table of essays that people have scored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from aes_offline.errors import InputError, UsageError
from aes_offline.intake import tables
from aes_offline.intake.paths import read_paths
from aes_offline.intake.tables import Columns, find_column, present
from aes_offline.records import SCORES, Essay, HumanScores

SCORE_NAMES = ("score", "grade", "holistic_essay_score", "human_score")
RATER_NAMES = (("rater1", "rater_1", "score1", "score_1"), ("rater2", "rater_2", "score2", "score_2"))
FILE_NAMES = ("file", "filename", "file_name", "path")

_BLANK = frozenset({"", "na", "n/a", "nan", "null", "none", "-"})


@dataclass(frozen=True)
class Rated:
    essays: list[Essay]
    humans: list[HumanScores]
    unscored: int
    """Rows left out because no person had scored them."""


def read_rated(
    table: Path,
    columns: Columns,
    *,
    folder: Path | None = None,
    score: str | None = None,
    raters: Sequence[str] = (),
    groups: Sequence[str] = (),
) -> Rated:
    """With `folder`, the table holds the names of files in it instead of their text."""
    if table.suffix.lower() not in tables.READERS:
        raise UsageError(f"{table} is not a .csv, .tsv or .jsonl table.")
    rows = read_paths(
        [table], replace(columns, keep_all=True, usual=FILE_NAMES if folder else columns.usual)
    ).essays
    if not rows or (rows[0].error and not rows[0].kept):
        raise InputError(f"{table}: {rows[0].error if rows else 'The table has no rows.'}")
    header = list(rows[0].kept)
    score, raters = _score_columns(header, score, raters)
    found = {name: find_column(header, [name], "--group") for name in groups}
    essays, humans = [], []
    for row in rows:
        given = _score(row, score)
        if given is None and not row.error:
            continue
        both = [value for rater in raters if (value := _score(row, rater)) is not None]
        membership = {name: row.kept[column].strip() for name, column in found.items()}
        essays.append(row)
        humans.append(HumanScores(given, (both[0], both[1]) if len(both) == 2 else None, membership))
    if all(human.score is None for human in humans):
        raise InputError(f"{table}: no row has a score in {score!r}.")
    return Rated(_from_files(essays, folder) if folder else essays, humans, len(rows) - len(essays))


def _score_columns(header: list[str], score: str | None, raters: Sequence[str]) -> tuple[str, list[str]]:
    """Without a column of settled scores, the first rater's stands for it."""
    if len(raters) not in (0, 2):
        raise UsageError("Give --rater-column twice, once for each rater.")
    pair = [find_column(header, [name], "--rater-column") for name in raters]
    if not pair and all(present(header, names) for names in RATER_NAMES):
        pair = [find_column(header, names, "--rater-column") for names in RATER_NAMES]
    if pair and not score and not present(header, SCORE_NAMES):
        return pair[0], pair
    # Beside a `score`, a `grade` is the student's year at school.
    names = [score] if score else present(header, ["score"]) or SCORE_NAMES
    return find_column(header, names, "--score-column"), pair


def _score(row: Essay, column: str) -> int | None:
    cell = row.kept[column].strip()
    if row.error or cell.casefold() in _BLANK:
        return None
    try:
        return SCORES[SCORES.index(float(cell.replace(",", ".")))]
    except ValueError:
        raise InputError(
            f"{row.source}: {column!r} is {cell[:30]!r}, but the model gives whole scores from "
            f"{SCORES[0]} to {SCORES[-1]}. Scores on another scale cannot be compared with its own."
        ) from None


def _from_files(rows: list[Essay], folder: Path) -> list[Essay]:
    """A name may leave out the file's ending, if only one file then fits."""
    files: dict[str, list[Essay]] = {}
    for essay in read_paths([folder]).essays:
        for name in {essay.id, essay.id.removesuffix(PurePosixPath(essay.id).suffix)}:
            files.setdefault(name.casefold(), []).append(essay)
    essays = []
    for row in rows:
        fits = files.get(row.text.strip().replace("\\", "/").casefold(), [])
        problem = f"{'More than one' if fits else 'No'} file in {folder} is called {row.text[:80]!r}."
        essays.append(fits[0] if len(fits) == 1 else replace(row, text="", error=row.error or problem))
    return essays
