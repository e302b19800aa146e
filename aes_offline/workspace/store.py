"""One SQLite file with an assignment's essays, results and reviews. A rater's packet is such a file too."""

import json
import sqlite3
import uuid
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from aes_offline.errors import WorkspaceError
from aes_offline.records import Assessment, Student
from aes_offline.workspace.entry import Entry, summary
from aes_offline.workspace.reviews import Review

FORMAT = 2
_APPLICATION = 0x4145534F

_SCHEMA = f"""
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE essays (
    key TEXT PRIMARY KEY, position INTEGER NOT NULL, place TEXT NOT NULL, id TEXT NOT NULL, student TEXT,
    digest TEXT NOT NULL, is_gone INTEGER NOT NULL DEFAULT 0, fingerprint TEXT, summary TEXT
);
CREATE TABLE records (key TEXT PRIMARY KEY REFERENCES essays ON DELETE CASCADE, record TEXT NOT NULL);
CREATE TABLE reviews (
    id TEXT PRIMARY KEY, essay TEXT NOT NULL REFERENCES essays ON DELETE CASCADE, body TEXT NOT NULL
);
CREATE INDEX reviews_by_essay ON reviews (essay);
CREATE TABLE readers (
    essay TEXT NOT NULL REFERENCES essays ON DELETE CASCADE, turn INTEGER NOT NULL, rater TEXT NOT NULL,
    PRIMARY KEY (essay, turn)
);
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT}
"""


