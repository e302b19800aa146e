"""The class's final scores and the history of ratings, as CSV and XLSX."""

import csv
import io
from collections.abc import Sequence

from aes_offline.intake.sheets import CREATOR
from aes_offline.reports.safe import for_spreadsheet, for_terminal
from aes_offline.workspace.roster import Roster

Rows = Sequence[Sequence[object]]

_NO_FINAL = {
    "open": "not rated",
    "waiting": "waiting for a rater",
    "disputed": "to adjudicate",
    "coded": "coded",
}


def score_rows(roster: Roster) -> Rows:
    """Sorted by name. `score` is the final score, and empty until a person has given or accepted one."""
    traits = [name for name, _ in roster.scales[1:]]
    header = [
        "student",
        "id",
        "score",
        "scored_by",
        "raters",
        "machine_score",
        "estimate",
        "confidence",
        "status",
    ]
    rows: list[Sequence[object]] = [
        [
            *header,
            "words",
            "flags",
            "notes",
            "comments",
            *(f"{kind}_{name}" for name in traits for kind in ("trait", "machine")),
        ]
    ]
    twins = {entry.key: number for number, group in enumerate(roster.twins(), 1) for entry in group}
    for entry in sorted(roster.entries.values(), key=lambda entry: entry.name.casefold()):
        final, reviews = roster.final(entry.key), roster.reviews(entry.key).values()
        files = roster.files_of[entry.student.key] if entry.student else 1
        notes = [
            *(review.code for review in reviews if review.code),
            *(f"{r.rater} gave {r.score} to an older text or scale" for r in roster.outdated(entry.key)),
            *([f"one of {files} files"] * (files > 1)),
            *([f"near-identical group {twins[entry.key]}"] if entry.key in twins else []),
            *(["no longer among the files"] * entry.is_gone),
        ]
        machine = [entry.score, *(value and round(value, 3) for value in (entry.estimate, entry.confidence))]
        rows.append(
            [
                entry.student and entry.student.name,
                entry.id,
                final.score,
                final.by or _NO_FINAL[final.state],
                ", ".join(final.who),
                *(machine if roster.shows_scores else [None] * 3),
                entry.status,
                entry.words,
                " ".join(entry.flags),
                "; ".join(notes),
                "\n".join(review.comment for review in reviews if review.comment),
                *(each.get(name) for name in traits for each in (final.traits, entry.traits)),
            ]
        )
    return rows


def history_rows(roster: Roster) -> Rows:
    """Every review ever made, changed and undone ones included."""
    named = ("rater", "revision", "time", "kind", "score", "code", "blind", "comment", "scale")
    rows: list[Sequence[object]] = [
        ["student", "id", *named, "traits", "dismissed_marks", "counts_now", "text"]
    ]
    for key, entry in roster.entries.items():
        counted = roster.reviews(key).values()
        rows += [
            [
                entry.student and entry.student.name,
                entry.id,
                *(getattr(review, name) for name in named),
                "; ".join(f"{name}: {score}" for name, score in review.traits.items()),
                len(review.dismissed),
                review in counted,
                "present" if review.digest == entry.digest else "older",
            ]
            for review in sorted(roster.history.get(key, ()), key=lambda review: (review.revision, review.id))
        ]
    return rows


def to_csv(rows: Rows) -> str:
    """With the mark by which Excel knows UTF-8."""
    out = io.StringIO()
    csv.writer(out).writerows([for_spreadsheet(c) if isinstance(c, str) else c for c in row] for row in rows)
    return f"\ufeff{out.getvalue()}"


def to_xlsx(rows: Rows) -> bytes:
    import openpyxl

    book, out = openpyxl.Workbook(), io.BytesIO()
    book.properties.creator = CREATOR
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Scores", "C2"
    for row in rows:
        sheet.append([for_terminal(cell) if isinstance(cell, str) else cell for cell in row])
    for heading, *cells in sheet.iter_cols():
        heading.font = openpyxl.styles.Font(bold=True)
        widest = max(len(str(cell.value or "")) for cell in (heading, *cells))
        sheet.column_dimensions[heading.column_letter].width = min(40, widest + 2)
        for cell in (cell for cell in (heading, *cells) if isinstance(cell.value, str)):
            # Text stays text: never a formula, also after an edit.
            cell.data_type, cell.quotePrefix = "s", cell.value.startswith(("=", "+", "-", "@"))
    book.save(out)
    return out.getvalue()
