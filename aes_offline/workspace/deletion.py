"""Removes essays, or a whole workspace, so that nothing of them stays in its files."""

import contextlib
import shutil
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from aes_offline.errors import UsageError, WorkspaceError
from aes_offline.records import EVALUATION_FILE
from aes_offline.workspace.entry import Entry
from aes_offline.workspace.places import REPORTS_FOLDER
from aes_offline.workspace.store import Store, open_store


def essays_of(store: Store, who: str) -> list[Entry]:
    """By a student's name or id, or an essay's id. A name that two students share is refused."""

    def names(entry: Entry) -> set[str]:
        own = [entry.student.name, entry.student.id] if entry.student else [PurePosixPath(entry.id).stem]
        return {name.casefold() for name in (entry.id, *own) if name}

    found = [entry for entry in store.entries() if who.strip().casefold() in names(entry)]
    if not found:
        raise UsageError(f"No student or essay in this workspace is called {who!r}.")
    if len({entry.student.key if entry.student else entry.id for entry in found}) > 1:
        ids = ", ".join((entry.student and entry.student.id) or entry.id for entry in found)
        raise UsageError(f"More than one student is called {who!r}. Name one by id: {ids}")
    return found


def delete_essays(store: Store, keys: Sequence[str]) -> None:
    """With their ratings, and the workspace's reports, which quote them."""
    store.sql_many("DELETE FROM essays WHERE key = ?", ((key,) for key in keys))
    store.sql("VACUUM")
    _delete_reports(store.path.parent)


def delete_workspace(path: Path) -> None:
    """Other files in its folder stay, since `--out` may have named a folder of the user's own."""
    with open_store(path) as store:
        delete_essays(store, [entry.key for entry in store.entries()])
    path.unlink()
    with contextlib.suppress(OSError):
        path.parent.rmdir()


def _delete_reports(folder: Path) -> None:
    try:
        (folder / EVALUATION_FILE).unlink(missing_ok=True)
        if (folder / REPORTS_FOLDER).exists():
            shutil.rmtree(folder / REPORTS_FOLDER)
    except OSError as error:
        raise WorkspaceError(
            f"Cannot delete {error.filename}: {error.strerror}. Delete it yourself."
        ) from error
