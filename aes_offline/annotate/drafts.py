"""Greedy search over one sentence, with the source as its draft (Sun et al. 2021).

A correction is mostly a copy. So the decoder is fed several of the source's pieces at once, and
they are kept for as long as each is what it would have written itself.
"""

from dataclasses import dataclass, field

PAD, END = 0, 1
# A draft stops where an edit has become about this likely, since the work past an edit is wasted.
MOST_DOUBT = 0.6
MOST_DRAFTED = 24
# How far ahead in the source an edit's end is looked for.
_REACH = 5


def longest_output(pieces: int) -> int:
    return pieces + pieces // 3 + 8


@dataclass
class Search:
    source: list[int]
    doubts: list[float]
    """For each source piece, the encoder's chance that a correction changes it or adds before it."""
    continues_word: frozenset[int]
    """The pieces that are letters with no space before them."""
    punctuation: frozenset[int]
    least_doubt: float
    """A piece less doubted than this is copied without asking the decoder."""
    written: list[int] = field(default_factory=lambda: [PAD])
    chances: list[float] = field(default_factory=list)
    at: int = 0
    """The next source piece to copy; within an edit, the first that it may have replaced."""
    in_edit: bool = False
    _start: int = 0
    _draft: list[int] = field(default_factory=list)

    @property
    def ended(self) -> bool:
        return self.written[-1] == END

    def goes_on(self) -> bool:
        """Copies the rest if none of it is in doubt. False also if the model never ends the sentence."""
        if not self.ended and not self.in_edit and max(self.doubts[self.at :]) < self.least_doubt:
            self.written += self.source[self.at :]
            self.chances += [1.0] * (len(self.source) - self.at)
        return not self.ended and len(self.written) <= longest_output(len(self.source))

    def propose(self) -> tuple[list[int], list[int]]:
        """The pieces to feed, and after which of them the decoder's choice is wanted."""
        doubt, end = 0.0, self._start + 1
        for end in range(self._start + 1, min(self._start + MOST_DRAFTED, len(self.source)) + 1):
            doubt += self.doubts[end - 1] if end > self._start + 1 or not self.in_edit else 0.2
            if doubt > MOST_DOUBT:
                break
        unsure = [
            i - self._start
            for i in range(self._start, end)
            if self.doubts[i] >= self.least_doubt or (self.in_edit and i < self._start + 2)
        ] or [end - 1 - self._start]
        is_last = max(self.doubts[end:], default=-1) < self.least_doubt
        self._draft = self.source[self._start : self._start + unsure[-1] + 1 if is_last else end]
        return [self.written[-1], *self._draft[:-1]], unsure

    def take(self, answers: dict[int, tuple[int, float]]) -> None:
        """The decoder's choice, and its chance, at each place that the last proposal asked about."""
        for offset, drafted in enumerate(self._draft):
            piece, chance = answers.get(offset, (drafted, 1.0))
            self.written.append(piece)
            self.chances.append(chance)
            if piece != drafted:
                return self._guess_end_of_edit(piece)
            self.at = self._start = self._start + 1
            self.in_edit = False
        return None

    def _guess_end_of_edit(self, piece: int) -> None:
        """A wrong guess costs time and nothing else: the next draft is checked like any other."""
        self.in_edit, last = True, len(self.source) - 1
        ahead = self.source[self.at : min(self.at + _REACH, last)]
        if piece in ahead:
            self.at = self._start = self.at + ahead.index(piece) + 1
        elif piece in self.punctuation and self.source[self.at] not in self.punctuation:
            self._start = self.at
        else:
            starts = (i for i in range(self.at + 1, last) if self.source[i] not in self.continues_word)
            self._start = next(starts, last)
