"""The class: rows as they are scored, with sorting, search, filters and the steps that act on all essays."""

from collections.abc import Callable
from contextlib import closing
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.screen import Screen
from textual.widgets import Footer, Header, Input, ProgressBar, Static
from textual.worker import get_current_worker

from aes_offline.errors import AesError
from aes_offline.reports.overview import class_notes
from aes_offline.tui.class_rows import BLIND_SAMPLE, EVERYONE, NEEDS_A_LOOK, ClassRows
from aes_offline.tui.class_table import ClassTable
from aes_offline.tui.desk import Desk
from aes_offline.tui.dialogs import Choice, Confirm, Form, Page
from aes_offline.tui.essay_screen import EssayScreen
from aes_offline.tui.overview_panel import overview_text
from aes_offline.tui.plain import plain, tell, telling
from aes_offline.workspace.job import Job
from aes_offline.workspace.store import open_store

_REDRAW_SECONDS = 0.7
_NOT_IN_PACKET = ("accept", "blind", "overview", "needs_a_look")


class ClassScreen(Screen[AesError | None]):
    """Ends with the error that kept it from showing any essay, if one did."""

    AUTO_FOCUS = "ClassTable"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("x", "stop", "Stop scoring"),
        Binding("n", "needs_a_look", "Needs a look"),
        Binding("a", "accept", "Accept"),
        Binding("r", "reports", "Reports"),
        Binding("slash", "search", "Search"),
        Binding("question_mark", "app.help", "Help"),
        Binding("s", "sort", "Sort"),
        Binding("f", "filter", "Filter"),
        Binding("o", "overview", "Overview"),
        Binding("b", "blind", "Blind"),
        Binding("u", "undo", "Undo"),
        Binding("escape", "back", "Back"),
    ]

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk, self.rows = desk, ClassRows(desk)
        self.table = ClassTable(self.rows.cells)
        self.is_scoring = self._is_stale = False
        self._stage = ""
        self._notes: list[str] | None = None

    def compose(self) -> ComposeResult:
        yield Header()
        yield Static(id="summary")
        yield ProgressBar(show_percentage=False)
        yield Input(placeholder="Search names and flags", compact=True, id="search")
        with Horizontal():
            yield self.table
            with VerticalScroll(classes="side", can_focus=False):
                yield Static(id="overview")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.sub_title = str(
            plain(f"{(self.desk.request.path or self.desk.file).absolute().name}, rated by {self.desk.rater}")
        )
        self.query_one("#search").display = False
        self.set_class(self.desk.is_packet, "alone")
        self.set_interval(
            _REDRAW_SECONDS, lambda: self.redraw() if self._is_stale and self.is_current else None
        )
        if job := self.desk.job:
            self.is_scoring, self._stage = True, "Reading the essays"
            # The first screen is drawn before the heavy imports begin.
            self.call_after_refresh(self._if_open, self.score_essays, job)
        else:
            self._begin_blind(self.desk.request.blind)
        self.redraw()

    def soon[*Arguments](self, step: Callable[[*Arguments], object], *arguments: *Arguments) -> None:
        """Runs a step in the screen's turn. Any thread may ask."""
        self.call_later(self._if_open, step, *arguments)

    def _if_open(self, step: Callable[..., object], *arguments: object) -> None:
        """A step that was put off may come due after the person has left and the workspace is closed."""
        if self.is_running and self.is_attached and self in self.app.screen_stack:
            step(*arguments)

    @work(thread=True)
    def score_essays(self, job: Job) -> None:
        from aes_offline.workspace.batch import Batch

        worker, request = get_current_worker(), self.desk.request
        try:
            intake, engine = job.read(), job.engine(request.device)
            with open_store(self.desk.file) as store:
                batch = Batch(store, engine, intake.essays, job)
                self.soon(self.essays_entered, len(batch.todo), len(intake.skipped))
                with closing(batch.fresh(request.jobs, apart=True)) as results:
                    for key, _ in results:
                        self.soon(self.essay_scored, key)
                        if worker.is_cancelled:
                            break
        except AesError as error:
            self.soon(self.scoring_ended, error)
        else:
            self.soon(self.scoring_ended, None)

    def essays_entered(self, to_score: int, skipped: int) -> None:
        self.desk.roster.reload()
        self._stage = "Scoring"
        self.query_one(ProgressBar).update(total=to_score or None)
        if skipped and to_score:
            tell(self, f"Skipped {skipped} files that are no student's work.")
        self._begin_blind(self.desk.request.blind)
        self.redraw()

    def essay_scored(self, key: str) -> None:
        self.desk.roster.refresh(key)
        self.query_one(ProgressBar).advance()
        self._is_stale = True
        for screen in self.app.screen_stack:
            if isinstance(screen, EssayScreen) and screen.key == key:
                screen.show()

    def scoring_ended(self, error: AesError | None) -> None:
        self.is_scoring, self._notes = False, None
        if error and not self.desk.roster.entries and self.is_current:
            self.dismiss(error)
            return
        if error:
            tell(self, error, is_error=True)
        self.refresh_bindings()
        self.redraw()

    def redraw(self, at: str | None = None) -> None:
        roster, rows, self._is_stale = self.desk.roster, self.rows, False
        # A cursor that has not left the top stays there, where an alert will appear.
        self.table.show(rows.columns(), rows.keys(), at or (self.table.key if self.table.cursor else None))
        entries = roster.present()
        waiting = sum(entry.status == "pending" for entry in entries)
        finals = sum(roster.final(entry.key).score is not None for entry in entries)
        facts = [
            f"{self._stage}: {waiting} to go"
            if self.is_scoring
            else f"{waiting} not scored yet" * bool(waiting),
            f"{len(entries)} essays",
            f"{finals} final" * roster.shows_scores,
            f"{sum(rows.urgency(entry) > 0 for entry in entries)} need a look" * (not self.desk.is_packet),
            f"showing {rows.filter} ({len(self.table.keys)})" * (rows.filter != EVERYONE),
        ]
        warning = plain(f"\n! {text}", "$text-error") if (text := roster.store.get("warning")) else plain("")
        self.query_one("#summary", Static).update(plain("  \u00b7  ".join(filter(None, facts))) + warning)
        self.query_one(ProgressBar).display = self.is_scoring
        if not self.desk.is_packet:
            self.call_after_refresh(self._if_open, self._redraw_overview)

    def _redraw_overview(self) -> None:
        if self.query_one(".side").display:
            self.query_one("#overview", Static).update(overview_text(self.desk.roster, self._class_notes()))

    def _class_notes(self) -> list[str]:
        """They name students, so they wait until a blind sample is done."""
        if self.is_scoring or any(map(self.desk.is_blind, self.desk.sample)):
            return []
        if self._notes is None:
            has_prompt = any(self.desk.store.get("job", {}).get(name) for name in ("prompt", "prompt_column"))
            self._notes = class_notes(self.desk.roster) + [
                "No prompt was given, so the topic was not checked."
            ] * (not has_prompt)
        return self._notes

    def on_resize(self) -> None:
        self.call_after_refresh(self._if_open, self._redraw_overview)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not (action in _NOT_IN_PACKET and self.desk.is_packet) and (
            action != "stop" or self.is_scoring
        )

    def on_class_table_opened(self, message: ClassTable.Opened) -> None:
        self.app.push_screen(EssayScreen(self.desk, [*self.table.keys], message.key), self.redraw)

    def on_class_table_heading_clicked(self, message: ClassTable.HeadingClicked) -> None:
        self.sort_by(message.column)

    def sort_by(self, column: int | None) -> None:
        """The same column again turns the order round."""
        if column is not None:
            self.rows.sort, self.rows.backwards = column, self.rows.sort == column and not self.rows.backwards
            self.table.show(self.rows.columns(), self.rows.keys(), None)

    def action_sort(self) -> None:
        self.app.push_screen(Choice("Sort by", [field.title for field in self.rows.fields]), self.sort_by)

    def action_filter(self) -> None:
        names = [*self.rows.filters, *[BLIND_SAMPLE] * bool(self.desk.sample)]
        self.app.push_screen(Choice("Show", names), lambda i: None if i is None else self._filter(names[i]))

    def action_needs_a_look(self) -> None:
        self._filter(EVERYONE if self.rows.filter == NEEDS_A_LOOK else NEEDS_A_LOOK)

    def _filter(self, name: str) -> None:
        self.rows.filter, self.rows.sort, self.table.keys = name, None, []
        self.redraw()

    def action_search(self) -> None:
        search = self.query_one("#search", Input)
        search.display = True
        search.focus()

    def on_input_changed(self, event: Input.Changed) -> None:
        self.rows.search = event.value
        self.table.show(self.rows.columns(), self.rows.keys(), self.table.key)

    def on_input_submitted(self) -> None:
        self.table.focus()

    def action_back(self) -> None:
        search = self.query_one("#search", Input)
        if search.display:
            search.value, search.display = "", False
            self.table.focus()
        elif self.rows.filter != EVERYONE:
            self._filter(EVERYONE)
        else:
            self.dismiss(None)

    def action_stop(self) -> None:
        self.workers.cancel_node(self)
        tell(self, "Stopping. Open these essays again to score the rest.")

    def action_overview(self) -> None:
        self.app.push_screen(Page("The class", overview_text(self.desk.roster, self._class_notes())))

    def action_accept(self) -> None:
        def accept(is_sure: bool | None) -> None:
            if is_sure:
                with telling(self):
                    self.desk.accept()
                self.redraw()

        if not self.desk.can_accept:
            return tell(self, "The machine's scores are hidden now, so they cannot be accepted.")
        if self.is_scoring or not (count := len(self.desk.roster.acceptable())):
            return tell(
                self, "Wait until scoring ends." if self.is_scoring else "Every essay has a score or a flag."
            )
        question = (
            f"Make the machine's score final for the {count} essays that have no flag and no "
            "rating? They will be "
            f"recorded as accepted by {self.desk.rater}. "
            "Flagged and withheld essays still need your own score."
        )
        self.app.push_screen(Confirm(f"Accept {count} scores", question), accept)

    def action_undo(self) -> None:
        with telling(self):
            keys = self.desk.undo()
            tell(self, f"Undid the last change to {len(keys)} essays." if keys else "Nothing to undo.")
            self.redraw(keys[0] if len(keys) == 1 else None)

    def action_blind(self) -> None:
        note = (
            "A random sample of unrated essays. "
            "Each name and machine score stays hidden until you give your own."
        )
        form = Form(
            "Rate blind", {"How many": "20"}, note, lambda v: "" if v[0].isdecimal() else "Give a number."
        )
        self.app.push_screen(form, lambda values: self._begin_blind(int(values[0])) if values else None)

    def _begin_blind(self, count: int) -> None:
        if count and not self.desk.is_packet:
            self.desk.draw_sample(count)
            self._filter(BLIND_SAMPLE)

    def action_reports(self) -> None:
        from aes_offline.tui.reports_menu import ReportsMenu

        if self.desk.is_packet:
            from aes_offline.team.merge import write_ratings

            with telling(self):
                tell(self, f"Give this file back to your lead: {write_ratings(self.desk.store)}")
        else:
            self.app.push_screen(ReportsMenu(self.desk))
