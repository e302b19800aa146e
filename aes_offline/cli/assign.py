"""`aes-offline assign`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from aes_offline.cli import shared
from aes_offline.errors import UsageError

RuleOption = Annotated[
    Literal["mean", "higher", "first"] | None,
    typer.Option(help="The final score from two reads. `first` has the machine as a check. [default: mean]"),
]


def assign(
    path: shared.Workspace,
    rater: Annotated[list[str], typer.Option(metavar="NAME", help="Gets a packet. Repeatable.")],
    to: Annotated[Path, typer.Option(metavar="DIR", help="Where the packets go.")] = Path("packets"),
    twice: Annotated[
        float | None,
        typer.Option(min=0, max=100, metavar="PERCENT", help="The share that two raters read. [default: 20]"),
    ] = None,
    rule: RuleOption = None,
    marks: Annotated[bool, typer.Option("--marks", help="Let raters see the machine's marks.")] = False,
    rubric: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A rubric to put in each packet.")
    ] = None,
    take_back: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Deal this rater's unrated essays to the others.")
    ] = None,
    out: shared.Out = None,
) -> None:
    """Deal essays out to raters, a packet each, without names or the machine's scores."""
    from aes_offline.intake.paths import read_text
    from aes_offline.reports.safe import for_terminal
    from aes_offline.team import assign as dealing
    from aes_offline.workspace.places import find_store
    from aes_offline.workspace.roster import Roster
    from aes_offline.workspace.store import open_store

    percent = (20 if len(rater) > 1 else 0) if twice is None else twice
    if 0 < percent < 1:
        raise UsageError(f"--twice is in percent. For {percent:.0%}, give --twice {100 * percent:g}.")
    with open_store(find_store(path, out)) as store:
        if store.get("rater"):
            raise UsageError(f"{path} is a rater's packet. Name the workspace.")
        store.set(
            rule=rule or store.get("rule", "mean"),
            rubric=read_text(rubric, "rubric") if rubric else store.get("rubric"),
        )
        roster = Roster(store)
        packets = dealing.assign(
            roster, rater, to, twice=percent / 100, marks=marks, take_back=take_back or ()
        )
    for name, (file, count) in packets.items():
        print(for_terminal(f"{name}: {count} essays in {file}"))
    read_twice = sum(len(readers) > 1 for readers in roster.readers.values())
    shared.say(
        f"{len(roster.readers)} essays are dealt, {read_twice} of them twice. The rule is {roster.rule}."
    )
    if failed := sum(entry.status == "failed" for entry in roster.present()):
        shared.say(f"{failed} could not be read, and are in no packet.")
    shared.say("Each rater opens their file with: aes-offline review FILE")
