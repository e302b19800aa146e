"""Reading and rating one essay after another."""

from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.screen import Screen
from textual.widgets import Footer, Static

from aes_offline.errors import AesError
from aes_offline.scale import SHIPPED, Scale, Score
from aes_offline.tui import texts, verdict
from aes_offline.tui.desk import Desk
from aes_offline.tui.dialogs import Choice, Form, Page
from aes_offline.tui.essay_view import EssayView
from aes_offline.tui.plain import plain, tell, telling
from aes_offline.workspace.reviews import CODES


class EssayScreen(Screen[str]):
    """Ends with the key of the last essay shown."""

    AUTO_FOCUS = "EssayView"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "move(1)", "Next"),
        Binding("left", "move(-1)", show=False),
        Binding("w", "comment", "Comment"),
        Binding("i", "details", "Why"),
        Binding("u", "undo", "Undo"),
        Binding("escape", "back", "Class"),
        Binding("question_mark", "app.help", "Help"),
        Binding("enter", "score", "Score and traits"),
        Binding("d", "dismiss_mark", "Dismiss mark"),
        Binding("x", "code", "Code"),
        Binding("r", "rubric", "Rubric"),
    ]

    def __init__(self, desk: Desk, keys: list[str], key: str) -> None:
        super().__init__()
        self.desk, self.keys, self.key = desk, keys, key
        self.view, self._headline, self._details = EssayView(), Static(id="headline"), Static(id="details")
        self._prompt = Static(id="how")

    def compose(self) -> ComposeResult:
        yield self._headline
        with Horizontal():
            yield self.view
            with VerticalScroll(classes="side", can_focus=False):
                yield self._details
        yield self._prompt
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.show()

    def show(self, last: str = "") -> None:
        roster, record = self.desk.roster, self.desk.record(self.key)
        place = f"{self.keys.index(self.key) + 1} of {len(self.keys)}" if self.key in self.keys else ""
        self._headline.update(verdict.headline(self.desk, self.key, record, place))
        self._details.update(verdict.details(self.desk, self.key, record))
        self.view.show(record, roster.dismissed(self.key))
        scores = roster.scale.scores
        how = (
            f"Press {scores[0]} to {scores[-1]} to score."
            if self._has_keys
            else f"Type a score from {scores[0]} to {scores[-1]}."
        )
        self._prompt.update(plain(how * roster.shows_scores, "bold") + plain(f" {last}"))

    @property
    def _has_keys(self) -> bool:
        """Whether each score is one key that means nothing else here."""
        return all(
            len(key := str(score)) == 1 and not key.islower() for score in self.desk.roster.scale.scores
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "score" or self.desk.roster.shows_scores

    def on_key(self, event: events.Key) -> None:
        roster, typed = self.desk.roster, event.character or ""
        if not roster.shows_scores or not (typed.isdecimal() or typed.isupper()):
            return
        if self._has_keys and (score := _score(roster.scale, typed)) is not None:
            self._give(score=score)
        elif not self._has_keys:
            self.action_score(typed)

    def action_score(self, typed: str = "") -> None:
        scales, own = self.desk.roster.scales, self.desk.roster.own(self.key, self.desk.rater)
        given = (
            [None] * len(scales)
            if own.kind == "accepted"
            else [own.score, *(own.traits.get(n) for n, _ in scales[1:])]
        )
        values = ["" if score is None else str(score) for score in given]
        fields = dict(zip((name for name, _ in scales), [typed or values[0], *values[1:]], strict=True))

        def check(values: list[str]) -> str:
            wrong = [
                (n, s)
                for (n, s), v in zip(scales, values, strict=True)
                if _score(s, v) is None and (v or n == scales[0][0])
            ]
            return f"{wrong[0][0]} must be {wrong[0][1].description}." if wrong else ""

        def give(values: list[str] | None) -> None:
            if values:
                first, *traits = ((n, _score(s, v)) for (n, s), v in zip(scales, values, strict=True) if v)
                self._give(score=first[1], traits=dict(traits))

        note = f"{scales[0][1].description}." + " A trait may be left empty." * (len(scales) > 1)
        self.app.push_screen(Form("Your score", fields, note, check), give)

    def _give(self, **changes: Any) -> None:
        """Saves, and moves on."""
        key, was_blind = self.key, self.desk.is_blind(self.key)
        if not self._save(**changes):
            return
        entry = self.desk.roster.entries[key]
        last = f"Saved {changes.get('score', changes.get('code'))} for {self.desk.name(entry)}"
        last += (
            f"; the machine gave {entry.score}."
            if was_blind and self.desk.shows_machine(key) and entry.score is not None
            else "."
        )
        self.action_move(1, last)

    def _save(self, **changes: Any) -> bool:
        with telling(self):
            if self.desk.roster.entries[self.key].status == "pending":
                raise AesError("Wait until this essay is on the screen.")
            self.desk.rate(self.key, **changes)
            return True
        return False

    def action_move(self, by: int, last: str = "") -> None:
        self.keys = [key for key in self.keys if key in self.desk.roster.entries]
        index = self.keys.index(self.key) + by if self.key in self.keys else 0
        if 0 <= index < len(self.keys):
            self.key = self.keys[index]
        elif by > 0:
            last += " That was the last: Esc for the class."
        self.show(last)

    def action_comment(self) -> None:
        def save(values: list[str] | None) -> None:
            if values and self._save(comment=values[0]):
                self.show("Comment saved.")

        note = "Your lead will read this." if self.desk.is_packet else "It goes on the student's page."
        own = self.desk.roster.own(self.key, self.desk.rater)
        self.app.push_screen(Form("Comment", {"Comment": own.comment}, note), save)

    def action_code(self) -> None:
        def save(index: int | None) -> None:
            if index is not None and self._save(code=[*CODES, ""][index]):
                self.show("Code saved. Give a score too, or press Right.")

        self.app.push_screen(Choice("Condition code", [*CODES, "no code"]), save)

    def action_dismiss_mark(self) -> None:
        if not (mark := self.view.mark):
            return tell(self, "Choose a mark first, with n or a click.")
        own = {*self.desk.roster.own(self.key, self.desk.rater).dismissed}
        if self._save(dismissed=tuple(sorted(own ^ {mark.stretch}))):
            self.show(
                "The mark is back." if mark.stretch in own else "Dismissed: the student will not see it."
            )

    def action_undo(self) -> None:
        with telling(self):
            keys = self.desk.undo()
            self.key = keys[0] if len(keys) == 1 else self.key
            self.show("Undone." if keys else "Nothing to undo.")

    def action_details(self) -> None:
        self.app.push_screen(
            Page(
                "Reasons, traits and flags", verdict.details(self.desk, self.key, self.desk.record(self.key))
            )
        )

    def action_rubric(self) -> None:
        store = self.desk.store
        is_ours = self.desk.roster.scale == SHIPPED and not store.get("job", {}).get("model")
        rubric = store.get("rubric") or (
            texts.RUBRIC if is_ours else "Give your own rubric with --rubric FILE."
        )
        prompt = store.get("job", {}).get("prompt")
        self.app.push_screen(Page("Rubric", plain(f"{rubric}\n\nTHE PROMPT\n{prompt}" if prompt else rubric)))

    def action_back(self) -> None:
        self.dismiss(self.key)


def _score(scale: Scale, typed: str) -> Score | None:
    return None if (value := scale.value(typed)) is None else scale.score(value)
