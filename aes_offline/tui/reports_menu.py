"""Writes the reports, and opens the chosen one in the user's browser or spreadsheet."""

from pathlib import Path

import typer
from textual import work
from textual.app import ComposeResult
from textual.widgets import OptionList, Static

from aes_offline.errors import AesError
from aes_offline.reports.publish import REPORTS, write_reports
from aes_offline.tui.desk import Desk
from aes_offline.tui.dialogs import Dialog
from aes_offline.tui.gradebook_dialog import GradebookDialog
from aes_offline.tui.plain import plain
from aes_offline.workspace.places import REPORTS_FOLDER
from aes_offline.workspace.roster import Roster
from aes_offline.workspace.store import open_store


class ReportsMenu(Dialog[None]):
    def __init__(self, desk: Desk) -> None:
        super().__init__("Reports")
        self.desk, self.folder, self._are_written = desk, desk.file.parent / REPORTS_FOLDER, False

    def content(self) -> ComposeResult:
        yield OptionList("Fill in my Canvas, Moodle or Blackboard gradebook", *REPORTS.values(), compact=True)
        roster = self.desk.roster
        open_ = sum(roster.final(entry.key).score is None for entry in roster.present()) * roster.shows_scores
        yield Static(f"{open_} essays have no final score, and will show none." * bool(open_), id="note")

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_index == 0:
            self.app.push_screen(GradebookDialog(self.desk.roster, self.folder))
        elif not any(worker.node is self and worker.is_running for worker in self.workers):
            self._say("Writing\u2026")
            self.open_report(self.folder / [*REPORTS][event.option_index - 1])

    @work(thread=True)
    def open_report(self, path: Path) -> None:
        try:
            if not self._are_written:
                with open_store(self.desk.file) as store:
                    write_reports(Roster(store), self.folder)
                self._are_written = True
            message = f"{'It is saved as' if typer.launch(str(path)) else 'Opened'} {path}"
        except AesError as error:
            message = f"! {error}"
        self.app.call_from_thread(self._say, message)

    def _say(self, message: str) -> None:
        for note in self.query("#note").results(Static):
            note.update(plain(message))
