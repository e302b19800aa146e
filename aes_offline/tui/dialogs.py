"""Small questions: yes or no, a choice, a few fields, and a page to read."""

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Checkbox, Input, Label, OptionList, Static

from aes_offline.tui.plain import plain


class Dialog[Answer](ModalScreen[Answer | None]):
    """Escape gives None."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Close")]

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            box.border_title, box.border_subtitle = plain(self._title), "Esc closes"
            yield from self.content()

    def content(self) -> ComposeResult:
        yield from ()


class Confirm(Dialog[bool]):
    def __init__(self, title: str, question: str) -> None:
        super().__init__(title)
        self._question = question

    def content(self) -> ComposeResult:
        yield Static(plain(self._question))
        with Horizontal(classes="buttons"):
            yield Button(plain(self._title), "primary", id="yes", compact=True)
            yield Button("Cancel", compact=True)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.dismiss(event.button.id == "yes")


class Choice(Dialog[int]):
    def __init__(self, title: str, options: Sequence[str]) -> None:
        super().__init__(title)
        self._options = options

    def content(self) -> ComposeResult:
        yield OptionList(*map(plain, self._options), compact=True)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_index)


class Form(Dialog[list[str]]):
    """Enter moves on, and from the last field sends. `check` returns what is wrong, if anything."""

    def __init__(
        self,
        title: str,
        fields: Mapping[str, str],
        note: str = "",
        check: Callable[[list[str]], str] = lambda _: "",
    ) -> None:
        super().__init__(title)
        self._fields, self._note, self._check = fields, note, check

    def content(self) -> ComposeResult:
        for label, value in self._fields.items():
            yield field(label, Input(value, compact=True, select_on_focus=False))
        yield Static(plain(self._note), id="note")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        inputs = list(self.query(Input))
        if event.input is not inputs[-1]:
            self.focus_next()
        elif problem := self._check(values := [each.value.strip() for each in inputs]):
            self.query_one("#note", Static).update(plain(f"! {problem}", "$text-error"))
        else:
            self.dismiss(values)


class Page(Dialog[None]):
    def __init__(self, title: str, text: Content) -> None:
        super().__init__(title)
        self._text = text

    def content(self) -> ComposeResult:
        with VerticalScroll():
            yield Static(self._text, id="page")


class Tick(Checkbox):
    """Textual's own shows an X either way, and tells on from off by colour alone."""

    def __init__(self, label: str) -> None:
        super().__init__(label, compact=True)

    def render(self) -> Content:
        return Content(f"[{'x' if self.value else ' '}] ") + self.label


def field(label: str, widget: Input) -> Horizontal:
    return Horizontal(Label(plain(label)), widget, classes="field")
