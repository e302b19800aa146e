"""An evaluation as terminal tables, JSON, or one self-contained page."""

import json
import math
from dataclasses import asdict
from typing import TextIO

from aes_offline.metrics import evaluation as standards
from aes_offline.metrics.evaluation import SMALL_GROUP, Agreement, Evaluation
from aes_offline.reports.pages import render
from aes_offline.reports.sections import Section, figure, print_sections

_VERDICTS = {True: "holds", False: "DOES NOT HOLD", None: "cannot say"}
_AGREEMENT = ("Essays", "Withheld", "QWK", "95% interval", "Exact", "Within 1", "SMD", "r")


def to_json(evaluation: Evaluation) -> str:
    """An undefined figure is null, since JSON has no NaN."""
    return json.dumps(json.loads(json.dumps(asdict(evaluation)), parse_constant=lambda _: None), indent=2)


def print_tables(evaluation: Evaluation, out: TextIO) -> None:
    print_sections([*_sections(evaluation), _confusion(evaluation)], out)


def to_html(evaluation: Evaluation) -> str:
    gaps = [
        (f"{column}: {value}", group)
        for column, each in evaluation.groups.items()
        for value, group in each.items()
        if not math.isnan(group.smd)
    ]
    return render(
        "evaluation.html",
        evaluation=evaluation,
        sections=_sections(evaluation),
        scores=evaluation.scores,
        gaps=gaps,
        limit=standards.MOST_GROUP_SMD,
    )


def _sections(evaluation: Evaluation) -> list[Section]:
    few = f"* Fewer than {SMALL_GROUP} scored essays: too few to judge by."
    verdicts = [(s.name, figure(s.value, ".3f"), _VERDICTS[s.holds]) for s in evaluation.standards]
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
        row = (f"{raters.essays:,}", *(figure(*each) for each in figures), figure(raters.prmse, ".3f"))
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
        (str(score), *map(str, row))
        for score, row in zip(evaluation.scores, evaluation.overall.confusion, strict=True)
    ]
    return Section("People's scores (rows) against the machine's (columns)", ("", *evaluation.scores), rows)


def _row(name: str, found: Agreement) -> tuple[str, ...]:
    return (
        name + "*" * found.small,
        f"{found.essays:,}",
        figure(found.withheld, ".1%"),
        figure(found.qwk, ".3f"),
        " to ".join(figure(end, ".3f") for end in found.qwk_interval),
        figure(found.exact, ".1%"),
        figure(found.adjacent, ".1%"),
        figure(found.smd, "+.3f"),
        figure(found.correlation, ".3f"),
    )
