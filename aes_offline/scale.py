"""An ordered scale of scores: whole points, parts of a point, percentages or letters."""

import math
import re
import unicodedata
from bisect import bisect
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

from aes_offline.errors import UsageError

Score = int | float | str
"""As it is reported: a number, or a label such as `B+`."""

MOST_SCORES = 1001
_NUMBER = r"-?\d+(?:[.,]\d+)?"
_RANGE = re.compile(rf"({_NUMBER})%? ?(?:-|to) ?({_NUMBER})%?(?:(?::| by )({_NUMBER}))?")
_LETTERS = [letter + sign for letter in "FEDCBA" for sign in ("-", "", "+")]


@dataclass(frozen=True)
class Scale:
    """Arithmetic is on `values`: a number's own, and for labels their place, from 1."""

    values: tuple[float, ...]
    labels: tuple[str, ...] = ()

    @classmethod
    def between(cls, low: float, high: float, step: float = 1) -> Self:
        steps = (high - low) / step if step > 0 else 0
        if not 1 <= round(steps) < MOST_SCORES or abs(steps - round(steps)) > 1e-6:
            raise UsageError(f"{low:g} to {high:g} in steps of {step:g} is not a scale of 2 to 1,001 scores.")
        return cls(tuple(round(low + index * step, 6) for index in range(round(steps) + 1)))

    @classmethod
    def of_labels(cls, labels: Iterable[str]) -> Self:
        named = tuple(labels)
        return cls(tuple(map(float, range(1, len(named) + 1))), named)

    @classmethod
    def parse(cls, text: str) -> Self:
        """`0-3`, `1-5:0.5`, or labels from the lowest up, as in `F,D,C,B,A`. `str` gives this form back."""
        if match := _RANGE.fullmatch(text.strip()):
            return cls.between(*(float(part.replace(",", ".")) for part in match.groups("1")))
        labels = [label.strip() for label in text.split(",")]
        if len(labels) < 2 or not all(labels) or len({*map(_key, labels)}) < len(labels):
            raise UsageError(
                f"{text!r} is not a scale. Write it as 0-3, 1-5:0.5 or, lowest first, F,D,C,B,A."
            )
        if None not in (numbers := [*map(number, labels)]):
            return cls(tuple(sorted(value for value in numbers if value is not None)))
        is_backwards = (grades := letter_grades(labels)) and [*map(_key, grades)] == [
            *map(_key, labels[::-1])
        ]
        return cls.of_labels(labels[::-1] if is_backwards else labels)

    def __str__(self) -> str:
        if self.labels or len({round(b - a, 6) for a, b in pairwise(self.values)}) > 1:
            return ",".join(map(str, self.scores))
        step = round(self.values[1] - self.values[0], 6)
        return f"{self.values[0]:g}-{self.values[-1]:g}" + (f":{step:g}" if step != 1 else "")

    @property
    def description(self) -> str:
        if "," in (text := str(self)):
            return f"{', '.join(map(str, self.scores))} (lowest first)"
        step = text.partition(":")[2]
        return f"{self.scores[0]} to {self.scores[-1]}" + (f" in steps of {step}" if step else "")

    @cached_property
    def scores(self) -> tuple[Score, ...]:
        return self.labels or tuple(map(_tidy, self.values))

    @property
    def point(self) -> float:
        """How far apart two scores may be and still agree: one point, or a tenth of a wide scale."""
        return max(1.0, (self.values[-1] - self.values[0]) / 10)

    @cached_property
    def cuts(self) -> list[float]:
        return [(low + high) / 2 for low, high in pairwise(self.values)]

    def bands(self, most: int = 13) -> dict[str, float]:
        """Each score with its value; on a finer scale than `most`, runs of scores with their top value."""
        size = 1 if len(self.values) <= most else -(-len(self.values) // 11)
        runs = (range(len(self.values))[at : at + size] for at in range(0, len(self.values), size))
        return {
            "-".join(str(self.scores[i]) for i in sorted({run[0], run[-1]})): self.values[run[-1]]
            for run in runs
        }

    def place(self, value: float) -> int:
        """Of the nearest score; the higher one, from half way."""
        return bisect(self.cuts, value)

    def value(self, score: Score) -> float | None:
        """None if `score` is not on this scale."""
        if self.labels:
            return dict(zip(map(_key, self.labels), self.values, strict=True)).get(_key(str(score)))
        found = number(str(score))
        return found if found is not None and math.isclose(self.values[self.place(found)], found) else None

    def score(self, value: float) -> Score:
        """A value between two numbers, such as two raters' mean, stays between them."""
        return self.labels[self.place(value)] if self.labels else _tidy(round(value, 3))

    def out_of(self, score: Score) -> str:
        return str(score) if self.labels else f"{score} of {self.scores[-1]}"


def number(cell: str) -> float | None:
    """With a decimal point or comma, and perhaps a percent sign."""
    match = re.fullmatch(
        r"(-?\d*[.,]?\d+(?:[eE][+-]?\d\d?)?) ?%?", unicodedata.normalize("NFKC", cell).strip()
    )
    return float(match[1].replace(",", ".")) if match else None


def letter_grades(cells: Iterable[str]) -> list[str]:
    """The letter scale that `cells` use, lowest first; empty unless each is a letter grade."""
    used = {_key(cell).upper() for cell in cells}
    if not used or not used <= set(_LETTERS):
        return []
    low, *_, high = sorted(map(_LETTERS.index, [*used, *used]))
    signed = any(len(grade) > 1 for grade in used)
    return [
        grade
        for grade in _LETTERS[low : high + 1]
        if grade in used or (grade[0] in "ABCD" and (signed or len(grade) == 1))
    ]


def _key(label: str) -> str:
    return label.strip().casefold().replace("\u2212", "-").replace("\u2013", "-")


def _tidy(value: float) -> int | float:
    return int(value) if value == int(value) else value


SHIPPED = Scale.between(1, 6)
