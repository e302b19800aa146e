"""Which essays the class table lists, in what order, and what each row says."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from aes_offline.tui.class_table import Column
from aes_offline.tui.desk import Desk
from aes_offline.workspace.entry import Entry

EVERYONE, NEEDS_A_LOOK, BLIND_SAMPLE = "everyone", "needs a look", "blind sample"
_BY = {"rater": "rated", "raters": "raters", "adjudicator": "settled", "accepted": "accepted"}
_STATES = {"waiting": "is out", "disputed": "adjudicate", "coded": "coded"}


@dataclass(frozen=True)
class Field:
    title: str
    width: int
    text: Callable[[Entry], object]
    order: Callable[[Entry], Any]


class ClassRows:
    def __init__(self, desk: Desk) -> None:
        self.desk, self.roster = desk, desk.roster
        self.filter, self.search = EVERYONE, ""
        self.sort: int | None = None
        self.backwards = False
        roster, name = desk.roster, desk.name
        machine = [
            Field("Machine", 10, self._machine, lambda e: self._shown(e, e.estimate) or 0),
            Field(
                "Sure",
                7,
                lambda e: self._shown(e, e.confidence and f"{e.confidence:.0%}"),
                lambda e: self._shown(e, e.confidence) or 0,
            ),
        ]
        final = Field(
            "Final",
            13,
            self._final,
            lambda e: (roster.final(e.key).value is not None, roster.final(e.key).value or 0),
        )
        self.fields = [
            Field("Essay", 0, name, lambda e: name(e).casefold()),
            *([final] if roster.shows_scores else []),
            *(machine if roster.shows_scores and not desk.is_packet else []),
            Field("Words", 8, lambda e: e.words or "", lambda e: e.words),
            Field("Notes", 0, self._notes, lambda e: -self.urgency(e)),
        ]
        self.filters: dict[str, Callable[[Entry], bool]] = {
            EVERYONE: lambda e: True,
            NEEDS_A_LOOK: lambda e: self.urgency(e) > 0,
            "no final score": lambda e: roster.final(e.key).score is None,
            "final score given": lambda e: roster.final(e.key).score is not None,
            "to adjudicate": lambda e: roster.final(e.key).state == "disputed",
            "with a condition code": lambda e: any(r.code for r in roster.reviews(e.key).values()),
            "several files": self._has_several,
        }

    def columns(self) -> list[Column]:
        arrow = " \u25bc" if self.backwards else " \u25b2"
        return [Column(f.title + arrow * (i == self.sort), f.width) for i, f in enumerate(self.fields)]

    def cells(self, key: str) -> list[str]:
        return ["" if (text := f.text(self.roster.entries[key])) is None else str(text) for f in self.fields]

    def keys(self) -> list[str]:
        if self.filter == BLIND_SAMPLE:
            return [key for key in self.desk.sample if key in self.roster.entries]
        entries = [*filter(self.filters[self.filter], self.roster.entries.values())]
        if wanted := self.search.casefold():
            entries = [e for e in entries if wanted in self._searched(e).casefold()]
        if self.sort is not None:
            entries.sort(key=self.fields[self.sort].order, reverse=self.backwards)
        else:
            # An alert is first in line in every view.
            least = 0 if self.filter == NEEDS_A_LOOK else 2
            entries.sort(key=lambda entry: -max(least, self.urgency(entry)))
        return [entry.key for entry in entries]

    def urgency(self, entry: Entry) -> int:
        return (
            0
            if self.desk.is_blind(entry.key) and "alert" not in entry.flags
            else self.roster.urgency(entry.key)
        )

    def _searched(self, entry: Entry) -> str:
        return self.desk.name(entry) + (
            "" if self.desk.is_blind(entry.key) else " ".join(["", entry.id, *entry.flags])
        )

    def _shown(self, entry: Entry, value: Any) -> Any:
        return value if self.desk.shows_machine(entry.key) else None

    def _machine(self, entry: Entry) -> object:
        if entry.status == "pending":
            return "waiting"
        return (
            self._shown(entry, entry.status if entry.score is None else entry.score)
            if not self.desk.is_blind(entry.key)
            else "hidden"
        )

    def _final(self, entry: Entry) -> str:
        final = self.roster.final(entry.key)
        return _STATES.get(final.state, "") if final.score is None else f"{final.score} {_BY[final.by]}"

    def _has_several(self, entry: Entry) -> bool:
        return bool(entry.student and self.roster.files_of[entry.student.key] > 1)

    def _notes(self, entry: Entry) -> str:
        notes = ["ALERT"] * ("alert" in entry.flags) + [
            r.code for r in self.roster.reviews(entry.key).values() if r.code
        ]
        if not self.desk.is_blind(entry.key):
            notes += [code.replace("_", " ") for code in entry.flags if code != "alert"]
            notes += ["cannot be read"] * (entry.status == "failed") + ["several files"] * self._has_several(
                entry
            )
            notes += ["older rating"] * bool(self.roster.outdated(entry.key)) + ["file gone"] * entry.is_gone
        return "! " * (self.urgency(entry) > 0) + ", ".join(notes)
