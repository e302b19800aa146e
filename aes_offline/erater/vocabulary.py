"""The words of each argument that e-rater's content vectors are made of."""

from collections import Counter
from collections.abc import Sequence

from spacy.tokens import Doc

from aes_offline.annotate.spelling import Lexicon
from aes_offline.erater.discourse import Cue, arguments

# As in the paper, only some function words: the rest tell something of the writer.
STOP_LIST = frozenset(
    "a an the and or of to in on at for is are was were be been am it its that this i you he she we they "  # noqa: SIM905
    "do does did have has had not".split()
)


def argument_words(
    docs: Sequence[Doc], cues: Sequence[Sequence[Cue]], lexicon: Lexicon
) -> list[Counter[str]]:
    """Dictionary words that the student wrote in small letters, so that no name can enter a fitted model."""
    sentences = [
        [t.text for t in doc if t.pos_ != "PROPN" and t.text not in STOP_LIST and lexicon.is_common(t.text)]
        for doc in docs
    ]
    return [Counter(word for index in argument for word in sentences[index]) for argument in arguments(cues)]
