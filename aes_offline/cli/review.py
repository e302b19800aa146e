"""`aes-offline review`."""

from pathlib import Path
from typing import Annotated

import typer

from aes_offline.cli import shared


def review(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A file, folder or table of essays.")],
    out: shared.Out = None,
    text_column: shared.TextColumn = None,
    id_column: shared.IdColumn = None,
    jobs: shared.Jobs = None,
    device: shared.Device = "auto",
    models: shared.Models = None,
) -> None:
    """Read essays with their scores and marks, in the terminal."""
    from aes_offline.intake.tables import Columns
    from aes_offline.tui.app import ReviewApp
    from aes_offline.workspace.store import default_folder

    essays = shared.read_essays([path], Columns(text_column, id_column))
    app = ReviewApp(essays, out or default_folder([path]), models=models, device=device, jobs=jobs)
    app.run()
    if app.failure:
        raise app.failure
    raise typer.Exit(app.return_code or 0)
