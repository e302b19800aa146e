"""One SQLite file that holds the latest result for each essay of an assignment."""

import hashlib
import json
import os
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from platformdirs import user_data_path

from aes_offline.errors import WorkspaceError
from aes_offline.records import WORKSPACE_FILE, Assessment

FORMAT = 1

_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS results (place TEXT PRIMARY KEY, fingerprint TEXT NOT NULL, record TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS results_by_fingerprint ON results (fingerprint);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Store:
    """A result is saved under its essay's place, and found by the fingerprint of its text and engine."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def fingerprints(self) -> dict[str, str]:
        """By place."""
        return dict(self._database.execute("SELECT place, fingerprint FROM results"))

    def find(self, fingerprint: str) -> Assessment | None:
        query = "SELECT record FROM results WHERE fingerprint = ? LIMIT 1"
        rows = self._database.execute(query, (fingerprint,)).fetchall()
        return Assessment.from_dict(json.loads(rows[0][0])) if rows else None

    def save(self, place: str, fingerprint: str, assessment: Assessment) -> None:
        """Committed at once. A table's other columns may be sensitive, and stay in the table."""
        record = json.dumps(replace(assessment, kept={}).to_dict())
        self._database.execute(
            "INSERT OR REPLACE INTO results VALUES (?, ?, ?)", (place, fingerprint, record)
        )


@contextmanager
def open_store(folder: Path) -> Iterator[Store]:
    """Makes the workspace if it is new, readable by its owner alone."""
    path = folder / WORKSPACE_FILE
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        path.touch(0o600)
    except OSError as error:
        raise WorkspaceError(
            f"Cannot write in {folder}: {error.strerror}. Name another folder with --out."
        ) from error
    try:
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:
            [(version,)] = database.execute("PRAGMA user_version")
            if version > FORMAT:
                raise WorkspaceError(f"A newer aes-offline made the workspace {folder}. Upgrade to open it.")
            if version < FORMAT:
                database.executescript(_SCHEMA)
            yield Store(database)
    except sqlite3.Error as error:
        raise WorkspaceError(
            f"Cannot use {path}: {error}. Mend that, or name another folder with --out."
        ) from error


def default_folder(paths: Iterable[Path]) -> Path:
    """In the local data folder, since Documents is often synced to a cloud."""
    resolved = sorted({path.resolve() for path in paths})
    digest = hashlib.sha256(b"\0".join(map(os.fsencode, resolved))).hexdigest()[:12]
    name = re.sub(r"[^A-Za-z0-9]+", "-", resolved[0].stem).strip("-")[:40] or "essays"
    return user_data_path("aes-offline", appauthor=False) / "workspaces" / f"{name}-{digest}"
