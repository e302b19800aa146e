"""An essay's line in the class list: enough to sort, filter and count without reading its record."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from aes_offline.mistake_kinds import kind_of
from aes_offline.records import Assessment, FlagKind, Student
from aes_offline.scale import Score


@dataclass(frozen=True, slots=True)
class Entry:
    key: str
    id: str
    student: Student | None
    digest: str
    """Of its text. A rating with another digest is of an older text."""
    is_gone: bool = False
    """Its file or row has left the folder. It stays because a person has worked on it."""
    status: Literal["pending", "scored", "withheld", "failed"] = "pending"
    score: Score | None = None
    estimate: float | None = None
    confidence: float | None = None
    scale: str = ""
    traits: Mapping[str, Score] = field(default_factory=dict)
    flags: Mapping[str, FlagKind] = field(default_factory=dict)
    words: int = 0
    mistakes: Mapping[str, int] = field(default_factory=dict)
    elements: Sequence[str] = ()
    sketch: str = ""

    @property
    def name(self) -> str:
        return self.student.name if self.student else self.id


def summary(assessment: Assessment, scale: str, sketch: str) -> dict[str, Any]:
    """The fields of an entry that come from scoring."""
    copied = {name: getattr(assessment, name) for name in ("status", "score", "estimate", "confidence")}
    return copied | {
        "scale": scale,
        "traits": dict(assessment.traits),
        "flags": {flag.code: flag.kind for flag in assessment.flags},
        "words": len(assessment.text.split()),
        "mistakes": Counter(kind_of(mistake).name for mistake in assessment.mistakes),
        "elements": sorted({element.type for element in assessment.elements}),
        "sketch": sketch,
    }
