"""Matches the essays just read to those that a workspace holds, so that each keeps its own ratings."""

import hashlib
import json
import os
import re
import uuid
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path

from aes_offline.errors import InputError
from aes_offline.intake.text import clean
from aes_offline.records import Essay, Student
from aes_offline.workspace.store import Store

_ROW = re.compile(r"(\.(?:csv|tsv|xlsx|jsonl)):.*\Z", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Row:
    key: str
    position: int
    place: str
    """The file or table that it came from."""
    id: str
    student: str | None
    digest: str
    is_gone: int = 0


def reconcile(store: Store, essays: Sequence[Essay], roots: Sequence[Path]) -> list[Row]:
    """A row for each essay. One that lay under `roots` and is no longer there leaves the class."""
    new = [
        Row(
            "",
            index,
            _place(e.source),
            e.id,
            json.dumps(astuple(e.student)) if e.student else None,
            _digest(e),
        )
        for index, e in enumerate(essays)
    ]
    folders = tuple(_place(str(root)).rstrip("/") + "/" for root in roots)
    with store.transaction():
        columns = "key, position, place, id, student, digest, is_gone"
        old = {row[0]: Row(*row) for row in store.sql(f"SELECT {columns} FROM essays ORDER BY position")}
        free, matched = dict(old), dict[int, Row]()

        def has_left(row: Row) -> bool:
            return f"{row.place}/".startswith(folders)

        def may_have_moved(row: Row) -> bool:
            """A platform's file name is one submission's, in whichever download it comes."""
            return (
                has_left(row)
                or bool(row.student and Student(*json.loads(row.student)).platform)
                or _is_lost(row)
            )

        def match(sign: Callable[[Row], Hashable], among: Callable[[Row], bool] = bool) -> None:
            waiting: dict[Hashable, deque[str]] = defaultdict(deque)
            for row in filter(among, free.values()):
                waiting[sign(row)].append(row.key)
            for row in new:
                if row.position not in matched and (keys := waiting.get(sign(row))):
                    matched[row.position] = free.pop(keys.popleft())

        # The same essay; then the same text in a row or folder that moved; then a new text under an old name.
        match(lambda row: (row.place, row.id, row.student, row.digest))
        match(lambda row: (_ROW.sub("", row.id), row.student, row.digest), may_have_moved)
        match(lambda row: (row.place, row.id, row.student))
        match(lambda row: (row.id, row.student), lambda row: not has_left(row) and _is_lost(row))

        leaving = [row for row in free.values() if has_left(row)]
        first = 1 + max((row.position for row in free.values() if not has_left(row)), default=-1)
        rows = [
            replace(
                row,
                key=matched[row.position].key if row.position in matched else uuid.uuid4().hex,
                position=first + row.position,
            )
            for row in new
        ]
        rewritten = [(row.key,) for row in rows if old.get(row.key, row).digest != row.digest]
        store.sql_many("UPDATE essays SET fingerprint = NULL, summary = NULL WHERE key = ?", rewritten)
        store.sql_many("DELETE FROM records WHERE key = ?", rewritten)
        store.sql_many(
            f"INSERT INTO essays ({columns}) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT (key) DO UPDATE "
            f"SET ({columns}) = (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
            (astuple(row) for row in rows if old.get(row.key) != row),
        )
        store.sql_many(
            "UPDATE essays SET is_gone = 1 WHERE key = ?", ((r.key,) for r in leaving if not r.is_gone)
        )
        if leaving:
            store.sql(
                "DELETE FROM essays WHERE is_gone AND key NOT IN (SELECT essay FROM reviews "
                "UNION SELECT essay FROM readers)"
            )
    return rows


def _place(source: str) -> str:
    return Path(os.path.abspath(_ROW.sub(r"\1", source))).as_posix()  # noqa: PTH100 - a zip's member is no file


def _is_lost(row: Row) -> bool:
    place = Path(row.place)
    return not os.path.lexists(place) and not any(map(os.path.isfile, place.parents))


def _digest(essay: Essay) -> str:
    try:
        text = clean(essay.text)
    except InputError:
        text = ""
    return hashlib.sha256(text.encode()).hexdigest()[:32]
