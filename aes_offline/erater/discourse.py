"""APA: labels the cues of an argument, and partitions an essay at those that begin a new one."""

import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import pairwise

from spacy.tokens import Doc

from aes_offline.erater.syntax import structure

_LEXICON = tomllib.loads(files(__package__).joinpath("cues.toml").read_text(encoding="utf-8"))
_PHRASES = {
    tuple(phrase.split()): (relation, role)
    for relation, roles in _LEXICON.items()
    for role, phrases in roles.items()
    for phrase in phrases
}
_FIRST_WORDS = {phrase[0] for phrase in _PHRASES}
_LONGEST = max(map(len, _PHRASES))
_CLAUSES = {"complement": "CLAIM_THAT", "infinitive": "INFINITIVE"}

RELATIONS = (*_LEXICON, *_CLAUSES.values())
LABELS = (
    *(f"arg_init#{relation}" for relation in (*RELATIONS, "NEW_TOPIC") if relation != "SAME_TOPIC"),
    *(f"arg_dev#{relation}" for relation in RELATIONS),
    "arg_aux#SPECULATE",
)


@dataclass(frozen=True, slots=True)
class Cue:
    token: int
    label: str

    @property
    def begins_argument(self) -> bool:
        return self.label.startswith("arg_init")


def phrases_of(*relations: str) -> list[str]:
    return [phrase for relation in relations for phrases in _LEXICON[relation].values() for phrase in phrases]


def cues(doc: Doc, opens_paragraph: bool) -> list[Cue]:
    """A sentence's cues in order. At most one of them begins an argument."""
    found = sorted([*_phrases(doc, opens_paragraph), *_structures(doc, opens_paragraph)])
    # A paragraph that opens by pointing back goes on with the argument before it.
    settled = bool(found) and found[0][1] == "SAME_TOPIC"
    labelled = []
    for token, relation, may_begin in found:
        begins = may_begin and not settled
        settled |= begins
        kind = "arg_init" if begins else "arg_aux" if relation == "SPECULATE" else "arg_dev"
        labelled.append(Cue(token, f"{kind}#{relation}"))
    return [Cue(0, "arg_init#NEW_TOPIC"), *labelled] if opens_paragraph and not settled else labelled


def arguments(sentence_cues: Sequence[Sequence[Cue]]) -> list[range]:
    """The sentences of each argument."""
    starts = [i for i, found in enumerate(sentence_cues) if i == 0 or any(c.begins_argument for c in found)]
    return [range(*ends) for ends in pairwise([*starts, len(sentence_cues)])]


def annotated(docs: Sequence[Doc], sentence_cues: Sequence[Sequence[Cue]]) -> str:
    """A sentence a line under each argument's number, with each label before its cue."""
    lines = []
    for number, argument in enumerate(arguments(sentence_cues), 1):
        lines.append(f"Argument {number}")
        for index in argument:
            labels = [[cue.label for cue in sentence_cues[index] if cue.token == t.i] for t in docs[index]]
            words = ("".join(f"[{label}] " for label in labels[t.i]) + t.text_with_ws for t in docs[index])
            lines.append(f"  {''.join(words)}")
    return "\n".join(lines)


def discourse_features(sentence_cues: Sequence[Sequence[Cue]]) -> dict[str, float]:
    counts = Counter(cue.label for found in sentence_cues for cue in found)
    sizes = [len(argument) for argument in arguments(sentence_cues)] or [0]
    developing = sum(count for label, count in counts.items() if label.startswith("arg_dev"))
    return {label: float(counts[label]) for label in LABELS} | {
        "arguments": len(sizes),
        "arg_dev_total": developing,
        "longest_argument": max(sizes),
        "sentences_with_cues": sum(map(bool, sentence_cues)),
        "developed_arguments": sum(size >= 3 for size in sizes),
        "sentences_per_argument": sum(sizes) / len(sizes),
        "development_per_argument": developing / len(sizes),
        "relations_used": len({label.partition("#")[2] for label in counts}),
    }


def _phrases(doc: Doc, opens_paragraph: bool) -> Iterator[tuple[int, str, bool]]:
    words = [token.lower_ for token in doc]
    start = next((token.i for token in doc if not token.is_punct and token.lower_ != "and"), 0)
    free = 0
    for i, word in enumerate(words):
        if i < free or word not in _FIRST_WORDS:
            continue
        runs = (tuple(words[i : i + size]) for size in range(_LONGEST, 0, -1))
        if not (phrase := next((run for run in runs if run in _PHRASES), None)):
            continue
        relation, role = _PHRASES[phrase]
        # "Last summer" and "Second graders" order no reasons.
        describes = role == "opens" and len(phrase) == 1 and doc[i].dep_ in ("amod", "compound")
        if (i == start or role == "anywhere") and not describes:
            free = i + len(phrase)
            yield i, relation, i == start and (role == "opens" or opens_paragraph)


def _structures(doc: Doc, opens_paragraph: bool) -> Iterator[tuple[int, str, bool]]:
    for token in doc:
        kind = structure(token)
        if kind == "modal":
            yield token.i, "SPECULATE", False
        elif kind in _CLAUSES:
            first = token.left_edge.i
            yield first, _CLAUSES[kind], opens_paragraph and (kind == "complement" or first == 0)
