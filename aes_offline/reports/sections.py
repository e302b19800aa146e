"""Titled tables of figures, for the terminal and for pages."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from aes_offline.reports.safe import for_terminal


@dataclass(frozen=True)
class Section:
    """A table, as both the terminal and the page show it."""

    title: str
    header: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]
    note: str = ""


def print_sections(sections: Iterable[Section], out: TextIO) -> None:
    console = Console(file=out, width=None if out.isatty() else 120)
    for section in sections:
        columns = (
            Column(Text(for_terminal(name)), justify="right" if i else "left", overflow="fold")
            for i, name in enumerate(section.header)
        )
        table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for row in section.rows:
            table.add_row(*(Text(for_terminal(cell)) for cell in row))
        console.print(
            Text(for_terminal(section.title), "bold"),
            table,
            Text(f"{for_terminal(section.note)}\n".lstrip(), "dim"),
        )


def figure(value: float, form: str) -> str:
    return "n/a" if math.isnan(value) else format(value, form)
