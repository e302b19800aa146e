"""`aes-offline review`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from aes_offline.cli import shared
from aes_offline.errors import UsageError


def review(
    path: Annotated[
        Path | None, typer.Argument(metavar="[PATH]", help="Essays, a workspace or a rater's packet.")
    ] = None,
    rater: Annotated[
        str | None, typer.Option(metavar="NAME", help="The name on your ratings. [default: your login]")
    ] = None,
    blind: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="Rate N random essays without seeing the name or machine's score."
        ),
    ] = None,
    rubric: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your school's rubric, to show beside the essays.")
    ] = None,
    out: shared.Out = None,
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
    """Read, rate and report on essays in the terminal."""
    from aes_offline.tui.app import ReviewApp
    from aes_offline.tui.request import Request
    from aes_offline.workspace.job import Job

    if path and not path.exists():
        raise UsageError(f"There is no file or folder {path}.")
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise UsageError("The UI needs a terminal. For the other commands, run aes-offline --help.")
    job = Job.of(
        text_column=text_column,
        id_column=id_column,
        prompt_column=prompt_column,
        prompt=prompt,
        model=model,
        models=models,
        alerts=alerts,
    )
    app = ReviewApp(Request(path, job, out, rubric, rater or "", blind or 0, device=device, jobs=jobs))
    app.run()
    shared.say_some(app.farewell)
    raise typer.Exit(app.return_code or 0)
