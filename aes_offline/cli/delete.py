"""`aes-offline delete`."""

from typing import Annotated

import typer

from aes_offline.cli import shared
from aes_offline.errors import UsageError


def delete(
    path: shared.Workspace,
    student: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="A student's name or id, or an essay's id. [default: the whole workspace]"
        ),
    ] = None,
    yes: shared.Yes = False,
    out: shared.Out = None,
) -> None:
    """Delete one student's essays, or a whole workspace, for good. Your own files stay."""
    from aes_offline.workspace import deletion
    from aes_offline.workspace.places import find_store
    from aes_offline.workspace.store import open_store

    file = find_store(path, out)
    with open_store(file) as store:
        entries = store.entries() if student is None else deletion.essays_of(store, student)
        what = f"the workspace {file.parent}" if student is None else ", ".join(entry.id for entry in entries)
        shared.say(f"This deletes {what}: {len(entries)} essays, their ratings, and the workspace's reports.")
        if not shared.confirmed("Delete for good?", yes=yes):
            raise UsageError("Nothing was deleted. To delete without being asked, add --yes.")
        if student is not None:
            deletion.delete_essays(store, [entry.key for entry in entries])
    if student is None:
        deletion.delete_workspace(file)
    shared.say("Deleted. The original files, packets and reports saved elsewhere are yours to delete.")
