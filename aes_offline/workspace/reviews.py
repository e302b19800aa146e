"""What people say of an essay, and the final score that follows from it."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import mean
from typing import Any, Literal, Self

from aes_offline.scale import Scale, Score
from aes_offline.workspace.entry import Entry

CODES = ("blank", "off topic", "cannot be read", "needs attention now")
URGENT = CODES[-1]

Rule = Literal["mean", "higher", "first"]
State = Literal["final", "open", "waiting", "disputed", "coded"]


@dataclass(frozen=True)
class Review:
    """All that one person says of one essay at one moment.

    A change adds a review, and none is ever edited.
    """

    essay: str
    digest: str
    rater: str
    scale: str
    revision: int = 0
    """One more than the essay's highest so far. Order comes from this, never from a clock."""
    time: str = ""
    kind: Literal["rating", "accepted", "settled"] = "rating"
    score: Score | None = None
    traits: Mapping[str, Score] = field(default_factory=dict)
    code: str = ""
    comment: str = ""
    dismissed: tuple[tuple[int, int], ...] = ()
    """The stretches of the marks that this person found wrong."""
    blind: bool = False

    def dumps(self) -> str:
        return json.dumps({name: getattr(self, name) for name in self.__dataclass_fields__}, sort_keys=True)

    @classmethod
    def loads(cls, text: str) -> Self:
        fields: dict[str, Any] = json.loads(text)
        fields["dismissed"] = tuple(map(tuple, fields["dismissed"]))
        return cls(**fields)

    @cached_property
    def id(self) -> str:
        return hashlib.sha256(self.dumps().encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Final:
    state: State
    score: Score | None = None
    value: float | None = None
    by: str = ""
    """`rater`, `raters`, `adjudicator` or `accepted`."""
    who: Sequence[str] = ()
    traits: Mapping[str, Score] = field(default_factory=dict)


def latest(reviews: Iterable[Review]) -> dict[str, Review]:
    """Each person's last word, whatever the order in which the reviews arrived."""
    return {review.rater: review for review in sorted(reviews, key=lambda each: (each.revision, each.id))}


def decide(
    entry: Entry,
    reviews: Sequence[Review],
    readers: Sequence[str],
    rule: Rule,
    scales: Sequence[tuple[str, Scale]],
) -> Final:
    """`reviews` are the latest on the present text; `readers` were dealt it, in order; `scales` start
    with the score's.
    """
    scale = scales[0][1]
    if settled := [r for r in reviews if r.kind == "settled" and (r.score is not None or r.code)]:
        return _from(max(settled, key=lambda r: (r.revision, r.id)), "adjudicator", scale)
    given = [r for r in reviews if r.kind == "rating" and (r.score is not None or r.code)]
    given.sort(key=lambda r: (readers.index(r.rater) if r.rater in readers else len(readers), r.rater))
    if set(readers) - {review.rater for review in given}:
        return Final("waiting")
    if not given:
        accepted = [r for r in reviews if r.kind == "accepted" and r.score is not None]
        return _from(accepted[0], "accepted", scale) if accepted and is_acceptable(entry) else Final("open")
    values = [value for r in given if r.score is not None and (value := scale.value(r.score)) is not None]
    if len(values) < len(given):
        return Final("disputed" if values else "coded")
    check = [scale.value(entry.score)] if rule == "first" and readers and entry.score is not None else []
    if any(abs(a - b) > scale.point + 1e-9 for a in values for b in (*values, *check) if b is not None):
        return Final("disputed")
    if len(given) == 1 or rule == "first":
        return _from(given[0], "rater", scale)
    combine = mean if rule == "mean" else max
    traits = {
        name: own.score(combine(each))
        for name, own in scales[1:]
        if (each := [value for r in given if (value := own.value(r.traits.get(name, ""))) is not None])
    }
    return Final(
        "final", scale.score(combine(values)), combine(values), "raters", [r.rater for r in given], traits
    )


def is_acceptable(entry: Entry) -> bool:
    return entry.status == "scored" and not entry.flags


def _from(review: Review, by: str, scale: Scale) -> Final:
    if review.score is None:
        return Final("coded")
    return Final("final", review.score, scale.value(review.score), by, [review.rater], review.traits)