class Store:
    """Outside `transaction`, each write is committed before it returns."""

    def __init__(self, database: sqlite3.Connection, path: Path) -> None:
        self._database, self.path = database, path

    def sql(self, statement: str, *values: object) -> list[Any]:
        with self._explained():
            return self._database.execute(statement, values).fetchall()

    def sql_many(self, statement: str, rows: Iterable[Iterable[object]]) -> None:
        with self.transaction(), self._explained():
            self._database.executemany(statement, map(tuple, rows))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. One inside another joins it."""
        if self._database.in_transaction:
            yield
            return
        self.sql("BEGIN IMMEDIATE")
        try:
            yield
            self.sql("COMMIT")
        finally:
            with self._explained():
                self._database.rollback()

    def get(self, name: str, default: Any = None) -> Any:
        rows = self.sql("SELECT value FROM settings WHERE name = ?", name)
        return json.loads(rows[0][0]) if rows else default

    def set(self, **settings: object) -> None:
        if changed := [
            (name, json.dumps(value)) for name, value in settings.items() if self.get(name) != value
        ]:
            self.sql_many("INSERT OR REPLACE INTO settings VALUES (?, ?)", changed)

    def entries(self, key: str | None = None) -> list[Entry]:
        """All of them in order, or the one with `key`."""
        query = "SELECT key, id, student, digest, is_gone, summary FROM essays "
        rows = self.sql(query + "WHERE key = ?", key) if key else self.sql(query + "ORDER BY position")
        return [
            Entry(
                key,
                id_,
                who and Student(*json.loads(who)),
                digest,
                bool(is_gone),
                **json.loads(scored or "{}"),
            )
            for key, id_, who, digest, is_gone, scored in rows
        ]

    def record(self, key: str, fingerprint: str | None = None) -> Assessment | None:
        query = (
            "SELECT record, id, student FROM essays JOIN records USING (key) "
            "WHERE key = ? AND fingerprint = coalesce(?, fingerprint)"
        )
        for record, id_, who in self.sql(query, key, fingerprint):
            return replace(
                Assessment.from_dict(json.loads(record)), id=id_, student=who and Student(*json.loads(who))
            )
        return None

    def save(
        self, key: str, digest: str, fingerprint: str, assessment: Assessment, scale: str, sketch: str
    ) -> None:
        """Does nothing if another process has since seen a newer text, or deleted the essay."""
        with self.transaction():
            if self.sql("SELECT 1 FROM essays WHERE key = ? AND digest = ?", key, digest):
                line = json.dumps(summary(assessment, scale, sketch))
                self.sql(
                    "UPDATE essays SET fingerprint = ?, summary = ? WHERE key = ?", fingerprint, line, key
                )
                # A table's other columns may be sensitive, and stay in the table.
                record = json.dumps(replace(assessment, kept={}).to_dict())
                self.sql("INSERT OR REPLACE INTO records VALUES (?, ?)", key, record)

    def reviews(self) -> dict[str, list[Review]]:
        found = defaultdict(list)
        for essay, body in self.sql("SELECT essay, body FROM reviews"):
            found[essay].append(Review.loads(body))
        return found

    def add_reviews(self, reviews: Iterable[Review]) -> None:
        self.sql_many(
            "INSERT OR IGNORE INTO reviews VALUES (?, ?, ?)", ((r.id, r.essay, r.dumps()) for r in reviews)
        )

    def readers(self) -> dict[str, list[str]]:
        """Who was dealt each essay, first reader first."""
        found = defaultdict(list)
        for essay, rater in self.sql("SELECT essay, rater FROM readers ORDER BY essay, turn"):
            found[essay].append(rater)
        return found

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise _unusable(self.path, error) from error


@contextmanager
def open_store(path: Path, *, create: bool = False) -> Iterator[Store]:
    """A new one can be read by its owner alone."""
    try:
        if create and not path.exists():
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            path.touch(0o600)
        if not path.is_file():
            raise WorkspaceError(f"There is no workspace or packet {path}.")
        database = sqlite3.connect(path, timeout=60, isolation_level=None)
    except OSError as error:
        raise WorkspaceError(
            f"Cannot write in {path.parent}: {error.strerror}. Name another folder with --out."
        ) from error
    except sqlite3.Error as error:
        raise _unusable(path, error) from error
    with closing(database):
        store = Store(database, path)
        # What is deleted is overwritten, and a packet from elsewhere may run nothing of its own.
        for pragma in ("secure_delete = ON", "foreign_keys = ON", "trusted_schema = OFF"):
            store.sql(f"PRAGMA {pragma}")
        _check_format(store, create=create)
        yield store


def _check_format(store: Store, *, create: bool) -> None:
    def version() -> int:
        return int(store.sql("PRAGMA user_version")[0][0])

    if create and version() < FORMAT:
        with store.transaction():
            if version() < FORMAT:
                for statement in _SCHEMA.split(";"):
                    store.sql(statement)
                # Format 1 held nothing but the machine's results.
                store.sql("DROP TABLE IF EXISTS results")
                store.set(identity=uuid.uuid4().hex)
    if version() > FORMAT:
        raise WorkspaceError(f"A newer aes-offline made {store.path}. Upgrade to open it.")
    if version() < FORMAT or store.sql("PRAGMA application_id") != [(_APPLICATION,)]:
        raise WorkspaceError(
            f"{store.path} is no workspace or packet, or holds no essays yet. Score some into it."
        )


def _unusable(path: Path, error: sqlite3.Error) -> WorkspaceError:
    name = getattr(error, "sqlite_errorname", "")
    advice = {
        "FULL": "The disk is full. Free some space and try again; all that was saved before is kept.",
        "IOERR": (
            "The disk is full or was removed. Mend that and try again; all that was saved before is kept."
        ),
        "READONLY": "It or its folder is read-only. Allow writing, or name another folder with --out.",
        "CANTOPEN": "It or its folder is closed to you. Allow writing, or name another with --out.",
        "CONSTRAINT": "Another program has deleted that essay. Open the workspace again.",
        "BUSY": "Another program has kept it busy for a minute. Close that and try again.",
    }.get(
        name.split("_")[1] if name else "", "It is damaged. Use a backup, or name another folder with --out."
    )
    return WorkspaceError(f"Cannot use {path} ({error}). {advice}")
