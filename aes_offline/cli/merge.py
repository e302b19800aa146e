"""`aes-offline merge`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from aes_offline.cli import shared
from aes_offline.cli.assign import RuleOption
from aes_offline.errors import InputError, UsageError


def merge(
    path: shared.Workspace,
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="Raters' ratings files or packets.")
    ] = None,
    rule: RuleOption = None,
    history: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write every rating to this CSV file.")
    ] = None,
    out: shared.Out = None,
) -> None:
    """Take raters' ratings back, and show how each rater is getting on."""
    from aes_offline.intake.paths import is_own_result
    from aes_offline.reports import tables
    from aes_offline.reports.files import replace_file
    from aes_offline.reports.sections import print_sections
    from aes_offline.team import merge as merging
    from aes_offline.team.monitor import progress
    from aes_offline.workspace.places import find_store
    from aes_offline.workspace.roster import Roster
    from aes_offline.workspace.store import open_store

    if history and history.is_file() and not is_own_result(history.read_bytes()):
        raise UsageError(f"{history} exists and is not a report of ours. Name another file.")
    refused = 0
    with open_store(find_store(path, out)) as store:
        if store.get("rater"):
            raise UsageError(f"{path} is a rater's packet. Name the workspace first, then the raters' files.")
        store.set(rule=rule or store.get("rule", "mean"))
        for file in files or ():
            try:
                merged = merging.merge(store, file)
            except InputError as error:
                shared.say(f"Refused: {error}")
                refused += 1
            else:
                deleted = f"; {merged.deleted} are of deleted essays" * bool(merged.deleted)
                shared.say(f"{file}: {merged.new} new from {merged.rater}{deleted}.")
        roster = Roster(store)
        print_sections(progress(roster), sys.stdout)
        if history:
            replace_file(history, tables.to_csv(tables.history_rows(roster)))
    raise typer.Exit(1 if refused else 0)
