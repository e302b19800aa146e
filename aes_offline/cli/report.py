"""`aes-offline report`."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from aes_offline.cli import shared
from aes_offline.errors import UsageError
from aes_offline.records import WORKSPACE_FILE

if TYPE_CHECKING:
    from aes_offline.workspace.job import Job


def report(
    path: shared.Workspace,
    to: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where the reports go. [default: in the workspace]")
    ] = None,
    no_scores: Annotated[
        bool, typer.Option("--no-scores", help="Feedback only: no score on any page.")
    ] = False,
    gradebook: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Fill a copy of this Canvas, Moodle or Blackboard file."),
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The gradebook's column to fill.")
    ] = None,
    points: Annotated[
        str | None, typer.Option(metavar="MAP", help="What each score is worth, as 1=55,2=65,... or `same`.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace grades that are already there.")
    ] = False,
    yes: shared.Yes = False,
    out: shared.Out = None,
    prompt: shared.Prompt = None,
    model: shared.Model = None,
    jobs: shared.Jobs = None,
    device: shared.Device = "auto",
    models: shared.Models = None,
) -> None:
    """Write students' pages, the class page, tables and a filled gradebook."""
    from aes_offline.reports import gradebook as filling
    from aes_offline.reports.gradebook_file import GradebookFile
    from aes_offline.reports.publish import write_reports
    from aes_offline.reports.sections import print_sections
    from aes_offline.team.merge import write_ratings
    from aes_offline.workspace.job import Job
    from aes_offline.workspace.places import REPORTS_FOLDER, as_store, default_folder
    from aes_offline.workspace.roster import Roster
    from aes_offline.workspace.store import open_store

    book, tally = GradebookFile.read(gradebook) if gradebook else None, Counter[str]()
    if file := as_store(path):
        if prompt or model or models:
            raise UsageError(
                "A workspace is reported as it was scored. To score it anew, name the essays instead."
            )
    else:
        file = (out or default_folder([path])) / WORKSPACE_FILE
        _score(file, Job.of(path, prompt=prompt, model=model, models=models).over(file), device, jobs, tally)
    with open_store(file) as store:
        roster, folder = Roster(store), to or file.parent / REPORTS_FOLDER
        if roster.packet_rater:
            return shared.say(f"Give this file back to your lead: {write_ratings(store)}")
        roster.shows_scores &= not no_scores
        plan = None
        if book:
            chosen = filling.choose_column(book, column)
            worth = filling.parse_points(points, roster.scale, book.most_points(chosen))
            plan = filling.plan(roster, book, chosen, worth, overwrite=overwrite)
        pages = write_reports(roster, folder)
        shared.say_some(
            [
                *filter(None, [store.get("warning")]),
                f"Wrote {pages} students' pages and the class's reports in {folder}",
            ]
        )
        if unread := sum(entry.status in ("pending", "failed") for entry in roster.present()):
            shared.say(f"{unread} have no page, since they are not scored yet or could not be read.")
        if roster.shows_scores and (
            open_ := sum(roster.final(e.key).score is None for e in roster.present())
        ):
            shared.say(f"{open_} have no final score yet. Rate or accept them in `aes-offline review`.")
    if plan and gradebook:
        print_sections(plan.sections(), sys.stdout)
        if shared.confirmed("Write these changes into a copy of the gradebook?", yes=yes):
            shared.say(f"Upload this copy: {plan.write(gradebook, folder)}")
        else:
            shared.say("The gradebook was not written. If the changes above are right, add --yes.")
    raise typer.Exit(1 if tally["failed"] else 0)


def _score(file: Path, job: Job, device: str, jobs: int | None, tally: Counter[str]) -> None:
    """Whatever is new or changed since the essays were last scored."""
    from aes_offline.workspace.batch import Batch
    from aes_offline.workspace.store import open_store

    essays, engine = shared.read_essays(job), job.engine(device)
    with open_store(file, create=True) as store:
        for _ in shared.tallied(
            shared.with_progress(Batch(store, engine, essays, job).results(jobs), len(essays)), tally
        ):
            pass
    shared.say_tally(engine, file.parent, tally)
