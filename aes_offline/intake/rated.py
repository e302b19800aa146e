"""A table of essays that people have scored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from aes_offline.errors import InputError, UsageError
from aes_offline.intake import tables
from aes_offline.intake.paths import read_paths
from aes_offline.intake.tables import Columns, find_column, present
from aes_offline.records import Essay, HumanScores
from aes_offline.scale import Scale

SCORE_NAMES = ("score", "grade", "holistic_essay_score", "human_score", "overall")
RATER_NAMES = (("rater1", "rater_1", "score1", "score_1"), ("rater2", "rater_2", "score2", "score_2"))
FILE_NAMES = ("file", "filename", "file_name", "path")

_BLANK = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-"})


@dataclass(frozen=True)
class Rated:
    essays: list[Essay]
    humans: list[HumanScores]
    unscored: int
    """Rows left out because no person had scored them."""


def read_rows(table: Path, columns: Columns, folder: Path | None = None) -> list[Essay]:
    """Each row with all its cells in `kept`. With `folder`, the table names files in it."""
    if table.suffix.lower() not in tables.READERS:
        raise UsageError(f"{table} is not a workspace, nor a .csv, .tsv, .xlsx or .jsonl table.")
    columns = replace(columns, keep_all=True, usual=FILE_NAMES if folder else columns.usual)
    rows = read_paths([table], columns).essays
    if not rows or (rows[0].error and not rows[0].kept):
        raise InputError(f"{table}: {rows[0].error if rows else 'The table has no rows.'}")
    return rows


def score_column(header: Sequence[str], name: str | None) -> str:
    # Beside a `score`, a `grade` is the student's year at school.
    return find_column(
        header, [name] if name else present(header, ["score"]) or SCORE_NAMES, "--score-column"
    )


def is_blank(cell: str) -> bool:
    return cell.strip().casefold() in _BLANK


def read_rated(
    table: Path,
    columns: Columns,
    scale: Scale,
    *,
    folder: Path | None = None,
    score: str | None = None,
    learned: str = "",
    raters: Sequence[str] = (),
    groups: Sequence[str] = (),
) -> Rated:
    """`learned` names the column that a fitted model learned, which is used if `score` names none."""
    rows = read_rows(table, columns, folder)
    header = list(rows[0].kept)
    score, raters = _score_columns(
        header, score or next(iter(present(header, [learned] * bool(learned))), None), raters
    )
    found = {name: find_column(header, [name], "--group") for name in groups}
    essays, humans = [], []
    for row in rows:
        given = _score(row, score, scale)
        if given is None and not row.error:
            continue
        both = [value for rater in raters if (value := _score(row, rater, scale)) is not None]
        membership = {name: row.kept[column].strip() for name, column in found.items()}
        essays.append(row)
        humans.append(HumanScores(given, (both[0], both[1]) if len(both) == 2 else None, membership))
    if all(human.score is None for human in humans):
        raise InputError(f"{table}: no row has a score in {score!r}.")
    return Rated(from_files(essays, folder) if folder else essays, humans, len(rows) - len(essays))


def from_files(rows: list[Essay], folder: Path) -> list[Essay]:
    """The files that the rows name. A name may leave out its folder or ending, if only one file then fits."""
    files: dict[str, list[Essay]] = {}
    loosely: dict[str, list[Essay]] = {}
    for essay in read_paths([folder]).essays:
        path = PurePosixPath(essay.id)
        files.setdefault(essay.id.casefold(), []).append(essay)
        for name in {essay.id.removesuffix(path.suffix), path.name, path.stem}:
            loosely.setdefault(name.casefold(), []).append(essay)
    files = loosely | files
    return [_named(row, files, folder) for row in rows]


def _named(row: Essay, files: Mapping[str, list[Essay]], folder: Path) -> Essay:
    fits = files.get(row.text.strip().replace("\\", "/").casefold(), [])
    if len(fits) == 1:
        return replace(fits[0], kept=row.kept, prompt=row.prompt)
    problem = f"{'More than one' if fits else 'No'} file in {folder} is called {row.text[:80]!r}."
    return replace(row, text="", error=row.error or problem)


def _score_columns(header: list[str], score: str | None, raters: Sequence[str]) -> tuple[str, list[str]]:
    """Without a column of settled scores, the first rater's stands for it."""
    if len(raters) not in (0, 2):
        raise UsageError("Give --rater-column twice, once for each rater.")
    pair = [find_column(header, [name], "--rater-column") for name in raters]
    if not pair and all(present(header, names) for names in RATER_NAMES):
        pair = [find_column(header, names, "--rater-column") for names in RATER_NAMES]
    if pair and not score and not present(header, SCORE_NAMES):
        return pair[0], pair
    return score_column(header, score), pair


def _score(row: Essay, column: str, scale: Scale) -> float | None:
    cell = row.kept[column].strip()
    if row.error or is_blank(cell):
        return None
    if (value := scale.value(cell)) is None:
        raise InputError(
            f"{row.source}: {column!r} is {cell[:30]!r}, but the model's scores are {scale.description}. "
            "Scores on another scale cannot be compared with its own. To learn your scale, use "
            "`aes-offline fit`, then give its file to --model."
        )
    return value
