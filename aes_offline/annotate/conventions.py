"""Mistakes of spelling, punctuation and grammar: the corrector proposes, ERRANT names them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import errant
import numpy as np
import spacy
from spacy.tokens import Doc

from aes_offline.annotate import guards
from aes_offline.annotate.corrector import Corrections, Corrector, Rewrite
from aes_offline.annotate.edits import category, edit_groups
from aes_offline.annotate.margin import Proposal, accept
from aes_offline.annotate.sentences import Sentence, sentences
from aes_offline.annotate.spelling import Lexicon
from aes_offline.annotate.tokens import Floats
from aes_offline.layout import Layout
from aes_offline.records import Mistake
from aes_offline.runtime.session import Runtime


@dataclass(frozen=True)
class Parsed:
    sentence: Sentence
    doc: Doc


class Conventions:
    def __init__(self, runtime: Runtime) -> None:
        self._corrector = Corrector(runtime)
        self.lexicon = Lexicon(runtime.pack)
        self._nlp = spacy.load(runtime.pack.folder / "parser")
        self._annotator = errant.load("en", self._nlp)
        self._margin: float = runtime.pack.settings("corrector/margin.json")["least_chance"]

    def parse(self, layout: Layout) -> list[Parsed]:
        found = sentences(layout, self._corrector.knows)
        return list(map(Parsed, found, self._nlp.pipe(sentence.text for sentence in found), strict=True))

    def __call__(self, essays: Sequence[Sequence[Parsed]]) -> list[tuple[tuple[Mistake, ...], Floats]]:
        """For each essay: its mistakes, and what the corrector's encoder made of the whole."""
        words = (sum(source.sentence.text.count(" ") + 1 for source in parsed) for parsed in essays)
        return [
            (accept(proposals, self._margin, count), state)
            for (proposals, state), count in zip(self.propose(essays), words, strict=True)
        ]

    def propose(self, essays: Sequence[Sequence[Parsed]]) -> list[tuple[list[Proposal], Floats]]:
        respelled = [[self.lexicon.respell(source.sentence.text) for source in parsed] for parsed in essays]
        return list(map(self._weigh, essays, respelled, self._corrector.many(respelled), strict=True))

    def _weigh(
        self, parsed: Sequence[Parsed], respelled: list[str], corrections: Corrections
    ) -> tuple[list[Proposal], Floats]:
        changed = []
        for source, text, rewrite in zip(parsed, respelled, corrections.rewrites, strict=True):
            if not rewrite or not guards.is_correction(source.sentence.text, rewrite.text):
                # T5 failed on this sentence; the dictionary's corrections still stand.
                rewrite = Rewrite(text, np.ones(len(text) + 1, dtype=np.float32))
            if rewrite.text != source.sentence.text:
                changed.append((source, rewrite))
        targets = self._nlp.pipe(rewrite.text for _, rewrite in changed)
        proposals = [
            proposal
            for (source, rewrite), target in zip(changed, targets, strict=True)
            for proposal in self._proposals(source, rewrite, target)
        ]
        return proposals, corrections.state

    def _proposals(self, source: Parsed, rewrite: Rewrite, target: Doc) -> Iterator[Proposal]:
        sentence = source.sentence
        for group in edit_groups(self._annotator, source.doc, target):
            if not guards.is_allowed(sentence, rewrite.text, group, self.lexicon):
                continue
            mistakes = tuple(
                Mistake(
                    category(edit.errant_type),
                    edit.errant_type,
                    sentence.offsets[edit.start],
                    sentence.offsets[edit.end],
                    rewrite.text[edit.new_start : edit.new_end],
                )
                for edit in group
            )
            first, last = group[0], group[-1]
            old, new = sentence.text[first.start : last.end], rewrite.text[first.new_start : last.new_end]
            # The piece after an edit counts too: for a deletion, that is where the choice was made.
            chance = float(rewrite.chances[first.new_start : last.new_end + 1].min())
            both_agree = first.errant_type == "R:SPELL" and self.lexicon.respell(old) == new
            yield Proposal(mistakes, 1.0 if both_agree else chance)
