"""Options and steps that several subcommands have in common."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from aes_offline.errors import UsageError
from aes_offline.records import Assessment, Essay
from aes_offline.reports.safe import for_terminal

if TYPE_CHECKING:
    from aes_offline.engine import Engine
    from aes_offline.intake.tables import Columns

Device = Annotated[Literal["auto", "cpu", "cuda"], typer.Option(help="Where the models run.")]
Jobs = Annotated[
    int | None,
    typer.Option(min=1, max=61, metavar="N", help="Essays at once. [default: what the machine affords]"),
]
Models = Annotated[Path | None, typer.Option(metavar="DIR", help="Another model pack than the shipped one.")]
Out = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", help="The workspace. [default: one for these paths, in your local data folder]"
    ),
]
TextColumn = Annotated[str | None, typer.Option(metavar="COLUMN", help="A table's column of essays.")]
IdColumn = Annotated[str | None, typer.Option(metavar="COLUMN", help="A table's column of ids.")]

_NAMED = 5


def say(message: str) -> None:
    print(for_terminal(message), file=sys.stderr)


def read_essays(paths: Sequence[Path], columns: "Columns") -> list[Essay]:
    from aes_offline.intake.paths import read_paths

    intake = read_paths(paths, columns)
    if skipped := intake.skipped:
        more = f" and {len(skipped) - _NAMED} more" if len(skipped) > _NAMED else ""
        say(f"Skipped, as no student's work: {', '.join(skipped[:_NAMED])}{more}")
    if not intake.essays:
        raise UsageError(
            f"No essays in {', '.join(map(str, paths))}. It reads .txt, .docx, .csv and .jsonl files."
        )
    return intake.essays


def assess_with_progress(
    engine: "Engine",
    essays: Sequence[Essay],
    workspace: Path,
    jobs: int | None,
    tally: Counter[str],
    *,
    show_bar: bool = True,
) -> Iterator[Assessment]:
    """Counts each status into `tally` as the results pass."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from aes_offline.workspace.batch import assess_into

    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    hidden = not (show_bar and console.is_terminal)
    bar = Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=hidden)
    with bar, closing(assess_into(workspace, engine, essays, jobs)) as results:
        for assessment in bar.track(results, len(essays), description="Scoring"):
            tally[assessment.status] += 1
            yield assessment


def say_tally(engine: "Engine", workspace: Path, tally: Counter[str]) -> None:
    counts = ", ".join(f"{tally[status]} {status}" for status in ("scored", "withheld", "failed"))
    say(f"{tally.total()} in: {counts}. Model {engine.model} on {engine.device}.")
    say(f"The essays and their results are kept in {workspace}")
