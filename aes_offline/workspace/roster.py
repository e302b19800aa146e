"""A workspace's class, with what people have said of each essay.

The UI and the reports both work through it.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from aes_offline.records import Assessment
from aes_offline.scale import SHIPPED, Scale
from aes_offline.workspace.entry import Entry
from aes_offline.workspace.reviews import URGENT, Final, Review, Rule, decide, is_acceptable, latest
from aes_offline.workspace.similar import near_identical
from aes_offline.workspace.store import Store

_OPEN = Final("open")


class Roster:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.reload()

    def reload(self) -> None:
        store = self.store
        named = store.get("scales", [["score", str(SHIPPED)]])
        self.scales = [(name, Scale.parse(scale)) for name, scale in named]
        self.scale, self._scale_name = self.scales[0][1], named[0][1]
        self.rule: Rule = store.get("rule", "mean")
        self.packet_rater: str = store.get("rater", "")
        self.shows_scores: bool = store.get("shows_scores", True)
        self.entries = {entry.key: self._on_scale(entry) for entry in store.entries()}
        self.history, self.readers = store.reviews(), store.readers()
        self.files_of = Counter(e.student.key for e in self.entries.values() if e.student and not e.is_gone)
        self._finals: dict[str, Final] = {}

    def refresh(self, key: str) -> None:
        """After an essay was scored."""
        self.entries |= {entry.key: self._on_scale(entry) for entry in self.store.entries(key)}
        self._finals.pop(key, None)

    def present(self) -> list[Entry]:
        return [entry for entry in self.entries.values() if not entry.is_gone]

    def record(self, key: str) -> Assessment | None:
        return None if self.entries[key].status == "pending" else self.store.record(key)

    def is_current(self, review: Review) -> bool:
        return review.digest == self.entries[review.essay].digest and review.scale == self._scale_name

    def reviews(self, key: str) -> dict[str, Review]:
        """Each person's last word on the present text."""
        return latest(filter(self.is_current, self.history[key])) if key in self.history else {}

    def outdated(self, key: str) -> list[Review]:
        """Scores given to an older text or on another scale, by people who have not scored it since."""
        if key not in self.history:
            return []
        done = {rater for rater, review in self.reviews(key).items() if review.score is not None}
        older = latest(review for review in self.history[key] if not self.is_current(review))
        return [review for rater, review in older.items() if review.score is not None and rater not in done]

    def final(self, key: str) -> Final:
        if key not in self.history and key not in self.readers:
            return _OPEN
        if key not in self._finals:
            reviews, readers = [*self.reviews(key).values()], self.readers.get(key, ())
            self._finals[key] = decide(self.entries[key], reviews, readers, self.rule, self.scales)
        return self._finals[key]

    def urgency(self, key: str) -> int:
        """3 if a child may be at risk; 2 for a dispute or no machine score; 1 for a doubt; else 0."""
        entry, final = self.entries[key], self.final(key)
        is_urgent = key in self.history and any(r.code == URGENT for r in self.reviews(key).values())
        # An alert stays until the workspace's own user has dealt with it; a rater's score does not clear it.
        if (is_urgent and final.by != "adjudicator") or (
            "alert" in entry.flags
            and (final.state in ("open", "waiting") or (key in self.readers and final.by != "adjudicator"))
        ):
            return 3
        if final.state == "disputed" or (final.state == "open" and entry.status in ("withheld", "failed")):
            return 2
        return int(final.state == "open" and bool(entry.flags or self.outdated(key)))

    def dismissed(self, key: str) -> set[tuple[int, int]]:
        return {stretch for review in self.reviews(key).values() for stretch in review.dismissed}

    def own(self, key: str, rater: str) -> Review:
        return self.reviews(key).get(rater) or Review(key, self.entries[key].digest, rater, self._scale_name)

    def rate(self, key: str, rater: str, *, blind: bool = False, **changes: Any) -> Review:
        """Saves a change at once. Returns the review as it was, for `restore`."""
        before = self.own(key, rater)
        if "score" in changes or changes.get("code"):
            others = self.reviews(key).keys() - {rater}
            settles = (
                key in self.readers
                or (others and self.final(key).state == "disputed")
                or before.kind == "settled"
            )
            # Outside a packet, giving a score shows the machine's, so only the first can be blind.
            is_first = not any(r.rater == rater and r.score is not None for r in self.history.get(key, ()))
            kept: dict[str, Any] = {"score": None, "traits": {}} if before.kind == "accepted" else {}
            changes = kept | changes | {"kind": "settled" if settles else "rating"}
            if "score" in changes:
                changes["blind"] = bool(self.packet_rater) or (blind and is_first)
        self._add([replace(before, **changes)])
        return before

    def acceptable(self) -> list[str]:
        return [
            entry.key
            for entry in self.present()
            if is_acceptable(entry) and self.final(entry.key).state == "open" and not self.outdated(entry.key)
        ]

    def accept(self, rater: str) -> list[Review]:
        """Takes the machine's score for every essay with no flag and no rating. Returns as `rate` does."""
        before = [self.own(key, rater) for key in self.acceptable()]
        self._add(
            replace(r, kind="accepted", blind=False, score=entry.score, traits={**entry.traits, **r.traits})
            for r in before
            for entry in [self.entries[r.essay]]
        )
        return before

    def restore(self, reviews: Sequence[Review]) -> None:
        """Undoing a blind score withdraws it from the blind ones too."""
        self._add(
            replace(r, blind=r.blind or (r.score is None and self.own(r.essay, r.rater).blind))
            for r in reviews
        )

    def twins(self) -> list[list[Entry]]:
        groups = near_identical({entry.key: entry.sketch for entry in self.present()})
        return [[self.entries[key] for key in group] for group in groups]

    def several(self) -> list[list[Entry]]:
        """The essays of each student who handed in more than one."""
        groups: dict[str, list[Entry]] = {}
        for entry in self.present():
            if entry.student and self.files_of[entry.student.key] > 1:
                groups.setdefault(entry.student.key, []).append(entry)
        return [*groups.values()]

    def _add(self, reviews: Iterable[Review]) -> None:
        now, stamped = datetime.now(UTC).isoformat(timespec="seconds"), []
        highest = "SELECT coalesce(max(json_extract(body, '$.revision')), 0) FROM reviews WHERE essay = ?"
        with self.store.transaction():
            for review in reviews:
                stamped.append(
                    replace(review, revision=1 + self.store.sql(highest, review.essay)[0][0], time=now)
                )
            self.store.add_reviews(stamped)
        for review in stamped:
            self.history[review.essay].append(review)
            self._finals.pop(review.essay, None)

    def _on_scale(self, entry: Entry) -> Entry:
        """A result on another scale than the workspace's waits to be scored again."""
        if entry.status == "pending" or entry.scale == self._scale_name:
            return entry
        return Entry(entry.key, entry.id, entry.student, entry.digest, entry.is_gone)
