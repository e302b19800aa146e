"""Frozen records: the only thing that every part of the product shares."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Literal, Self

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

Status = Literal["scored", "withheld", "failed"]
FlagKind = Literal["gaming", "unusual", "uncertain", "alert"]


@dataclass(frozen=True, slots=True)
class Essay:
    """An essay as read. One that could not be read has an `error` and no text."""

    id: str
    text: str = ""
    source: str = ""
    error: str | None = None
    kept: Mapping[str, str] = field(default_factory=dict)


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
    score: int | None = None
    estimate: float | None = None
    confidence: float | None = None
    text: str = ""
    elements: tuple[Element, ...] = ()
    mistakes: tuple[Mistake, ...] = ()
    flags: tuple[Flag, ...] = ()
    model: str = ""
    error: str | None = None
    kept: Mapping[str, str] = field(default_factory=dict)

    @property
    def corrected_text(self) -> str:
        return splice(self.text, self.mistakes)

    @property
    def scored_by(self) -> str | None:
        return "machine" if self.status == "scored" else None

    def to_dict(self) -> dict[str, Any]:
        """The result record, ready for JSON."""
        return {**asdict(self), "scored_by": self.scored_by}

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> Self:
        parts = {"elements": Element, "mistakes": Mistake, "flags": Flag}
        values: dict[str, Any] = {each.name: record[each.name] for each in fields(cls)}
        values |= {name: tuple(part(**row) for row in record[name]) for name, part in parts.items()}
        return cls(**values)


@dataclass(frozen=True, slots=True)
class HumanScores:
    """What people gave an essay, and the groups that its writer belongs to."""

    score: int | None
    raters: tuple[int, int] | None = None
    groups: Mapping[str, str] = field(default_factory=dict)


def splice(text: str, mistakes: Iterable[Mistake]) -> str:
    """`text` with each suggestion in place of its stretch. Mistakes are in text order."""
    pieces, done = [], 0
    for mistake in mistakes:
        pieces += [text[done : mistake.start], mistake.suggestion]
        done = mistake.end
    return "".join([*pieces, text[done:]])
