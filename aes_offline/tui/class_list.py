"""The list of essays, a row each as they are scored."""

from rich.text import Text
from textual.widgets import DataTable

from aes_offline.records import Assessment
from aes_offline.reports.safe import for_terminal

_NAME_WIDTH = 17


class ClassList(DataTable[Text]):
    def on_mount(self) -> None:
        self.cursor_type = "row"
        self.add_column("Essay", width=_NAME_WIDTH)
        self.add_column("Score", width=8)

    def add(self, assessment: Assessment) -> None:
        name = " ".join(for_terminal(assessment.id).split())
        # Names in one download tend to share their start or their end, so both stay in view.
        if len(name) > _NAME_WIDTH:
            name = f"{name[: _NAME_WIDTH // 2]}\u2026{name[-(_NAME_WIDTH // 2) :]}"
        score = (
            f"{assessment.score} {'check' if assessment.flags else ''}"
            if assessment.score
            else assessment.status
        )
        self.add_row(Text(name), Text(score))
