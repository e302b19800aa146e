"""How each rater is getting on: what is still out, agreement with others and with the machine, and
severity.
"""

import math
from collections import Counter, defaultdict
from typing import Any

from aes_offline.metrics import agreement
from aes_offline.reports.sections import Section, figure
from aes_offline.team.anonymous import pseudonym
from aes_offline.team.assign import has_rated
from aes_offline.workspace.roster import Roster

_LISTED = 6

Pairs = list[tuple[Any, Any]]


def progress(roster: Roster) -> list[Section]:
    out: dict[str, list[str]] = defaultdict(list)
    rated = Counter[str]()
    with_raters: dict[str, Pairs] = defaultdict(list)
    with_machine: dict[str, Pairs] = defaultdict(list)
    for key, entry in roster.entries.items():
        for rater in roster.readers.get(key, ()):
            if not has_rated(roster, key, rater):
                out[rater].append(pseudonym(key))
        reviews = [r for r in roster.reviews(key).values() if r.kind == "rating"]
        rated.update(review.rater for review in reviews if review.score is not None or review.code)
        values = {r.rater: roster.scale.value(r.score) for r in reviews if r.score is not None}
        for rater, value in values.items():
            with_raters[rater] += [(value, theirs) for other, theirs in values.items() if other != rater]
            with_machine[rater] += [] if entry.score is None else [(value, roster.scale.value(entry.score))]
    rows = [
        (
            rater,
            str(rated[rater]),
            str(len(out.get(rater, ()))),
            *_figures(with_raters[rater]),
            *_figures(with_machine[rater])[1:],
        )
        for rater in sorted(rated.keys() | out.keys())
    ]
    header = (
        "Rater",
        "Rated",
        "Out",
        "Pairs",
        "Exact",
        "QWK",
        "Severity",
        "Machine: exact",
        "QWK",
        "Severity",
    )
    states = Counter(roster.final(entry.key).state for entry in roster.present())
    note = (
        "Pairs are second reads. Severity is the points by which this rater scores below the "
        "other rater, or the "
        f"machine.\n{states['final']} final, {states['waiting']} waiting for a rater, "
        f"{states['disputed']} to "
        f"adjudicate, {states['coded']} with a code and no score. Rule: {roster.rule}."
    )
    still = [
        (
            rater,
            ", ".join(sorted(keys)[:_LISTED]) + f" and {len(keys) - _LISTED} more" * (len(keys) > _LISTED),
        )
        for rater, keys in sorted(out.items())
    ]
    return [
        Section("Raters", header, rows, note),
        *([Section("Still out", ("Rater", "Essays"), still)] * bool(still)),
    ]


def _figures(pairs: Pairs) -> tuple[str, ...]:
    if not pairs:
        return "0", *[figure(math.nan, "")] * 3
    own, others = zip(*pairs, strict=True)
    severity = (sum(others) - sum(own)) / len(pairs)
    return (
        str(len(pairs)),
        f"{agreement.within(own, others):.0%}",
        figure(agreement.qwk(own, others), ".2f"),
        f"{severity:+.2f}",
    )
