"""Filling a gradebook: the file, the column and the points; then the changes, and only then the copy."""

from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Horizontal, ItemGrid, VerticalScroll
from textual.widgets import Button, Checkbox, Input, Label, Select, Static

from aes_offline.errors import AesError
from aes_offline.reports import gradebook
from aes_offline.reports.gradebook_file import GradebookFile
from aes_offline.tui.dialogs import Dialog, Tick, field
from aes_offline.tui.paths import typed_path
from aes_offline.tui.plain import lines, plain
from aes_offline.workspace.roster import Roster


class GradebookDialog(Dialog[None]):
    def __init__(self, roster: Roster, folder: Path) -> None:
        super().__init__("Fill in a gradebook")
        self._roster, self._folder = roster, folder
        self._scores = [*map(str, gradebook.scores_to_price(roster.scale))]
        self._file: tuple[Path, GradebookFile] | None = None
        self._plan: gradebook.Plan | None = None

    def content(self) -> ComposeResult:
        yield field(
            "Gradebook file",
            Input(placeholder="Type or drag in the CSV, then Enter", compact=True, id="file"),
        )
        yield Horizontal(Label("Column"), Select[int]([], prompt="Choose", compact=True), classes="field")
        earlier = self._roster.store.get("points", {})
        with Horizontal(id="worth"):
            yield Label("Points for a")
            with ItemGrid(min_column_width=9, stretch_height=False):
                for score in self._scores:
                    box = Input(earlier.get(score, ""), "pts", compact=True, classes="points")
                    yield Horizontal(Label(plain(f"{score}:")), box)
        with Horizontal(classes="buttons"):
            yield Tick("Replace grades already there")
            yield Button("Write the copy", "primary", compact=True, disabled=True)
        with VerticalScroll():
            yield Static("Give the file that you downloaded from the platform. It is not changed.", id="plan")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.input.has_class("points"):
            is_last = event.input is self.query(".points").last()
            self.query_one(Button).focus() if is_last else self.focus_next()
        elif path := typed_path(event.value):
            try:
                self._file = path, (book := GradebookFile.read(path))
            except AesError as error:
                self._file = None
                return self._preview(str(error))
            select = self.query_one(Select)
            select.set_options((plain(book.header[column]), column) for column in book.grade_columns())
            select.focus()
            self._preview()

    def on_select_changed(self, event: Select.Changed) -> None:
        if isinstance(event.value, int):
            self.query(".points").first().focus()
        self._preview()

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.input.has_class("points") and self._file:
            self._preview()

    def on_checkbox_changed(self) -> None:
        self._preview()

    def _points(self) -> dict[str, str]:
        typed = (box.value.strip().replace(",", ".") for box in self.query(".points").results(Input))
        return dict(zip(self._scores, typed, strict=True))

    def _preview(self, problem: str = "Choose the file and its column.") -> None:
        self._plan, column, shown = None, self.query_one(Select).value, plain(problem)
        if self._file and isinstance(column, int):
            book, text = self._file[1], ",".join(map("=".join, self._points().items()))
            try:
                points = gradebook.parse_points(text, self._roster.scale, book.most_points(column))
                self._plan = gradebook.plan(
                    self._roster, book, column, points, overwrite=self.query_one(Checkbox).value
                )
                changed, left = self._plan.sections()
                shown = lines(
                    plain(changed.title, "bold"),
                    *(
                        f"{name}: score {score} ({by}), {now or 'empty'} \u2192 {new}"
                        for name, score, by, now, new in changed.rows
                    ),
                    plain(left.title, "bold"),
                    *(": ".join(row) for row in left.rows),
                )
            except AesError as error:
                most = book.most_points(column)
                advice = "Say what each score is worth. A middling score is usually a pass, not half marks."
                shown = lines(advice + (f" The column is out of {most:g}." if most else ""))
                shown += plain(f"\n! {error}" * all(self._points().values()), "$text-error")
        self.query_one("#plan", Static).update(shown)
        self.query_one(Button).disabled = not self._plan

    def on_button_pressed(self) -> None:
        if self._plan and self._file:
            try:
                message = (
                    "Upload this copy to "
                    f"{self._plan.book.platform}:\n{self._plan.write(self._file[0], self._folder)}"
                )
                self._roster.store.set(points=self._points())
            except AesError as error:
                message = f"! {error}"
            self.query_one("#plan", Static).update(plain(message, "bold"))
