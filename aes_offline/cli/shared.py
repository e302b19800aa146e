"""Options and steps that several subcommands have in common."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from aes_offline.records import Assessment, Essay
from aes_offline.reports.safe import for_terminal

if TYPE_CHECKING:
    from aes_offline.engine import Engine
    from aes_offline.workspace.job import Job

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

Prompt = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The question that was set, with any source texts.")
]
PromptColumn = Annotated[str | None, typer.Option(metavar="COLUMN", help="A table's column of prompts.")]
Model = Annotated[Path | None, typer.Option(metavar="FILE", help="A model that `fit` wrote.")]
Alerts = Annotated[Path | None, typer.Option(metavar="FILE", help="Your school's own list of alert phrases.")]
EssayFolder = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The folder of essays, if the table holds file names.")
]
Workspace = Annotated[Path, typer.Argument(metavar="PATH", help="A workspace, or the essays that made it.")]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]


_NAMED = 5


def say(message: str) -> None:
    print(for_terminal(message), file=sys.stderr)


def say_some(messages: Sequence[str], most: int = 20) -> None:
    for message in messages[:most]:
        say(message)
    if len(messages) > most:
        say(f"And {len(messages) - most} more such notes.")


def confirmed(question: str, *, yes: bool) -> bool:
    """A script is never asked, so it must say --yes."""
    return yes or (sys.stdin.isatty() and typer.confirm(question, err=True))


def read_essays(job: Job, keep: tuple[str, ...] = ()) -> list[Essay]:
    intake = job.read(keep)
    if skipped := intake.skipped:
        more = f" and {len(skipped) - _NAMED} more" if len(skipped) > _NAMED else ""
        say(f"Skipped, as no student's work: {', '.join(skipped[:_NAMED])}{more}")
    return intake.essays


def start_engine(job: Job, device: str) -> Engine:
    engine = job.engine(device)
    if engine.fitted and engine.fitted.warning:
        say(f"Warning: {engine.fitted.warning}")
    return engine


def with_progress[Item](items: Iterable[Item], total: int, *, shown: bool = True) -> Iterator[Item]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    hidden = not (shown and console.is_terminal)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=hidden) as bar:
        yield from bar.track(items, total, description="Scoring")


def tallied(results: Iterable[Assessment], tally: Counter[str]) -> Iterator[Assessment]:
    for result in results:
        tally.update([result.status, *{flag.kind for flag in result.flags}])
        yield result


def say_tally(engine: Engine, workspace: Path, tally: Counter[str]) -> None:
    statuses = ("scored", "withheld", "failed")
    counts = ", ".join(f"{tally[status]} {status}" for status in statuses)
    say(f"{sum(tally[status] for status in statuses)} in: {counts}. Model {engine.model} on {engine.device}.")
    if tally["alert"]:
        say(f"ALERT: {tally['alert']} with words that may mean a child is at risk. Read those today.")
    say(f"The essays and their results are kept in {workspace}")
