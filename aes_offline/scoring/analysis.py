"""What passes from the stages to whichever model gives the score, and what that model answers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from aes_offline.records import Assessment
from aes_offline.scale import Score


@dataclass(frozen=True)
class Analysis:
    record: Assessment
    """Whole but for the score. The other fields are empty unless its status is `scored`."""
    words: int = 0
    erater: Mapping[str, float] = field(default_factory=dict)
    arguments: Sequence[Counter[str]] = ()
    """The content words of each argument that APA found."""
    neural: Mapping[str, float] = field(default_factory=dict)
    """The networks' estimates, and counts of words, elements and mistakes."""
    states: Sequence[NDArray[np.float32]] = ()
    """The mean hidden state of each of the three networks."""


@dataclass(frozen=True)
class Verdict:
    score: Score
    estimate: float
    confidence: float
    is_uncertain: bool
    effects: Mapping[str, float]
    """How far each input moved the estimate from a usual essay's, in the scale's points."""
    traits: Mapping[str, Score] = field(default_factory=dict)


@dataclass(frozen=True)
class Expected:
    """What a model has seen, and so what is unusual to it."""

    fewest_words: int
    shortest: int
    longest: int
    ordinary: Sequence[str] = ()
    """Codes of flags that its own essays often earn."""
