"""The class's distribution, commonest mistakes and missing elements, as text."""

from collections.abc import Sequence

from textual.content import Content

from aes_offline.reports.overview import overview
from aes_offline.tui.plain import lines, plain
from aes_offline.workspace.roster import Roster

_BAR = 10


def overview_text(roster: Roster, notes: Sequence[str]) -> Content:
    found, parts = overview(roster), list[Content | str]()
    if roster.shows_scores:
        most = max(1, *found.machine.values(), *found.final.values())
        parts.append(plain(f"{'Score':<7}{'Machine':<{_BAR + 6}}Final", "bold"))
        parts += [
            f"{score:<7}{_bar(found.machine[score], most):<{_BAR + 6}}{_bar(found.final[score], most)}"
            for score in reversed(found.machine)
        ]
    sections = {
        "Commonest mistakes": [f"{marks:>6}  {kind}" for kind, marks, _ in found.mistakes[:5]],
        "Essays where it found no": [f"{essays:>6}  {kind}" for kind, essays in found.missing],
        "Notes": notes[:20],
    }
    for title, rows in sections.items():
        parts += ["", plain(title, "bold"), *rows] if rows else []
    return lines(*parts)


def _bar(count: int, most: int) -> str:
    blocks = "\u2587" * -(-_BAR * count // most)
    return f"{blocks} {count}".lstrip()
