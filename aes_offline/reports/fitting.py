"""What `fit` found, in tables and a plain verdict."""

from collections.abc import Sequence

from aes_offline.fitting.fit import LEAST_LOWER_QWK, Agreement, Fit
from aes_offline.metrics.evaluation import LEAST_QWK
from aes_offline.reports.sections import Section, figure

_HEADER = ("QWK", "95% interval", "Exact", "Within 1")


def sections(fit: Fit) -> list[Section]:
    rows = [
        (*_row(own), figure(length.qwk, ".3f")) for own, length in zip(fit.traits, fit.by_length, strict=True)
    ]
    point = fit.model.scale.point
    note = f"Each of the {fit.essays:,} essays was scored by a model that had not seen it."
    note += f' On this scale, "within 1" means within {point:g}.' * (point != 1)
    found = [Section("Agreement with your scores", ("", *_HEADER, "QWK of length alone"), rows, note)]
    for name, weights in fit.chosen.items():
        ranked = [(f, f"{w:+.3f}") for f, w in sorted(weights.items(), key=lambda pair: -abs(pair[1]))]
        note = "A weight is the points that one standard deviation of the feature's square root adds."
        found.append(Section(f"Features chosen for {name}", ("Feature", "Weight"), ranked, note))
    if fit.chosen:
        note = "Each essay was left out of the vectors that it was compared with."
        found.append(Section("Content scores alone", ("", *_HEADER), [*map(_row, fit.content)], note))
    return found


def verdict(fit: Fit) -> Sequence[str]:
    main, needed = (
        fit.traits[0],
        f"QWK {LEAST_QWK:.2f}, with an interval that stays above {LEAST_LOWER_QWK:.2f}",
    )
    lines = [
        f"Good enough to use, with a person checking: it reaches {needed}."
        if fit.model.good_enough
        else f"NOT good enough to use for grades: that takes {needed}. It will say so on each use."
    ]
    if weak := [trait.name for trait in fit.traits[1:] if not trait.qwk >= LEAST_QWK]:
        lines.append(f"Below {LEAST_QWK:.2f}, so treat these as hints: {', '.join(weak)}.")
    if not main.qwk > fit.by_length[0].qwk + 0.01:
        lines.append("It does little better than counting words.")
    halved = f"with half as many, QWK was {fit.from_half:.2f} against {main.qwk:.2f}"
    return [*lines, f"More essays would {'probably help' if fit.would_gain else 'add little'}: {halved}."]


def _row(found: Agreement) -> tuple[str, ...]:
    interval = " to ".join(figure(end, ".3f") for end in found.interval)
    return found.name, figure(found.qwk, ".3f"), interval, f"{found.exact:.1%}", f"{found.adjacent:.1%}"
