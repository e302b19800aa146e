"""An evaluation as terminal tables, JSON, or one self-contained page."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TextIO

from jinja2 import Environment, PackageLoader
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from aes_offline.metrics import evaluation as standards
from aes_offline.metrics.evaluation import SMALL_GROUP, Agreement, Evaluation
from aes_offline.records import SCORES
from aes_offline.reports.safe import for_terminal

_VERDICTS = {True: "holds", False: "DOES NOT HOLD", None: "cannot say"}
_AGREEMENT = ("Essays", "Withheld", "QWK", "95% interval", "Exact", "Within 1", "SMD", "r")


@dataclass(frozen=True)
class Section:
    """A table, as both the terminal and the page show it."""

    title: str
    header: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]
    note: str = ""


def to_json(evaluation: Evaluation) -> str:
    """An undefined figure is null, since JSON has no NaN."""
    return json.dumps(json.loads(json.dumps(asdict(evaluation)), parse_constant=lambda _: None), indent=2)


def print_tables(evaluation: Evaluation, out: TextIO) -> None:
    console = Console(file=out, width=None if out.isatty() else 120)
    for section in [*_sections(evaluation), _confusion(evaluation)]:
        columns = (
            Column(name, justify="right" if i else "left", overflow="fold")
            for i, name in enumerate(section.header)
        )
        table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for row in section.rows:
            table.add_row(*(Text(for_terminal(cell)) for cell in row))
        console.print(
            Text(for_terminal(section.title), "bold"), table, Text(f"{section.note}\n".lstrip(), "dim")
        )


def to_html(evaluation: Evaluation) -> str:
    pages = Environment(
        loader=PackageLoader(__package__), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    gaps = [
        (f"{column}: {value}", group)
        for column, each in evaluation.groups.items()
        for value, group in each.items()
        if not math.isnan(group.smd)
    ]
    page = pages.get_template("evaluation.html").render(
        evaluation=evaluation,
        sections=_sections(evaluation),
        scores=SCORES,
        gaps=gaps,
        limit=standards.MOST_GROUP_SMD,
    )
    return for_terminal(page)


def _sections(evaluation: Evaluation) -> list[Section]:
    few = f"* Fewer than {SMALL_GROUP} scored essays: too few to judge by."
    verdicts = [(s.name, _figure(s.value, ".3f"), _VERDICTS[s.holds]) for s in evaluation.standards]
    note = (
        "QWK is agreement beyond chance, up to 1. SMD is above 0 where the machine is the more generous. "
        f"Its stated confidence is off by {evaluation.calibration_error:.3f} on average."
    )
    overall = evaluation.overall
    sections = [
        Section(
            "Agreement with people",
            ("", *_AGREEMENT),
            [_row("All", overall)],
            f"{note} {few * overall.small}",
        ),
        Section(
            "Standards (Williamson, Xi and Breyer 2012)",
            ("Standard", "Figure", "Verdict"),
            verdicts,
            f"A verdict needs {SMALL_GROUP} scored essays."
            * any(s.holds is None for s in evaluation.standards),
        ),
    ]
    if raters := evaluation.raters:
        figures = (
            (raters.qwk, ".3f"),
            (raters.exact, ".1%"),
            (raters.adjacent, ".1%"),
            (raters.machine_qwk, ".3f"),
        )
        row = (f"{raters.essays:,}", *(_figure(*each) for each in figures), _figure(raters.prmse, ".3f"))
        header = ("Read twice", "Raters' QWK", "Exact", "Within 1", "Machine's QWK", "PRMSE")
        sections.append(
            Section("Two raters", header, [row], "PRMSE is the share of true-score variance explained.")
        )
    for column, groups in evaluation.groups.items():
        rows = [_row(value, group) for value, group in groups.items()]
        sections.append(
            Section(f"By {column}", ("", *_AGREEMENT), rows, few * any(g.small for g in groups.values()))
        )
    return sections


def _confusion(evaluation: Evaluation) -> Section:
    rows = [
        (str(score), *map(str, row)) for score, row in zip(SCORES, evaluation.overall.confusion, strict=True)
    ]
    return Section("People's scores (rows) against the machine's (columns)", ("", *map(str, SCORES)), rows)


def _row(name: str, found: Agreement) -> tuple[str, ...]:
    return (
        name + "*" * found.small,
        f"{found.essays:,}",
        _figure(found.withheld, ".1%"),
        _figure(found.qwk, ".3f"),
        " to ".join(_figure(end, ".3f") for end in found.qwk_interval),
        _figure(found.exact, ".1%"),
        _figure(found.adjacent, ".1%"),
        _figure(found.smd, "+.3f"),
        _figure(found.correlation, ".3f"),
    )


def _figure(value: float, form: str) -> str:
    return "n/a" if math.isnan(value) else format(value, form)
