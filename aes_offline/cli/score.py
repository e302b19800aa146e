"""`aes-offline score`."""

import sys
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Annotated, Literal

import typer

from aes_offline.cli import shared
from aes_offline.records import WORKSPACE_FILE


def score(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Files, folders, zips and tables of essays.")
    ],
    out: shared.Out = None,
    form: Annotated[
        Literal["table", "csv", "jsonl", "annotated"],
        typer.Option("--format", help="How to print. `annotated` shows e-rater's arguments and cues."),
    ] = "table",
    keep: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Carry a table's own column through. Repeatable."),
    ] = None,
    text_column: shared.TextColumn = None,
    id_column: shared.IdColumn = None,
    prompt: shared.Prompt = None,
    prompt_column: shared.PromptColumn = None,
    model: shared.Model = None,
    alerts: shared.Alerts = None,
    jobs: shared.Jobs = None,
    device: shared.Device = "auto",
    models: shared.Models = None,
) -> None:
    """Score essays, and mark their arguments and mistakes."""
    from aes_offline.reports.overview import class_notes
    from aes_offline.reports.results import WRITERS, Extras
    from aes_offline.workspace.batch import Batch
    from aes_offline.workspace.job import Job
    from aes_offline.workspace.places import default_folder
    from aes_offline.workspace.roster import Roster
    from aes_offline.workspace.store import open_store

    job = Job.of(
        *paths,
        text_column=text_column,
        id_column=id_column,
        prompt_column=prompt_column,
        prompt=prompt,
        model=model,
        models=models,
        alerts=alerts,
    )
    kept = tuple(dict.fromkeys(keep or ()))
    essays, workspace = shared.read_essays(job, kept), out or default_folder(paths)
    engine, tally = shared.start_engine(job, device), Counter[str]()
    traits = [trait.name for trait in engine.fitted.traits] if engine.fitted else []
    extras = Extras(kept, traits if len(traits) > 1 else [], engine.scale, engine.discourse)
    with open_store(workspace / WORKSPACE_FILE, create=True) as store:
        with closing(Batch(store, engine, essays, job).results(jobs)) as results:
            # Rows that stream to the same screen would tear the bar, and show progress themselves.
            shown = shared.with_progress(
                results, len(essays), shown=form == "table" or not sys.stdout.isatty()
            )
            WRITERS[form](shared.tallied(shown, tally), sys.stdout, extras)
        shared.say_some(class_notes(Roster(store)))
    if unchecked := sum(not (essay.prompt or job.prompt) for essay in essays):
        which = "" if unchecked == len(essays) else f" for {unchecked} essays"
        shared.say(f"The topic was not checked{which}: give the prompt with --prompt or --prompt-column.")
    shared.say_tally(engine, workspace, tally)
    raise typer.Exit(1 if tally["failed"] else 0)
