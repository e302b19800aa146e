"""The class as a table. It draws only the rows in view, so that thousands sort and scroll at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.cells import set_cell_size
from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from aes_offline.reports.safe import for_terminal


@dataclass(frozen=True)
class Column:
    title: str
    width: int
    """0 takes a share of what the others leave."""


class ClassTable(ScrollView, can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"heading", "cursor", "urgent"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open"),
        Binding("up,k", "move(-1)", show=False),
        Binding("down,j", "move(1)", show=False),
        Binding("pageup", "move(-15)", show=False),
        Binding("pagedown", "move(15)", show=False),
        Binding("home", "move(-1000000)", show=False),
        Binding("end", "move(1000000)", show=False),
    ]

    @dataclass
    class Opened(Message):
        key: str

    @dataclass
    class HeadingClicked(Message):
        column: int

    def __init__(self, cells: Callable[[str], Sequence[str]]) -> None:
        super().__init__()
        self.cells, self.cursor = cells, 0
        self.columns: Sequence[Column] = ()
        self.keys: list[str] = []

    @property
    def key(self) -> str | None:
        return self.keys[self.cursor] if self.keys else None

    def show(self, columns: Sequence[Column], keys: list[str], at: str | None) -> None:
        self.columns, self.keys = columns, keys
        self.virtual_size = Size(0, len(keys) + 1)
        before, self.cursor = self.cursor, keys.index(at) if at in keys else 0
        if self.cursor != before:
            self.action_move(0)
        self.refresh()

    def action_move(self, rows: int) -> None:
        self.cursor = max(0, min(len(self.keys) - 1, self.cursor + rows))
        top = min(self.cursor, max(self.scroll_offset.y, self.cursor + 2 - self.size.height))
        self.scroll_to(y=top, animate=False, force=True)
        self.refresh()

    def action_open(self) -> None:
        if self.key:
            self.post_message(self.Opened(self.key))

    def on_click(self, event: events.Click) -> None:
        row = event.y - 1 + self.scroll_offset.y
        if event.y == 0:
            edges = [sum(self._widths()[: index + 1]) for index in range(len(self.columns) - 1)]
            self.post_message(self.HeadingClicked(sum(event.x >= edge for edge in edges)))
        elif row == self.cursor:
            self.action_open()
        elif row < len(self.keys):
            self.action_move(row - self.cursor)

    def render_line(self, y: int) -> Strip:
        row, style = y - 1 + self.scroll_offset.y, self.rich_style
        if y and row >= len(self.keys):
            return Strip.blank(self.size.width, style)
        cells = self.cells(self.keys[row]) if y else [column.title for column in self.columns]
        if not y or row == self.cursor:
            style += self.get_component_rich_style("cursor" if y else "heading")
        elif cells[-1].startswith("!"):
            style += self.get_component_rich_style("urgent", partial=True)
        text = "".join(_fit(cell, width) for cell, width in zip(cells, self._widths(), strict=True))
        return Strip([Segment((">" if y and row == self.cursor else " ") + text, style)])

    def _widths(self) -> list[int]:
        widths = [column.width for column in self.columns]
        share = (self.size.width - sum(widths) - 1) // max(1, widths.count(0))
        return [width or max(8, share) for width in widths]


def _fit(text: str, width: int) -> str:
    """Names in one download tend to share their start or their end, so both stay in view."""
    text, room = " ".join(for_terminal(text).split()), width - 1
    if len(text) > room:
        text = f"{text[: room - room // 3 - 1]}\u2026{text[len(text) - room // 3 :]}"
    return set_cell_size(text, room) + " "
