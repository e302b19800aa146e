"""One person at one workspace or packet: what they may see, and what they can undo."""

import getpass
import random
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from aes_offline.errors import UsageError
from aes_offline.records import WORKSPACE_FILE, Assessment
from aes_offline.team.anonymous import Names, pseudonym
from aes_offline.tui.request import Request
from aes_offline.workspace.deletion import delete_workspace
from aes_offline.workspace.entry import Entry
from aes_offline.workspace.job import Job
from aes_offline.workspace.places import as_store, default_folder
from aes_offline.workspace.reviews import Review
from aes_offline.workspace.roster import Roster
from aes_offline.workspace.store import open_store


class Desk:
    def __init__(self, request: Request) -> None:
        if not request.path or not request.path.exists():
            raise UsageError(f"There is no file or folder {request.path or 'named'}.")
        self.request, given = request, as_store(request.path)
        self.file = given or (request.out or default_folder([request.path])) / WORKSPACE_FILE
        self._open, self._is_new = ExitStack(), not self.file.exists()
        self.store = self._open.enter_context(open_store(self.file, create=not given))
        self.is_packet = bool(self.store.get("rater"))
        if request.rubric and not self.is_packet:
            from aes_offline.intake.paths import read_text

            self.store.set(rubric=read_text(request.rubric, "rubric"))
        if request.shows_scores is not None and not self.is_packet:
            self.store.set(shows_scores=request.shows_scores)
        self.roster = Roster(self.store)
        self.rater = self.roster.packet_rater or request.rater.strip() or getpass.getuser()
        self.job = self._job(is_store=bool(given))
        self.sample: list[str] = []
        """The essays drawn for blind rating."""
        self._unseen: set[str] = set()
        self._undone: list[list[Review]] = []

    def close(self) -> str:
        """Returns what to tell the person as they leave."""
        with self._open:
            if self.is_packet:
                from aes_offline.team.merge import write_ratings

                return f"Give this file back to your lead: {write_ratings(self.store)}"
        if self.roster.entries:
            return f"Your work is kept in {self.file.parent}"
        if self._is_new and not self.request.out and not self._was_filled():
            delete_workspace(self.file)
        return ""

    def _was_filled(self) -> bool:
        with open_store(self.file) as store:
            return bool(store.get("job"))

    def is_blind(self, key: str) -> bool:
        return self.is_packet or key in self._unseen

    def shows_machine(self, key: str) -> bool:
        return self.roster.shows_scores and not self.is_blind(key)

    def name(self, entry: Entry) -> str:
        return pseudonym(entry.key) if self.is_blind(entry.key) else entry.name

    def record(self, key: str) -> Assessment | None:
        record = self.roster.record(key)
        if record and key in self._unseen:
            alerts = tuple(flag for flag in record.flags if flag.kind == "alert")
            return replace(Names([record]).hide(record, pseudonym(key)), flags=alerts)
        return record

    def draw_sample(self, count: int) -> None:
        keys = [
            e.key for e in self.roster.present() if e.status != "failed" and e.key not in self.roster.history
        ]
        self.sample = random.sample(keys, min(count, len(keys)))
        self._unseen = set(self.sample)

    def rate(self, key: str, **changes: Any) -> None:
        self._undone.append([self.roster.rate(key, self.rater, blind=self.is_blind(key), **changes)])
        if "score" in changes:
            self._unseen.discard(key)

    def accept(self) -> None:
        self._undone.append(self.roster.accept(self.rater))

    @property
    def can_accept(self) -> bool:
        return self.roster.shows_scores and not self.is_packet and not self._unseen

    def undo(self) -> list[str]:
        """The keys of the essays that changed."""
        reviews = [r for r in self._undone.pop() if r.essay in self.roster.entries] if self._undone else []
        self.roster.restore(reviews)
        return [review.essay for review in reviews]

    def _job(self, *, is_store: bool) -> Job | None:
        """A workspace opens as it is, unless it was left unfinished or is to be scored another way."""
        job = self.request.job
        if not is_store:
            return replace(job, paths=(str(self.request.path),)).over(self.file)
        is_unfinished = any(entry.status == "pending" for entry in self.roster.present())
        return job.over(self.file) if not self.is_packet and (is_unfinished or job != Job()) else None
