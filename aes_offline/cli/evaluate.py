"""`aes-offline evaluate`."""

import sys
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

import typer

from aes_offline.cli import shared
from aes_offline.errors import UsageError
from aes_offline.records import EVALUATION_FILE


def evaluate(
    table: Annotated[
        Path, typer.Argument(metavar="TABLE", help="Essays with the scores that people gave them.")
    ],
    essays: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder of essays, if the table holds file names.")
    ] = None,
    group: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Report by this column. Repeatable.")
    ] = None,
    form: Annotated[Literal["table", "json"], typer.Option("--format", help="How to print.")] = "table",
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Where the page with charts goes. [default: the workspace]"),
    ] = None,
    score_column: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The column of people's scores.")
    ] = None,
    rater_column: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="One rater's scores. Give it twice.")
    ] = None,
    text_column: shared.TextColumn = None,
    id_column: shared.IdColumn = None,
    out: shared.Out = None,
    jobs: shared.Jobs = None,
    device: shared.Device = "auto",
    models: shared.Models = None,
) -> None:
    """Compare the machine's scores with people's, overall and by group."""
    from aes_offline.engine import Engine
    from aes_offline.intake.rated import read_rated
    from aes_offline.intake.tables import Columns
    from aes_offline.metrics import evaluation
    from aes_offline.reports import evaluation as report
    from aes_offline.reports.files import replace_file
    from aes_offline.workspace.store import default_folder

    if html and html.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"--html names the page to write, so {html} must end in .html.")
    columns = Columns(text_column, id_column)
    rated = read_rated(
        table, columns, folder=essays, score=score_column, raters=rater_column or (), groups=group or ()
    )
    if rated.unscored:
        shared.say(f"Left out {rated.unscored} with no score from a person.")
    workspace = out or default_folder([essays or table])
    engine, tally = Engine(models, device), Counter[str]()
    results = list(shared.assess_with_progress(engine, rated.essays, workspace, jobs, tally))
    for result in results:
        if result.error:
            shared.say(f"Left out {result.id}: {result.error}")
    found = evaluation.evaluate(rated.humans, results)
    if form == "json":
        print(report.to_json(found))
    else:
        report.print_tables(found, sys.stdout)
    page = html or workspace / EVALUATION_FILE
    replace_file(page, report.to_html(found))
    shared.say_tally(engine, workspace, tally)
    shared.say(f"The page with charts is {page}")
    raise typer.Exit(1 if tally["failed"] else 0)
