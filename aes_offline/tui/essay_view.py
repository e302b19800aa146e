"""One essay: its score, its flags, and its text with the marks in place."""

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.reactive import var
from textual.widgets import Static

from aes_offline.records import MISTAKE_CATEGORIES, Assessment
from aes_offline.reports.safe import for_terminal
from aes_offline.tui.marks import CATEGORY_STYLES, marked_text

_CATEGORY_NAMES = {"Spelling": "spelling", "PunctOrth": "punctuation", "Grammar": "grammar"}


class EssayView(VerticalScroll):
    assessment: var[Assessment | None] = var(None)
    corrected: var[bool] = var(False)

    def compose(self) -> ComposeResult:
        yield Static("Essays appear on the left as they are scored.", id="verdict")
        yield Static(id="text")

    def watch_assessment(self) -> None:
        self.watch_corrected()
        self.scroll_home(animate=False)

    def watch_corrected(self) -> None:
        if not (essay := self.assessment):
            return
        self.border_title = "Corrected text" if self.corrected else "As written, with marks"
        self.query_one("#verdict", Static).update(_verdict(essay))
        text = Content(for_terminal(essay.corrected_text)) if self.corrected else marked_text(essay)
        self.query_one("#text", Static).update(text)


def _verdict(essay: Assessment) -> Content:
    lines = [Content.styled(for_terminal(essay.id), "bold")]
    if essay.score:
        score = f"Machine's score: {essay.score} of 6"
        lines.append(
            Content.assemble((score, "bold"), f". Chance that a rater agrees: {essay.confidence:.0%}.")
        )
    else:
        lines.append(Content.styled(for_terminal(essay.error or "No score."), "$text-error"))
    lines += [Content.styled(f"! {flag.message}", "$text-warning") for flag in essay.flags]
    if essay.mistakes:
        found = [mistake.category for mistake in essay.mistakes]
        counts = [
            Content.styled(f"{found.count(c)} {_CATEGORY_NAMES[c]}", CATEGORY_STYLES[c])
            for c in MISTAKE_CATEGORIES
        ]
        lines.append(Content("Mistakes: ") + Content(", ").join(counts))
    return Content("\n").join(lines)
