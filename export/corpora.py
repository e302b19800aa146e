"""Reads PERSUADE and correction pairs, and deals them into train, aside, dev and test."""

import csv
import gzip
import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from aes_offline.errors import InputError
from aes_offline.records import ELEMENT_TYPES, Element

SPLITS = ("train", "dev", "test")


@dataclass(frozen=True)
class Labelled:
    """An essay with what its raters said; None where that is unknown."""

    id: str
    prompt: str
    text: str
    score: int | None
    elements: tuple[Element, ...] | None


@dataclass(frozen=True)
class Pair:
    """A sentence and its correction."""

    essay_id: str
    source: str
    target: str


def open_text(path: Path) -> IO[str]:
    opener = gzip.open if path.suffix == ".gz" else open
    return opener(path, "rt", encoding="utf-8-sig", newline="")


def read_jsonl(path: Path) -> Iterator[dict[str, Any]]:
    with open_text(path) as lines:
        yield from (json.loads(line) for line in lines if line.strip())


def labelled(row: dict[str, Any]) -> Labelled:
    spans = row.get("elements")
    elements = tuple(Element(s["type"], s["start"], s["end"]) for s in spans) if spans else None
    return Labelled(row["id"], row.get("prompt") or "", row["text"], row.get("score"), elements)


def shuffled(ids: Iterable[str]) -> list[str]:
    """An order that depends on the ids alone, so a split survives a reordered file."""
    return sorted(set(ids), key=lambda id_: hashlib.sha256(id_.encode()).digest())


def read_essays(folder: Path, aside: int, dev: int) -> dict[str, list[Labelled]]:
    """PERSUADE as JSON Lines named for their split, or as the official CSV files."""
    splits: dict[str, list[Labelled]] = {
        split: [labelled(row) for path in _named(folder, split, ".jsonl") for row in read_jsonl(path)]
        for split in SPLITS
    }
    if not splits["train"]:
        for path in _named(folder, "", ".csv"):
            for split, essay in _official_csv(path):
                splits[split].append(essay)
    if not splits["train"]:
        raise InputError(f"{folder} holds no train.jsonl and no official PERSUADE CSV file.")
    for name, count in (("dev", 0 if splits["dev"] else dev), ("aside", aside)):
        whole = shuffled(e.id for e in splits["train"] if e.score and e.elements)
        if count >= len(whole):
            raise InputError(f"{folder} has {len(whole)} train essays; {name} alone needs {count}.")
        taken = set(whole[:count])
        splits[name] = splits.get(name, []) + [e for e in splits["train"] if e.id in taken]
        splits["train"] = [e for e in splits["train"] if e.id not in taken]
    return splits


def read_pairs(folder: Path, aside: int) -> dict[str, list[Pair]]:
    """Correction pairs as JSON Lines or M2, from files with `train` or `dev` in their name."""
    splits: dict[str, list[Pair]] = {}
    for split in ("train", "dev"):
        pairs = [pair for path in _named(folder, split, ".m2") for pair in _m2(path)]
        for path in _named(folder, split, ".jsonl"):
            pairs += [
                Pair(str(row.get("essay_id", f"{path.name}:{i}")), row["source"], row["target"])
                for i, row in enumerate(read_jsonl(path))
            ]
        if not pairs:
            raise InputError(f"{folder} holds no {split}.jsonl and no {split}.m2 file.")
        splits[split] = pairs
    by_essay = group_by_essay(splits["train"])
    splits["train"], splits["aside"] = [], []
    for essay_id in shuffled(by_essay):
        splits["aside" if len(splits["aside"]) < aside else "train"] += by_essay[essay_id]
    return splits


def group_by_essay(pairs: Iterable[Pair]) -> dict[str, list[Pair]]:
    groups = defaultdict(list)
    for pair in pairs:
        groups[pair.essay_id].append(pair)
    return groups


def detokenize(tokens: list[str]) -> str:
    from sacremoses import MosesDetokenizer  # slow to load, and most corpora do not need it

    return str(MosesDetokenizer("en").detokenize(tokens, unescape=False)).replace(" n't", "n't")


def _named(folder: Path, word: str, suffix: str) -> list[Path]:
    paths = sorted(folder.glob(f"*{word}*" if word else "*"))
    return [path for path in paths if path.name.removesuffix(".gz").endswith(suffix)]


def _official_csv(path: Path) -> Iterator[tuple[str, Labelled]]:
    """The official file has a row for each discourse element."""
    csv.field_size_limit(10**7)
    essays = defaultdict(list)
    with open_text(path) as lines:
        rows = csv.DictReader(lines)
        if missing := {"full_text", "competition_set", "discourse_type"} - {*(rows.fieldnames or ())}:
            raise InputError(f"{path} is not PERSUADE's official CSV: no {', '.join(sorted(missing))}.")
        for row in rows:
            # `essay_id` went through a spreadsheet, which made numbers of some ids.
            essays[row.get("essay_id_comp") or row["essay_id"]].append(row)
    for id_, group in essays.items():
        first, text = group[0], group[0]["full_text"]
        elements = [_element(row, text) for row in group if row["discourse_type"] in ELEMENT_TYPES]
        elements.sort(key=lambda element: element.start)
        score = int(float(first["holistic_essay_score"])) if first["holistic_essay_score"] else None
        essay = Labelled(id_, first.get("prompt_name", ""), text, score, tuple(elements) or None)
        yield first["competition_set"].lower(), essay


def _element(row: dict[str, str], text: str) -> Element:
    """The stated offsets drift by a few characters, so the quoted text decides where it can."""
    start, end = int(float(row["discourse_start"])), int(float(row["discourse_end"]))
    quoted = row.get("discourse_text", "").strip()
    found = text.find(quoted, max(0, start - 20), end + 20) if quoted else -1
    if found >= 0:
        start, end = found, found + len(quoted)
    return Element(row["discourse_type"], start, min(end, len(text)))


def _m2(path: Path) -> Iterator[Pair]:
    """The first annotator's corrections, with the tokens joined again as people write."""
    with open_text(path) as file:
        blocks = "\n".join(file.read().splitlines()).strip().split("\n\n")
    for number, block in enumerate(blocks):
        sentence, *notes = block.strip().split("\n")
        source = sentence.split()[1:]
        target = source.copy()
        edits = [note[2:].split("|||") for note in notes]
        for span, kind, correction, *_, annotator in reversed(edits):
            if annotator == edits[0][-1] and kind not in ("noop", "UNK", "Um"):
                start, end = map(int, span.split())
                target[start:end] = [] if correction == "-NONE-" else correction.split()
        yield Pair(f"{path.name}:{number}", detokenize(source), detokenize(target))
