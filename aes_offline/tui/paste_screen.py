"""Paste one essay and see it marked. Nothing is stored."""

from typing import TYPE_CHECKING, ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Footer, Header, Static, TextArea

from aes_offline.errors import AesError
from aes_offline.records import Assessment
from aes_offline.tui import verdict
from aes_offline.tui.essay_view import EssayView
from aes_offline.tui.plain import lines, plain
from aes_offline.tui.request import Request

if TYPE_CHECKING:
    from aes_offline.engine import Engine


class PasteScreen(Screen[None]):
    AUTO_FOCUS = "TextArea"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s,f2", "mark", "Mark it", priority=True),
        Binding("escape", "back", "Back", priority=True),
    ]

    def __init__(self, request: Request) -> None:
        super().__init__()
        self._request, self._headline, self.view = (
            request,
            Static("Paste an essay below.", id="headline"),
            EssayView(),
        )
        self._engine: Engine | None = None

    def compose(self) -> ComposeResult:
        yield from (Header(), self._headline, TextArea(), self.view, Footer(compact=True))

    def on_mount(self) -> None:
        self.view.display = False

    def action_mark(self) -> None:
        if not any(worker.node is self and worker.is_running for worker in self.workers):
            self._headline.update("Reading it\u2026")
            self.assess(self.query_one(TextArea).text)

    @work(thread=True)
    def assess(self, text: str) -> None:
        try:
            self._engine = self._engine or self._request.job.engine(self._request.device)
            self.app.call_from_thread(self._show, self._engine.assess(text))
        except AesError as error:
            self.app.call_from_thread(self._headline.update, plain(error, "$text-error"))

    def _show(self, record: Assessment) -> None:
        # Textual evaluates a callback's annotations, so they may not name Engine, which is not imported.
        if not (self.is_attached and (engine := self._engine)):
            return
        score = [verdict.machine_line(record, engine.scale), *record.reasons[:2]]
        warning = [f"! {engine.fitted.warning}"] if engine.fitted and engine.fitted.warning else []
        shown = score if self._request.shows_scores is not False or record.error else ["Feedback only."]
        self._headline.update(lines(*shown, *warning, *verdict.flag_lines(record)))
        self.query_one(TextArea).display, self.view.display = False, True
        self.view.show(record)
        self.view.focus()

    def action_back(self) -> None:
        if self.view.display:
            self.query_one(TextArea).display, self.view.display = True, False
            self.query_one(TextArea).focus()
        else:
            self.dismiss()
