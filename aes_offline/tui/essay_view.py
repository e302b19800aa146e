"""One essay's marked text, with the keys that step through its mistakes and switch its layers."""

from collections.abc import Collection
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from aes_offline.mistake_kinds import kind_of
from aes_offline.records import Assessment
from aes_offline.reports.marking import Mark, corrected, marks
from aes_offline.tui.essay_text import LAYERS, marked_text
from aes_offline.tui.plain import plain


class EssayView(VerticalScroll, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "step(1)", "Mistake"),
        Binding("p", "step(-1)", show=False),
        Binding("l", "layer", "Layers", show=False),
        Binding("c", "corrected", "Corrected", show=False),
        Binding("up,k", "scroll_up", show=False),
        Binding("down,j", "scroll_down", show=False),
        Binding("pageup", "page_up", show=False),
        Binding("pagedown,space", "page_down", show=False),
        Binding("home", "scroll_home", show=False),
        Binding("end", "scroll_end", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._text, self._layer, self._is_corrected = Static(id="text"), 0, False
        self._record: Assessment | None = None
        self._marks: list[Mark] = []
        self._dismissed: Collection[tuple[int, int]] = ()
        self._current: int | None = None

    @property
    def mark(self) -> Mark | None:
        return None if self._current is None else self._marks[self._current]

    def compose(self) -> ComposeResult:
        yield self._text

    def show(self, record: Assessment | None, dismissed: Collection[tuple[int, int]] = ()) -> None:
        if not (
            record
            and self._record
            and (record.text, record.mistakes) == (self._record.text, self._record.mistakes)
        ):
            self._marks, self._current = marks(record) if record else [], None
            self.scroll_home(animate=False)
        self._record, self._dismissed = record, dismissed
        self._draw()

    def action_step(self, by: int) -> None:
        if self._marks:
            self._go_to((min(by, 0) if self._current is None else self._current + by) % len(self._marks))

    def action_layer(self) -> None:
        self._layer, self._is_corrected, self._current = (self._layer + 1) % len(LAYERS), False, None
        self._draw()

    def action_corrected(self) -> None:
        self._is_corrected, self._current = not self._is_corrected, None
        self._draw()

    def on_click(self, event: events.Click) -> None:
        if "mark" in event.style.meta:
            self._go_to(event.style.meta["mark"])

    def _go_to(self, index: int) -> None:
        self._current, self._is_corrected = index, False
        self._layer *= "mistakes" in LAYERS[self._layer].lower()
        self._draw()

    def _draw(self) -> None:
        title = "Corrected text" if self._is_corrected else LAYERS[self._layer]
        self.border_title = f"{title} (l layers, c corrected)"
        kept = sum(mark.stretch not in self._dismissed for mark in self._marks)
        self.border_subtitle = f"{kept} marks" if self._marks else ""
        if not self._record:
            return self._text.update("This essay is waiting to be scored.")
        if self._is_corrected:
            return self._text.update(plain(corrected(self._record, self._dismissed)))
        text, at = marked_text(self._record, self._marks, self._dismissed, LAYERS[self._layer], self._current)
        self._text.update(text)
        if (mark := self.mark) and self._current is not None:
            place = f"{self._current + 1} of {len(self._marks)}"
            self.border_subtitle = plain(
                f"{place}, {kind_of(mark.mistake).name}: {mark.advice} (d dismisses)"
            )
            line = text[:at].get_height(self._text.styles, max(1, self._text.size.width))  # type: ignore[arg-type]
            if not self.scroll_y < line < self.scroll_y + self.size.height - 1:
                self.scroll_to(y=line - self.size.height // 2, animate=False)
