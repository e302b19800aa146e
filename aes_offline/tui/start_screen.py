"""The first screen: choose the essays, and perhaps a prompt and a fitted model."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import ClassVar

from rich.text import Text, TextType
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Button, Checkbox, DirectoryTree, Footer, Header, Input, OptionList, Static

from aes_offline.errors import AesError
from aes_offline.records import WORKSPACE_FILE
from aes_offline.reports.safe import for_terminal
from aes_offline.tui import texts
from aes_offline.tui.command_screen import ask_and_run
from aes_offline.tui.dialogs import Tick, field
from aes_offline.tui.paths import typed_path
from aes_offline.tui.plain import plain, tell
from aes_offline.tui.request import Request
from aes_offline.workspace.job import Job
from aes_offline.workspace.places import recent


class Browser(DirectoryTree):
    ICON_NODE, ICON_NODE_EXPANDED, ICON_FILE = "\u25b8 ", "\u25be ", "  "
    BINDINGS: ClassVar[list[BindingType]] = [Binding("backspace", "up", "Folder above")]

    def filter_paths(self, paths: Iterable[Path]) -> Iterable[Path]:
        return [path for path in paths if not path.name.startswith(".")]

    def process_label(self, label: TextType) -> Text:
        return Text(" ".join(for_terminal(str(label)).split()))

    def action_up(self) -> None:
        self.path = Path(self.path).absolute().parent


class StartScreen(Screen[None]):
    AUTO_FOCUS = "#essays"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+o", "open", "Open"),
        Binding("tab", "app.focus_next", "Next field"),
        Binding("f1", "app.help", "Help"),
        Binding("ctrl+q", "app.quit", "Quit"),
    ]

    @dataclass
    class Chosen(Message):
        request: Request

    def __init__(self, request: Request) -> None:
        super().__init__()
        self._request, self._recent, self._filling = request, list[Path](), "#essays"

    def compose(self) -> ComposeResult:
        yield Header()
        yield Static(texts.ABOUT, id="about")
        yield field(
            "Essays",
            Input(placeholder="Drag in, type or browse to a folder, zip or table", compact=True, id="essays"),
        )
        yield field(
            "Prompt (optional)", Input(placeholder="A file with the question", compact=True, id="prompt")
        )
        yield field("Model (optional)", Input(placeholder="A file that Fit wrote", compact=True, id="model"))
        with Horizontal(classes="buttons"):
            yield Button("Open", "primary", id="open", compact=True)
            yield Tick("Feedback only")
            yield Button("Paste one", id="paste", compact=True)
            yield Button("Fit", id="fit", compact=True)
            yield Button("Evaluate", id="evaluate", compact=True)
        with Horizontal():
            yield Browser(Path.cwd())
            yield OptionList(id="recent")
        yield Footer(compact=True)

    def on_screen_resume(self) -> None:
        self.query_one(Browser).border_title = "Browse: Enter picks, Ctrl+O opens"
        options, self._recent = self.query_one(OptionList), recent()[:30]
        options.border_title = "Recent (r in a class for reports)"
        times = (datetime.fromtimestamp((folder / WORKSPACE_FILE).stat().st_mtime) for folder in self._recent)
        names = (folder.name.rpartition("-")[0] for folder in self._recent)
        options.set_options(plain(f"{time:%d %b}  {name}") for time, name in zip(times, names, strict=True))

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        """The browser fills the field that was last clicked or typed in, and not one that Tab passed
        through.
        """
        if isinstance(event.widget, Input) and (event.widget.mouse_hover or event.widget.id == "essays"):
            self._filling = f"#{event.widget.id}"

    def on_directory_tree_directory_selected(self, event: DirectoryTree.DirectorySelected) -> None:
        if self._filling == "#essays":
            self._fill(str(event.path))

    def on_directory_tree_file_selected(self, event: DirectoryTree.FileSelected) -> None:
        is_prompt, is_model = event.path.stem.lower() == "prompt", event.path.suffix == ".json"
        self._fill(str(event.path), "#prompt" if is_prompt else "#model" if is_model else "")

    def on_paste(self, event: events.Paste) -> None:
        self._fill(event.text.strip())

    def _fill(self, text: str, which: str = "") -> None:
        box = self.query_one(which or self._filling, Input)
        box.value = for_terminal(text)
        box.cursor_position = len(box.value)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.post_message(self.Chosen(replace(self._request, path=self._recent[event.option_index])))

    def on_input_submitted(self) -> None:
        self.action_open()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "open":
            self.action_open()
        elif event.button.id != "paste":
            ask_and_run(
                self, str(event.button.id), self.query_one("#essays", Input).value, self._request.options
            )
        elif request := self._filled():
            from aes_offline.tui.paste_screen import PasteScreen

            self.app.push_screen(PasteScreen(request))

    def action_open(self) -> None:
        if request := self._filled():
            self.post_message(self.Chosen(request))

    def _filled(self) -> Request | None:
        path, prompt, model = (
            typed_path(self.query_one(f"#{n}", Input).value) for n in ("essays", "prompt", "model")
        )
        try:
            given, job = Job.of(prompt=prompt, model=model), self._request.job
        except AesError as error:
            tell(self, error, is_error=True)
            return None
        job = replace(
            job,
            prompt=given.prompt or job.prompt,
            prompt_file=given.prompt_file or job.prompt_file,
            model=given.model or job.model,
        )
        return replace(self._request, path=path, job=job, shows_scores=not self.query_one(Checkbox).value)
