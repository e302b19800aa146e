"""Assessments as CSV, JSON Lines or a table on the terminal."""

import csv
import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from aes_offline.records import ELEMENT_TYPES, MISTAKE_CATEGORIES, Assessment
from aes_offline.reports.safe import for_spreadsheet, for_terminal
from aes_offline.scale import Scale

_FIELDS = ("id", "source", "status", "score", "estimate", "confidence", "scored_by")
_COUNTED = (*ELEMENT_TYPES, *MISTAKE_CATEGORIES)
_COLUMNS = (
    *_FIELDS,
    "words",
    *(name.lower().replace(" ", "_") for name in _COUNTED),
    "flags",
    "error",
    "model",
    "student",
)


@dataclass(frozen=True)
class Extras:
    """What the writers need besides the records."""

    keep: Sequence[str]
    traits: Sequence[str]
    scale: Scale
    discourse: Callable[[Assessment], str]


def write_jsonl(assessments: Iterable[Assessment], out: TextIO, extras: Extras) -> None:
    for assessment in assessments:
        # ASCII, so that no control code or line separator in an essay reaches a terminal raw.
        print(json.dumps(assessment.to_dict()), file=out, flush=True)


def write_csv(assessments: Iterable[Assessment], out: TextIO, extras: Extras) -> None:
    writer = csv.writer(out, lineterminator="\n")
    # A table's own `score` must not pass for the machine's.
    ours = [*_COLUMNS, *(f"trait_{name}" for name in extras.traits)]
    kept = (f"kept_{column}" if column.lower() in ours else column for column in extras.keep)
    writer.writerow(map(for_spreadsheet, [*ours, *kept]))
    for each in assessments:
        counts = Counter([*(e.type for e in each.elements), *(m.category for m in each.mistakes)])
        cells = [
            *(getattr(each, name) for name in _FIELDS),
            len(each.text.split()),
            *(counts[name] for name in _COUNTED),
            " ".join(flag.code for flag in each.flags),
            each.error,
            each.model,
            each.student and each.student.name,
            *(each.traits.get(name) for name in extras.traits),
            *(each.kept.get(column) for column in extras.keep),
        ]
        writer.writerow(for_spreadsheet(cell) if isinstance(cell, str) else cell for cell in cells)
        out.flush()


def write_table(assessments: Iterable[Assessment], out: TextIO, extras: Extras) -> None:
    table = Table(
        Column("Essay", overflow="fold"),
        *(Column(name, justify="right", no_wrap=True) for name in ("Score", "Sure", "Words", "Mistakes")),
        *(Column(Text(for_terminal(column)), overflow="fold") for column in (*extras.traits, *extras.keep)),
        Column("Note", overflow="fold"),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        caption=Text(
            f"Scores are the machine's: {for_terminal(extras.scale.description)}. "
            "Sure: the chance that a rater gives the same."
        ),
        caption_justify="left",
    )
    for each in assessments:
        cells = (
            each.id,
            str(each.status if each.score is None else each.score),
            "" if each.confidence is None else f"{each.confidence:.0%}",
            *(
                "" if each.status == "failed" else str(len(items))
                for items in (each.text.split(), each.mistakes)
            ),
            *(str(each.traits.get(name, "")) for name in extras.traits),
            *(each.kept.get(column, "") for column in extras.keep),
            each.error or " ".join(flag.message for flag in each.flags),
        )
        table.add_row(*(Text(for_terminal(cell)) for cell in cells))
    Console(file=out, width=None if out.isatty() else 160).print(table)


def write_annotated(assessments: Iterable[Assessment], out: TextIO, extras: Extras) -> None:
    for each in assessments:
        verdict = each.error or (each.status if each.score is None else f"machine's score {each.score}")
        print(for_terminal(f"== {each.id}: {verdict}\n{extras.discourse(each)}\n"), file=out, flush=True)


WRITERS = {"table": write_table, "csv": write_csv, "jsonl": write_jsonl, "annotated": write_annotated}
