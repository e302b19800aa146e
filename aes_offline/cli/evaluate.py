"""`aes-offline evaluate`."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from aes_offline.cli import shared
from aes_offline.errors import UsageError
from aes_offline.records import EVALUATION_FILE, WORKSPACE_FILE, Essay

if TYPE_CHECKING:
    from aes_offline.metrics.evaluation import Evaluation
    from aes_offline.workspace.job import Job


def evaluate(
    table: Annotated[
        Path,
        typer.Argument(metavar="TABLE", help="Essays with the scores that people gave them, or a workspace."),
    ],
    essays: shared.EssayFolder = None,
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
    all_ratings: Annotated[
        bool, typer.Option("--all-ratings", help="In a workspace, also use ratings that were not blind.")
    ] = False,
    text_column: shared.TextColumn = None,
    id_column: shared.IdColumn = None,
    prompt: shared.Prompt = None,
    prompt_column: shared.PromptColumn = None,
    model: shared.Model = None,
    out: shared.Out = None,
    jobs: shared.Jobs = None,
    device: shared.Device = "auto",
    models: shared.Models = None,
) -> None:
    """Compare the machine's scores with people's, overall and by group."""
    from aes_offline.intake.rated import read_rated
    from aes_offline.metrics import evaluation
    from aes_offline.reports import evaluation as report
    from aes_offline.reports.files import replace_file
    from aes_offline.workspace.batch import Batch
    from aes_offline.workspace.job import Job
    from aes_offline.workspace.places import as_store
    from aes_offline.workspace.store import open_store

    if html and html.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"--html names the page to write, so {html} must end in .html.")
    job = Job.of(
        essays or table,
        text_column=text_column,
        id_column=id_column,
        prompt_column=prompt_column,
        prompt=prompt,
        model=model,
        models=models,
    )
    tally = Counter[str]()
    if path := as_store(table):
        if group:
            raise UsageError(
                "A workspace keeps no groups. Add them to its scores.csv, and evaluate that with --essays."
            )
        workspace, found = path.parent, _from_workspace(path, job, device, jobs, blind_only=not all_ratings)
    else:
        workspace, job = _beside_earlier_work(essays or table, job, out)
        engine = shared.start_engine(job, device)
        rated = read_rated(
            table,
            job.columns(),
            engine.scale,
            folder=essays,
            score=score_column,
            learned=engine.fitted.traits[0].name if engine.fitted else "",
            raters=rater_column or (),
            groups=group or (),
        )
        if rated.unscored:
            shared.say(f"Left out {rated.unscored} with no score from a person.")
        with open_store(workspace / WORKSPACE_FILE, create=True) as store:
            batch = Batch(store, engine, rated.essays, job, is_whole=False)
            results = list(
                shared.tallied(shared.with_progress(batch.results(jobs), len(rated.essays)), tally)
            )
        shared.say_some([f"Left out {result.id}: {result.error}" for result in results if result.error])
        shared.say_tally(engine, workspace, tally)
        found = evaluation.evaluate(rated.humans, results, engine.scale)
    if form == "json":
        print(report.to_json(found))
    else:
        report.print_tables(found, sys.stdout)
    page = html or workspace / EVALUATION_FILE
    replace_file(page, report.to_html(found))
    shared.say(f"The page with charts is {page}")
    raise typer.Exit(1 if tally["failed"] else 0)


def _beside_earlier_work(source: Path, job: Job, out: Path | None) -> tuple[Path, Job]:
    """The essays' own workspace, with its prompt, if that holds this model's scores.

    Another model gets its own.
    """
    from aes_offline.workspace.job import Job
    from aes_offline.workspace.places import default_folder

    file = (out or default_folder([source])) / WORKSPACE_FILE
    last = Job().over(file)
    if (last.model, last.models) == (job.model, job.models):
        return file.parent, job.over(file)
    return out or default_folder([source, source / "evaluated"]), job


def _from_workspace(path: Path, job: Job, device: str, jobs: int | None, *, blind_only: bool) -> Evaluation:
    """Its stored scores; or, for another model, new ones that leave the workspace as it is."""
    from aes_offline.metrics.evaluation import evaluate
    from aes_offline.workspace.human_scores import to_compare_with
    from aes_offline.workspace.roster import Roster
    from aes_offline.workspace.store import open_store

    with open_store(path) as store:
        roster = Roster(store)
        humans, results, note = to_compare_with(roster, blind_only=blind_only)
        shared.say_some([note, *filter(None, [store.get("warning")])])
    if job.model or job.models:
        engine = shared.start_engine(job.over(path), device)
        if engine.scale != roster.scale:
            raise UsageError(
                f"The ratings are {roster.scale.description}, and the model's {engine.scale.description}."
            )
        essays = [Essay(record.id, record.text, error=record.error) for record in results]
        results = list(
            shared.with_progress(
                engine.assess_many(essays, jobs or engine.best_jobs(len(essays))), len(essays)
            )
        )
    return evaluate(humans, results, roster.scale)
