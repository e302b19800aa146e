"""The class at a glance, for the UI and the class page."""

from collections import Counter
from dataclasses import dataclass

from aes_offline.workspace.roster import Roster

_TAUGHT = {
    "Position": "Stating a position in one clear sentence",
    "Claim": "Giving separate reasons for a position",
    "Evidence": "Backing a reason with examples or facts",
    "Concluding Statement": "Closing with the main point",
    "Counterclaim": "Naming what the other side would say",
    "Rebuttal": "Answering the other side",
    "Lead": "Opening with something that draws the reader in",
}
# The tagger misses about half of these two, so their absence counts for half.
_OFTEN_MISSED = ("Counterclaim", "Rebuttal")
_WORTH_TEACHING = 0.25


@dataclass(frozen=True)
class Overview:
    essays: int
    scored: int
    machine: dict[str, int]
    final: dict[str, int]
    mistakes: list[tuple[str, int, int]]
    """Each kind, commonest first, with its marks and the essays that have it."""
    missing: list[tuple[str, int]]
    """Each element, with the scored essays in which it was not found."""

    @property
    def lessons(self) -> list[tuple[str, str]]:
        """What to teach next, and why."""
        total = max(1, self.scored)
        elements = [
            (_TAUGHT[kind], f"not found in {count} of {self.scored} essays")
            for kind, count in sorted(self.missing, key=lambda m: -m[1] / (1 + (m[0] in _OFTEN_MISSED)))
            if count / total >= _WORTH_TEACHING
        ]
        mistakes = [
            (kind.capitalize(), f"{marks} marks in {essays} essays") for kind, marks, essays in self.mistakes
        ]
        return [*elements[:2], *mistakes[:2]]


def overview(roster: Roster) -> Overview:
    entries, bands = roster.present(), roster.scale.bands()
    scored = [entry for entry in entries if entry.status == "scored"]

    def spread(values: Counter[float | None]) -> dict[str, int]:
        counts = dict.fromkeys(bands, 0)
        for value, count in values.items():
            if value is not None:
                nearest = roster.scale.values[roster.scale.place(value)]
                counts[next(name for name, top in bands.items() if nearest <= top)] += count
        return counts

    marks, essays, found = Counter[str](), Counter[str](), Counter[str]()
    for entry in scored:
        marks.update(entry.mistakes)
        essays.update(entry.mistakes.keys())
        found.update(entry.elements)
    given = Counter(entry.score for entry in scored if entry.score is not None)
    missing = [(kind, len(scored) - found[kind]) for kind in _TAUGHT if roster.store.get("is_argument", True)]
    return Overview(
        len(entries),
        len(scored),
        spread(Counter({roster.scale.value(score): count for score, count in given.items()})),
        spread(Counter(roster.final(entry.key).value for entry in entries)),
        [(kind, count, essays[kind]) for kind, count in marks.most_common()],
        sorted((pair for pair in missing if pair[1]), key=lambda pair: -pair[1]),
    )


def class_notes(roster: Roster) -> list[str]:
    """What is true of essays together, and so is in no essay's own record."""
    older = [entry for entry in roster.present() if roster.outdated(entry.key)]
    return [
        *(f"Near-identical: {_listed([entry.id for entry in group])}" for group in roster.twins()),
        *(
            f"{group[0].name} handed in {len(group)}: {_listed([e.id for e in group])}"
            for group in roster.several()
        ),
        *(
            [f"Rated before the text or scale changed: {_listed([entry.name for entry in older])}"]
            if older
            else []
        ),
    ]


def _listed(names: list[str], most: int = 8) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)
