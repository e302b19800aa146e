"""`aes-offline score`."""

import sys
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

import typer

from aes_offline.cli import shared


def score(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Files, folders and tables of essays.")
    ],
    out: shared.Out = None,
    form: Annotated[
        Literal["table", "csv", "jsonl"], typer.Option("--format", help="How to print.")
    ] = "table",
    keep: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Carry a table's own column through. Repeatable."),
    ] = None,
    text_column: shared.TextColumn = None,
    id_column: shared.IdColumn = None,
    jobs: shared.Jobs = None,
    device: shared.Device = "auto",
    models: shared.Models = None,
) -> None:
    """Score essays from 1 to 6, and mark their arguments and mistakes."""
    from aes_offline.engine import Engine
    from aes_offline.intake.tables import Columns
    from aes_offline.reports.results import WRITERS
    from aes_offline.workspace.store import default_folder

    columns = Columns(text_column, id_column, tuple(dict.fromkeys(keep or ())))
    essays = shared.read_essays(paths, columns)
    workspace = out or default_folder(paths)
    engine, tally = Engine(models, device), Counter[str]()
    # Rows that stream to the same screen would tear the bar, and show progress themselves.
    show_bar = form == "table" or not sys.stdout.isatty()
    results = shared.assess_with_progress(engine, essays, workspace, jobs, tally, show_bar=show_bar)
    WRITERS[form](results, sys.stdout, columns.keep)
    shared.say_tally(engine, workspace, tally)
    raise typer.Exit(1 if tally["failed"] else 0)
