"""A workspace's own ratings, for `fit` and `evaluate`.

An accepted score is the machine's, and never among them.
"""

import math

import numpy as np

from aes_offline.errors import InputError
from aes_offline.fitting.sample import Sample
from aes_offline.records import Assessment, Essay, HumanScores
from aes_offline.workspace.reviews import latest
from aes_offline.workspace.roster import Roster


def to_learn_from(roster: Roster) -> Sample:
    """Final scores that people gave. A trait counts if most of those essays have it."""
    finals = {key: roster.final(key) for key in roster.entries}
    records = {
        k: r
        for k, f in finals.items()
        if f.by not in ("", "accepted") and (r := roster.record(k)) and not r.error
    }
    (name, scale), *traits = roster.scales
    traits = [t for t in traits if sum(t[0] in finals[key].traits for key in records) > len(records) / 2]
    rows = [
        [finals[key].value, *(own.value(finals[key].traits.get(trait, "")) for trait, own in traits)]
        for key in records
    ]
    scores = np.array([[math.nan if v is None else v for v in row] for row in rows]).reshape(
        -1, 1 + len(traits)
    )
    prompt = roster.store.get("job", {}).get("prompt", "")
    essays = [Essay(record.id, record.text, record.id, prompt=prompt) for record in records.values()]
    accepted = sum(final.by == "accepted" for final in finals.values())
    note = (
        f"Left out {len(finals) - len(essays)} with no final score from a person ({accepted} were "
        "accepted machine scores)."
    )
    return Sample(essays, scores, dict([(name, scale), *traits]), [note])


def to_compare_with(roster: Roster, *, blind_only: bool) -> tuple[list[HumanScores], list[Assessment], str]:
    """Each essay's first rating, with the second beside it; and a sentence on what was left out."""
    humans, records, sighted, accepted = [], [], 0, 0
    for key in (key for key in roster.entries if key in roster.history):
        mine = [r for r in roster.history[key] if roster.is_current(r) and (r.blind or not blind_only)]
        order = roster.readers.get(key, [])
        given = sorted(
            (r for r in latest(mine).values() if r.kind != "accepted" and r.score is not None),
            key=lambda r: (order.index(r.rater) if r.rater in order else len(order), r.rater),
        )
        values = [value for r in given if (value := roster.scale.value(r.score or 0)) is not None]
        if values and (record := roster.record(key)):
            humans.append(HumanScores(values[0], (values[0], values[1]) if len(values) > 1 else None))
            records.append(record)
        elif roster.final(key).by == "accepted":
            accepted += 1
        else:
            sighted += any(review.score is not None for review in roster.reviews(key).values())
    note = f"Left out {accepted} with only an accepted machine score"
    note += (
        f", and {sighted} rated with the machine's score in view (--all-ratings takes those)."
        if blind_only
        else "."
    )
    if not humans:
        raise InputError(f"This workspace has no {'blind ' * blind_only}ratings to compare with. {note}")
    return humans, records, note
