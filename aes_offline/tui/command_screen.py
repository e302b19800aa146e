"""Runs `fit` or `evaluate` as the command line does, and shows what it prints."""

import asyncio
import contextlib
import sys
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import ScrollableContainer
from textual.screen import Screen
from textual.widgets import Footer, Header, Static

from aes_offline.tui.dialogs import Form
from aes_offline.tui.paths import typed_path
from aes_offline.tui.plain import plain


class CommandScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Stop and go back")]

    def __init__(self, arguments: list[str]) -> None:
        super().__init__()
        self.arguments = arguments

    def compose(self) -> ComposeResult:
        yield Header()
        with ScrollableContainer():
            yield Static(id="output")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.sub_title = self.arguments[0]
        self.run_command()

    @work
    async def run_command(self) -> None:
        output, printed = self.query_one("#output", Static), ""
        working = "Working. It takes about as long as scoring these essays."
        output.update(working)
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-X", "utf8", "-m", "aes_offline", *self.arguments),
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        try:
            while process.stdout and (line := await process.stdout.readline()):
                printed += line.decode(errors="replace").rstrip() + "\n"
                output.update(plain(printed + working))
            output.update(plain(printed + ("It did not finish." if await process.wait() > 1 else "Done.")))
        finally:
            with contextlib.suppress(ProcessLookupError):
                process.kill()


def ask_and_run(screen: Screen, command: str, source: str, common: list[str]) -> None:
    """`command` is `fit` or `evaluate`; `source` is the table or workspace to offer."""
    is_fit = command == "fit"
    fields = {"Table or workspace": source, "Essays' folder": "", "Score columns": ""}
    fields |= {"Save the model as": "my-model.json"} if is_fit else {"Fitted model": ""}
    note = (
        "The folder is for a table of file names. Columns are found by their usual names; "
        "put commas between several."
    )

    def run(values: list[str] | None) -> None:
        if values:
            table, folder, model = (typed_path(values[index]) for index in (0, 1, 3))
            options = [("essays", folder), *(("score-column", name.strip()) for name in values[2].split(","))]
            options.append(("output" if is_fit else "model", model and model.absolute()))
            named = [f"--{name}={value}" for name, value in options if value]
            screen.app.push_screen(CommandScreen([command, *named, *common, "--", str(table)]))

    title = "Learn from essays that you have scored" if is_fit else "Compare the machine with your scores"
    screen.app.push_screen(
        Form(title, fields, note, lambda values: "" if values[0] else "Name the table."), run
    )
