"""Writes a workspace's reports into one folder."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from xml.sax.saxutils import quoteattr

from markupsafe import Markup

from aes_offline.annotate.markup import tags, to_xml
from aes_offline.errors import UsageError
from aes_offline.intake.paths import is_own_result
from aes_offline.records import Assessment
from aes_offline.reports import tables
from aes_offline.reports.feedback import feedback
from aes_offline.reports.files import replace_file
from aes_offline.reports.marking import marks, pieces
from aes_offline.reports.overview import class_notes, overview
from aes_offline.reports.pages import render
from aes_offline.reports.safe import for_file_name, for_terminal
from aes_offline.workspace.entry import Entry
from aes_offline.workspace.roster import Roster

REPORTS = {
    "class.html": "The class page: charts, and what to teach next",
    "all-students.html": "Every student's page, to print a sheet each",
    "students": "A folder with a page for each student",
    "scores.xlsx": "Scores, for a spreadsheet",
    "scores.csv": "Scores, as CSV",
    "ratings.csv": "The history of every rating",
    "essays.xml": "The essays in XML markup",
}
_WHOSE = {
    "rater": "Given by a person who read your essay.",
    "raters": "Given by the people who read your essay.",
    "adjudicator": "Given by a person who read your essay.",
    "accepted": "Suggested by a computer, and accepted by your teacher.",
}


def write_reports(roster: Roster, folder: Path) -> int:
    """Returns how many students' pages there are."""
    for path in (folder / name for name in REPORTS):
        if path.is_file() and not is_own_result(path.read_bytes()):
            raise UsageError(
                f"{path} is not a report of ours, and would be replaced. Name another folder with --to."
            )
    entries = sorted(roster.present(), key=lambda entry: entry.name.casefold())
    sheets, markup, names = (
        [],
        [],
        dict(zip((entry.key for entry in entries), _page_names(entries), strict=True)),
    )
    is_argument, written = roster.store.get("is_argument", True), set[Path]()
    for entry in entries:
        if (record := roster.record(entry.key)) and record.status != "failed":
            sheets.append(Markup(_sheet(roster, entry, record, is_argument=is_argument)))
            markup.append(_xml(roster, entry, record))
            written.add(path := folder / "students" / names[entry.key])
            replace_file(path, render("students.html", title=_name(entry), sheets=sheets[-1:]))
    for old in set((folder / "students").glob("*.html")) - written:
        if is_own_result(old.read_bytes()):
            old.unlink()
    replace_file(folder / "all-students.html", render("students.html", title="Feedback", sheets=sheets))
    replace_file(folder / "class.html", _class_page(roster, entries))
    scores = tables.score_rows(roster)
    replace_file(folder / "scores.csv", tables.to_csv(scores))
    replace_file(folder / "scores.xlsx", tables.to_xlsx(scores))
    replace_file(folder / "ratings.csv", tables.to_csv(tables.history_rows(roster)))
    head = '<?xml version="1.0" encoding="UTF-8"?>\n<essays generator="aes-offline">'
    replace_file(folder / "essays.xml", "\n".join([head, *markup, "</essays>\n"]))
    return len(sheets)


def _name(entry: Entry) -> str:
    """A zip or folder above a file may be named after someone else."""
    path = PurePosixPath(entry.id)
    is_file = path.suffix[1:].isalpha() and len(path.suffix) <= 5
    return entry.student.name if entry.student else path.stem if is_file else entry.id


def _page_names(entries: list[Entry]) -> Iterator[str]:
    used = Counter[str]()
    for entry in entries:
        name = for_file_name(_name(entry))
        used[name.casefold()] += 1
        yield f"{name}.html" if used[name.casefold()] == 1 else f"{name}_{used[name.casefold()]}.html"


def _sheet(roster: Roster, entry: Entry, record: Assessment, *, is_argument: bool) -> str:
    """Of the flags and the unscored text, only a heading and a list of sources show."""
    final, shown = roster.final(entry.key), marks(record, roster.dismissed(entry.key))
    strengths, steps = feedback(record, shown, is_argument=is_argument)
    matter = [stretch for stretch in record.unscored if stretch.reason in ("heading", "references")]
    is_tagged = is_argument and all(flag.code != "not_argument" for flag in record.flags)
    return render(
        "sheet.html",
        name=_name(entry),
        shows_score=roster.shows_scores,
        score=None if final.score is None else roster.scale.out_of(final.score),
        whose=_WHOSE.get(final.by, ""),
        traits={name: final.traits[name] for name, _ in roster.scales[1:] if name in final.traits},
        # A team's comments are notes to its lead.
        comments=[
            r.comment
            for r in roster.reviews(entry.key).values()
            if r.comment and r.rater not in roster.readers.get(entry.key, ())
        ],
        # Smaller type keeps up to about 1,100 words on one printed sheet.
        shrink=min(1, max(0.7, (480 / max(1, entry.words + len(shown))) ** 0.5)),
        strengths=strengths,
        steps=steps,
        pieces=pieces(record.text, record.elements if is_tagged else (), shown, matter),
    )


def _xml(roster: Roster, entry: Entry, record: Assessment) -> str:
    final, kept = (
        roster.final(entry.key),
        [mark.mistake for mark in marks(record, roster.dismissed(entry.key))],
    )
    fields = {"id": entry.id, "status": entry.status, "score": final.score, "scored_by": final.by or None}
    fields["machine_score"] = entry.score if roster.shows_scores else None
    attributes = "".join(
        f" {k}={quoteattr(for_terminal(str(v)))}" for k, v in fields.items() if v is not None
    )
    return f"<essay{attributes}>{to_xml(record.text, tags(record.elements, kept))}</essay>"


def _class_page(roster: Roster, entries: list[Entry]) -> str:
    return render(
        "class.html",
        overview=overview(roster),
        notes=[*filter(None, [roster.store.get("warning")]), *class_notes(roster)],
        model=roster.store.get("model"),
        shows_scores=roster.shows_scores,
        rows=[(entry, roster.final(entry.key)) for entry in entries],
    )
