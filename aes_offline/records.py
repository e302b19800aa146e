"""Frozen records: the only thing that every part of the product shares."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from aes_offline.scale import Score

ELEMENT_TYPES = (
    "Lead",
    "Position",
    "Claim",
    "Counterclaim",
    "Rebuttal",
    "Evidence",
    "Concluding Statement",
)
MISTAKE_CATEGORIES = ("Spelling", "PunctOrth", "Grammar")
SCORES = (1, 2, 3, 4, 5, 6)
WORKSPACE_FILE = "workspace.sqlite"
EVALUATION_FILE = "evaluation.html"
PACKET_SUFFIX = ".aes-packet"
RATINGS_SUFFIX = ".aes-ratings"

Status = Literal["scored", "withheld", "failed"]
FlagKind = Literal["gaming", "unusual", "uncertain", "alert"]
Omission = Literal["heading", "references", "repeated", "prompt", "word_list", "tags"]


@dataclass(frozen=True, slots=True)
class Student:
    """Who wrote an essay, as far as its download or table says."""

    name: str
    id: str = ""
    platform: str = ""

    @property
    def key(self) -> str:
        return f"{self.platform}:{self.id or self.name}".casefold()


@dataclass(frozen=True, slots=True)
class Essay:
    """An essay as read. One that could not be read has an `error` and no text."""

    id: str
    text: str = ""
    source: str = ""
    error: str | None = None
    kept: Mapping[str, str] = field(default_factory=dict)
    prompt: str = ""
    student: Student | None = None
    hidden: str = ""
    """Text in the file that a reader would not see. It is no part of `text`."""


@dataclass(frozen=True, slots=True)
class Unscored:
    """A stretch that stays visible, and is neither scored nor marked for mistakes."""

    reason: Omission
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Element:
    """A part of the argument. Offsets are string indices, end exclusive."""

    type: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Mistake:
    """A stretch of text and what should stand there. An insertion has `start == end`."""

    category: str
    errant_type: str
    start: int
    end: int
    suggestion: str


@dataclass(frozen=True, slots=True)
class Flag:
    """Something that a person should look at."""

    code: str
    message: str
    kind: FlagKind


@dataclass(frozen=True, slots=True)
class Assessment:
    """All that the machine says about one essay."""

    id: str
    source: str
    status: Status
    score: Score | None = None
    estimate: float | None = None
    confidence: float | None = None
    text: str = ""
    elements: tuple[Element, ...] = ()
    mistakes: tuple[Mistake, ...] = ()
    flags: tuple[Flag, ...] = ()
    model: str = ""
    error: str | None = None
    kept: Mapping[str, str] = field(default_factory=dict)
    student: Student | None = None
    unscored: tuple[Unscored, ...] = ()
    traits: Mapping[str, Score] = field(default_factory=dict)
    reasons: tuple[str, ...] = ()

    @property
    def scored_text(self) -> str:
        return blank(self.text, self.unscored)

    @property
    def corrected_text(self) -> str:
        return splice(self.text, self.mistakes)

    @property
    def scored_by(self) -> str | None:
        return "machine" if self.status == "scored" else None

    def to_dict(self) -> dict[str, Any]:
        """The result record, ready for JSON."""
        record = {name: getattr(self, name) for name in Assessment.__slots__}
        # `asdict` would copy every value, which takes longer than storing it.
        record |= {name: [_flat(row) for row in record[name]] for name in _PARTS}
        record |= {"kept": dict(self.kept), "traits": dict(self.traits), "reasons": list(self.reasons)}
        return record | {"student": self.student and _flat(self.student), "scored_by": self.scored_by}

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> Self:
        values: dict[str, Any] = {name: record[name] for name in Assessment.__slots__}
        values |= {name: tuple(part(**row) for row in record[name]) for name, part in _PARTS.items()}
        values |= {"student": record["student"] and Student(**record["student"])}
        values["reasons"] = tuple(record["reasons"])
        return cls(**values)


_PARTS = {"elements": Element, "mistakes": Mistake, "flags": Flag, "unscored": Unscored}


def _flat(record: Any) -> dict[str, Any]:
    return {name: getattr(record, name) for name in record.__slots__}


@dataclass(frozen=True, slots=True)
class HumanScores:
    """What people gave an essay, and the groups that its writer belongs to. Scores are a scale's values."""

    score: float | None
    raters: tuple[float, float] | None = None
    groups: Mapping[str, str] = field(default_factory=dict)


def blank(text: str, stretches: Iterable[Unscored]) -> str:
    """`text` with spaces over each stretch. Line breaks and every offset stay; stretches are in order."""
    return splice(
        text, (Mistake("", "", s.start, s.end, re.sub(".", " ", text[s.start : s.end])) for s in stretches)
    )


def splice(text: str, mistakes: Iterable[Mistake]) -> str:
    """`text` with each suggestion in place of its stretch. Mistakes are in text order."""
    pieces, done = [], 0
    for mistake in mistakes:
        pieces += [text[done : mistake.start], mistake.suggestion]
        done = mistake.end
    return "".join([*pieces, text[done:]])
