"""Assessments as CSV, JSON Lines or a table on the terminal."""

import csv
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from aes_offline.records import ELEMENT_TYPES, MISTAKE_CATEGORIES, Assessment
from aes_offline.reports.safe import for_spreadsheet, for_terminal

_FIELDS = ("id", "source", "status", "score", "estimate", "confidence", "scored_by")
_COUNTED = (*ELEMENT_TYPES, *MISTAKE_CATEGORIES)
_COLUMNS = (
    *_FIELDS,
    "words",
    *(name.lower().replace(" ", "_") for name in _COUNTED),
    "flags",
    "error",
    "model",
)


def write_jsonl(assessments: Iterable[Assessment], out: TextIO, keep: Sequence[str]) -> None:
    for assessment in assessments:
        # ASCII, so that no control code or line separator in an essay reaches a terminal raw.
        print(json.dumps(assessment.to_dict()), file=out, flush=True)


def write_csv(assessments: Iterable[Assessment], out: TextIO, keep: Sequence[str]) -> None:
    writer = csv.writer(out, lineterminator="\n")
    # A table's own `score` must not pass for the machine's.
    writer.writerow(
        [*_COLUMNS, *(for_spreadsheet(f"kept_{c}" if c.lower() in _COLUMNS else c) for c in keep)]
    )
    for each in assessments:
        counts = Counter([*(e.type for e in each.elements), *(m.category for m in each.mistakes)])
        cells = [
            *(getattr(each, name) for name in _FIELDS),
            len(each.text.split()),
            *(counts[name] for name in _COUNTED),
            " ".join(flag.code for flag in each.flags),
            each.error,
            each.model,
            *(each.kept.get(column) for column in keep),
        ]
        writer.writerow(for_spreadsheet(cell) if isinstance(cell, str) else cell for cell in cells)
        out.flush()


def write_table(assessments: Iterable[Assessment], out: TextIO, keep: Sequence[str]) -> None:
    table = Table(
        Column("Essay", overflow="fold"),
        *(Column(name, justify="right", no_wrap=True) for name in ("Score", "Sure", "Words", "Mistakes")),
        *(Column(Text(for_terminal(column)), overflow="fold") for column in keep),
        Column("Note", overflow="fold"),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        caption="Scores are the machine's, from 1 to 6. Sure: the chance that a rater gives the same.",
        caption_justify="left",
    )
    for each in assessments:
        cells = (
            each.id,
            str(each.score or each.status),
            "" if each.confidence is None else f"{each.confidence:.0%}",
            *(
                "" if each.status == "failed" else str(len(items))
                for items in (each.text.split(), each.mistakes)
            ),
            *(each.kept.get(column, "") for column in keep),
            each.error or " ".join(flag.message for flag in each.flags),
        )
        table.add_row(*(Text(for_terminal(cell)) for cell in cells))
    Console(file=out, width=None if out.isatty() else 160).print(table)


WRITERS = {"table": write_table, "csv": write_csv, "jsonl": write_jsonl}
