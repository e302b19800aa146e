"""A run over many essays that keeps each result as it comes, and never does the same work twice."""

import hashlib
import json
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from aes_offline.engine import Engine
from aes_offline.errors import UsageError
from aes_offline.records import Assessment, Essay
from aes_offline.workspace.job import Job
from aes_offline.workspace.reconcile import reconcile
from aes_offline.workspace.similar import sketch
from aes_offline.workspace.store import Store


class Batch:
    """Making one enters the essays in the workspace.

    Unless `is_whole` is off, they are all that the job's paths hold.
    """

    def __init__(
        self, store: Store, engine: Engine, essays: Sequence[Essay], job: Job, *, is_whole: bool = True
    ) -> None:
        if store.get("rater"):
            raise UsageError(f"{store.path} is a rater's packet. Nothing is scored into it.")
        self._store, self._engine, self._essays = store, engine, essays
        traits = engine.fitted.traits if engine.fitted else []
        with store.transaction():
            self._rows = reconcile(store, essays, [*map(Path, job.paths)] if is_whole else [])
            store.set(
                scales=[[trait.name, trait.scale] for trait in traits] or [["score", str(engine.scale)]],
                model=engine.model,
                warning=engine.fitted.warning if engine.fitted else "",
                is_argument=not engine.fitted or "not_argument" not in engine.fitted.expected.ordinary,
            )
            if is_whole or not store.get("job"):
                job.remember(store)
        self._marks = [self._mark(essay, row.digest) for essay, row in zip(essays, self._rows, strict=True)]
        stored = dict(store.sql("SELECT key, fingerprint FROM essays"))
        self.todo = {i for i, row in enumerate(self._rows) if stored.get(row.key) != self._marks[i]}

    def results(self, jobs: int | None = None) -> Generator[Assessment]:
        """Every essay's, in order. `jobs` of None suits the machine and the work left."""
        with closing(self.fresh(jobs)) as fresh:
            for index, essay in enumerate(self._essays):
                if index in self.todo:
                    yield next(fresh)[1]
                else:
                    # Another process may have replaced a stored result since this run began.
                    stored = self._store.record(self._rows[index].key, self._marks[index])
                    result = stored or self._engine.assess(essay)
                    yield replace(result, id=essay.id, source=essay.source, kept=essay.kept)

    def fresh(self, jobs: int | None, *, apart: bool = False) -> Generator[tuple[str, Assessment]]:
        """The key and result of each essay that needed scoring, once it is saved."""
        todo, scale = sorted(self.todo), str(self._engine.scale)
        if not todo:
            return
        jobs = min(jobs or self._engine.best_jobs(len(todo)), len(todo))
        essays = (self._essays[index] for index in todo)
        with closing(self._engine.assess_many(essays, jobs, apart=apart)) as results:
            for index, result in zip(todo, results, strict=True):
                row = self._rows[index]
                self._store.save(
                    row.key, row.digest, self._marks[index], result, scale, sketch(result.scored_text)
                )
                yield row.key, result

    def _mark(self, essay: Essay, digest: str) -> str:
        """Changes with anything that could change the essay's result."""
        parts = [self._engine.fingerprint, digest, len(essay.text), essay.error, essay.hidden]
        return hashlib.sha256(json.dumps([*parts, essay.prompt or self._engine.prompt]).encode()).hexdigest()
