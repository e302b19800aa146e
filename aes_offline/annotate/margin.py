"""Which of the corrector's proposals become marks.

The corrector learned from weak essays, and expects a mistake every dozen words. In a careful
writer's essay the same proposal is far likelier to be false, so there it must be surer.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from aes_offline.records import Mistake

# Plain mistakes in 100 words. At this rate and above, the pack's own margin holds.
USUAL_RATE = 3.0
# A short text says little about its writer, so each is judged as if it began with this many usual words.
PRIOR_WORDS = 40
PLAIN = 0.9
# How fast the odds that are asked for grow as the rate falls. Careful writers choose their commas.
WORDS_POWER, PUNCTUATION_POWER = 1.5, 3.5


@dataclass(frozen=True)
class Proposal:
    """Mistakes that stand or fall together, and the corrector's chance for its least sure piece."""

    mistakes: tuple[Mistake, ...]
    chance: float

    @property
    def is_punctuation(self) -> bool:
        return any(mistake.errant_type.endswith("PUNCT") for mistake in self.mistakes)


def accept(proposals: Sequence[Proposal], least_chance: float, words: int) -> tuple[Mistake, ...]:
    plain = sum(proposal.chance >= PLAIN and not proposal.is_punctuation for proposal in proposals)
    rate = (100 * plain + USUAL_RATE * PRIOR_WORDS) / (words + PRIOR_WORDS)
    care = max(1.0, USUAL_RATE / rate)

    def is_sure(proposal: Proposal) -> bool:
        factor = math.pow(min(care, 6), PUNCTUATION_POWER if proposal.is_punctuation else WORDS_POWER)
        return proposal.chance * (1 - least_chance) >= (1 - proposal.chance) * least_chance * factor

    return tuple(mistake for proposal in proposals if is_sure(proposal) for mistake in proposal.mistakes)
