"""Mistakes of spelling, punctuation and grammar: the corrector proposes, ERRANT names them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import errant
import spacy
from rapidfuzz.distance import Indel
from spacy.tokens import Doc

from aes_offline.annotate.corrector import Corrector, Rewrite
from aes_offline.annotate.edits import Edit, category, edit_groups
from aes_offline.annotate.sentences import Sentence, sentences
from aes_offline.annotate.spelling import Lexicon
from aes_offline.layout import Layout
from aes_offline.records import Mistake
from aes_offline.runtime.session import Runtime

LEAST_LIKENESS = 0.6
MOST_WORDS_IN_EDIT = 4
# Placeholders such as Generic_Name, and addresses.
_VERBATIM = re.compile(r"\b(?:[A-Za-z]+(?:_[A-Za-z]+)+|(?:https?://|www\.|[\w.]+@)\S*\w)")


@dataclass(frozen=True)
class Proposal:
    """Mistakes that stand or fall together, and the corrector's chance for its least sure piece."""

    mistakes: tuple[Mistake, ...]
    chance: float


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
        return list(map(Parsed, found, self._nlp.pipe(sentence.text for sentence in found)))

    def mistakes(self, parsed: Sequence[Parsed]) -> tuple[Mistake, ...]:
        return accept(self.propose(parsed), self._margin)

    def propose(self, parsed: Sequence[Parsed]) -> list[Proposal]:
        rewrites = self._corrector([self.lexicon.respell(source.sentence.text) for source in parsed])
        changed = [
            (source, rewrite)
            for source, rewrite in zip(parsed, rewrites, strict=True)
            if rewrite and _is_correction(source.sentence.text, rewrite.text)
        ]
        targets = self._nlp.pipe(rewrite.text for _, rewrite in changed)
        return [
            proposal
            for (source, rewrite), target in zip(changed, targets, strict=True)
            for proposal in self._proposals(source, rewrite, target)
        ]

    def _proposals(self, source: Parsed, rewrite: Rewrite, target: Doc) -> Iterator[Proposal]:
        sentence = source.sentence
        for group in edit_groups(self._annotator, source.doc, target):
            if _is_rewrite(sentence.text, rewrite.text, group) or any(
                _is_protected(sentence, e) for e in group
            ):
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


def accept(proposals: Sequence[Proposal], least_chance: float) -> tuple[Mistake, ...]:
    return tuple(mistake for p in proposals if p.chance >= least_chance for mistake in p.mistakes)


def _is_correction(source: str, target: str) -> bool:
    """Changed, but not written anew."""
    likeness = Indel.normalized_similarity(source.lower(), target.lower())
    return source != target and likeness >= LEAST_LIKENESS and target == " ".join(target.split())


def _is_rewrite(source: str, target: str, group: list[Edit]) -> bool:
    """Where a phrase comes twice, T5 may lose its place, and skip or repeat all that lies between."""
    old = source[group[0].start : group[-1].end].split()
    new = target[group[0].new_start : group[-1].new_end].split()
    return max(len(old), len(new)) > MOST_WORDS_IN_EDIT


def _is_protected(sentence: Sentence, edit: Edit) -> bool:
    if not sentence.fixed.isdisjoint(range(edit.start - 1, edit.end + 1)):
        return True
    return any(m.start() < edit.end and edit.start < m.end() for m in _VERBATIM.finditer(sentence.text))
