"""A run over many essays that keeps each result as it comes, and never does the same work twice."""

import hashlib
import json
import os
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from aes_offline.engine import Engine
from aes_offline.records import Assessment, Essay
from aes_offline.workspace.store import open_store


def assess_into(
    folder: Path, engine: Engine, essays: Sequence[Essay], jobs: int | None
) -> Generator[Assessment, None, None]:
    """Results in the essays' order. `jobs` of None suits the machine and the work left."""
    marks = [
        hashlib.sha256(json.dumps([engine.fingerprint, e.text, e.error]).encode()).hexdigest() for e in essays
    ]
    with open_store(folder) as store:
        stored = store.fingerprints()
        places = [os.path.abspath(essay.source) for essay in essays]  # noqa: PTH100 - a row's place is no file
        # When a table's rows move, this run overwrites results that it still needs, so it reads those first.
        leaving = {stored[p] for p, mark in zip(places, marks, strict=True) if stored.get(p, mark) != mark}
        moved = {mark: store.find(mark) for mark in leaving.intersection(marks)}
        known = set(stored.values())
        todo = [essay for essay, mark in zip(essays, marks, strict=True) if mark not in known]
        with closing(engine.assess_many(todo, min(jobs or engine.best_jobs(len(todo)), len(todo)))) as fresh:
            for essay, place, mark in zip(essays, places, marks, strict=True):
                # Another process may have replaced a stored result since this run began.
                result = (
                    (moved.get(mark) or store.find(mark) or engine.assess(essay))
                    if mark in known
                    else next(fresh)
                )
                result = replace(result, id=essay.id, source=essay.source, kept=essay.kept)
                if stored.get(place) != mark:
                    store.save(place, mark, result)
                yield result
