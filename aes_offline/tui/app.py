"""The review screen: the class on the left, the chosen essay on the right."""

import contextlib
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from multiprocessing import resource_tracker
from pathlib import Path
from typing import ClassVar

from textual import work
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.widgets import DataTable, Footer, Header, ProgressBar
from textual.worker import get_current_worker

from aes_offline.errors import AesError
from aes_offline.records import Assessment, Essay
from aes_offline.tui.class_list import ClassList
from aes_offline.tui.essay_view import EssayView


@dataclass
class EssayAssessed(Message):
    assessment: Assessment


@dataclass
class ScoringFailed(Message):
    error: AesError


class ReviewApp(App[None]):
    TITLE = "aes-offline"
    CSS_PATH = "app.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "focus_next", "List or essay", priority=True),
        Binding("c", "toggle_corrected", "Corrected text"),
        Binding("q", "quit", "Quit"),
    ]

    def __init__(
        self,
        essays: Sequence[Essay],
        workspace: Path,
        *,
        models: Path | None = None,
        device: str = "auto",
        jobs: int | None = None,
    ) -> None:
        super().__init__()
        self.essays, self.assessments = essays, list[Assessment]()
        self.failure: AesError | None = None
        self._workspace, self._models, self._device, self._jobs = workspace, models, device, jobs
        if sys.platform != "win32":
            # Workers need this helper, which cannot start once Textual has taken over standard error.
            resource_tracker.ensure_running()

    def compose(self) -> ComposeResult:
        yield Header()
        with Horizontal():
            with Vertical(id="class"):
                yield ClassList()
                yield ProgressBar(len(self.essays), show_percentage=False)
            yield EssayView()
        yield Footer()

    def on_mount(self) -> None:
        self.sub_title = "loading the models"
        self.score_essays()

    @work(thread=True)
    def score_essays(self) -> None:
        from aes_offline.engine import Engine
        from aes_offline.workspace.batch import assess_into

        try:
            engine = Engine(self._models, self._device)
            with contextlib.closing(assess_into(self._workspace, engine, self.essays, self._jobs)) as results:
                for assessment in results:
                    if get_current_worker().is_cancelled:
                        return
                    self.post_message(EssayAssessed(assessment))
        except AesError as error:
            self.post_message(ScoringFailed(error))

    def on_essay_assessed(self, message: EssayAssessed) -> None:
        self.assessments.append(message.assessment)
        self.query_one(ClassList).add(message.assessment)
        bar = self.query_one(ProgressBar)
        bar.advance()
        bar.display = len(self.assessments) < len(self.essays)
        self.sub_title = f"{len(self.assessments)} of {len(self.essays)} essays done"

    def on_scoring_failed(self, message: ScoringFailed) -> None:
        self.failure = message.error
        self.exit(return_code=2)

    def on_data_table_row_highlighted(self, event: DataTable.RowHighlighted) -> None:
        if 0 <= event.cursor_row < len(self.assessments):
            self.query_one(EssayView).assessment = self.assessments[event.cursor_row]

    def action_toggle_corrected(self) -> None:
        view = self.query_one(EssayView)
        view.corrected = not view.corrected
