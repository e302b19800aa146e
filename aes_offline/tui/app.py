"""The terminal UI: a start screen, then the class, then one essay after another."""

import gc
import sys
from collections.abc import Iterable
from functools import partial
from multiprocessing import resource_tracker
from typing import ClassVar

from textual import events
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen

from aes_offline.errors import AesError
from aes_offline.tui import texts
from aes_offline.tui.class_screen import ClassScreen
from aes_offline.tui.command_screen import ask_and_run
from aes_offline.tui.desk import Desk
from aes_offline.tui.dialogs import Page
from aes_offline.tui.plain import plain, tell
from aes_offline.tui.request import Request
from aes_offline.tui.start_screen import StartScreen

_PAUSE_SECONDS, _SELDOM = 3, 1000


class ReviewApp(App[None]):
    TITLE = "aes-offline"
    CSS_PATH = "app.tcss"
    HORIZONTAL_BREAKPOINTS: ClassVar[list[tuple[int, str]]] = [(0, "narrow"), (120, "wide")]  # type: ignore[misc]
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q", "quit", "Quit")]

    def __init__(self, request: Request) -> None:
        super().__init__()
        self.request, self._thresholds, self._is_busy = request, gc.get_threshold(), False
        self.desk: Desk | None = None
        self.farewell: list[str] = []
        """To print once the terminal is the shell's again."""
        if sys.platform != "win32":
            # Workers need this helper, which cannot start once Textual has taken over standard error.
            resource_tracker.ensure_running()

    def on_mount(self) -> None:
        # A full collection of garbage takes long enough to be felt, so it waits until the person pauses.
        gc.set_threshold(*self._thresholds[:2], _SELDOM)
        self.set_interval(_PAUSE_SECONDS, self._collect_in_a_pause)
        if self.request.path:
            self._open(self.request)
        else:
            self.push_screen(StartScreen(self.request))

    async def on_event(self, event: events.Event) -> None:
        self._is_busy |= isinstance(event, events.InputEvent)
        await super().on_event(event)

    def _collect_in_a_pause(self) -> None:
        if not self._is_busy and gc.get_count()[2] > self._thresholds[2]:
            gc.collect()
        self._is_busy = False

    def on_start_screen_chosen(self, message: StartScreen.Chosen) -> None:
        self._open(message.request)

    def _open(self, request: Request) -> None:
        try:
            self.desk = Desk(request)
        except AesError as error:
            self._class_left(error)
        else:
            self.push_screen(ClassScreen(self.desk), self._class_left)

    def _class_left(self, error: AesError | None) -> None:
        self._leave_desk()
        has_start = any(isinstance(screen, StartScreen) for screen in self.screen_stack)
        if error and not has_start:
            self.farewell = [f"Error: {error}"]
            self.exit(return_code=2)
        elif error:
            tell(self, error, is_error=True)
        elif not has_start:
            self.push_screen(
                StartScreen(
                    Request(rater=self.request.rater, device=self.request.device, jobs=self.request.jobs)
                )
            )

    def on_unmount(self) -> None:
        gc.set_threshold(*self._thresholds)
        self._leave_desk()

    def _leave_desk(self) -> None:
        if desk := self.desk:
            self.desk = None
            try:
                self.farewell = [*filter(None, [desk.close()])]
            except AesError as error:
                self.farewell = [f"{error} Your ratings are safe in {desk.file}; give that file back."]

    def action_help(self) -> None:
        self.push_screen(Page("Keys", plain(texts.HELP)))

    def get_system_commands(self, screen: Screen) -> Iterable[SystemCommand]:
        for node, binding, *_ in screen.active_bindings.values():
            if binding.description and node is not self:
                run = partial(self.run_action, binding.action, node)
                yield SystemCommand(binding.description, f"Key: {self.get_key_display(binding)}", run)
        source = str(self.desk.file.parent) if self.desk and not self.desk.is_packet else ""
        for command, about in (
            ("fit", "Learn your own rubric"),
            ("evaluate", "Compare the machine with your scores"),
        ):
            yield SystemCommand(
                command.title(), about, partial(ask_and_run, screen, command, source, self.request.options)
            )
        yield SystemCommand("Light or dark", "Switch the theme", self.action_toggle_dark)
        # A screenshot would save an essay outside its workspace.
        yield from (each for each in super().get_system_commands(screen) if each.title != "Screenshot")
