"""Essays annotated by the product's own stages, kept on disk until the models that did it change."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from aes_offline.annotate.arguments import Argument, Tagger
from aes_offline.annotate.conventions import Conventions
from aes_offline.annotate.reader import Reader
from aes_offline.layout import Layout
from aes_offline.records import Element, Mistake
from aes_offline.runtime.pack import Pack, checksum
from aes_offline.runtime.session import Runtime
from aes_offline.scoring.features import cues_of, erater_features
from export.corpora import Labelled
from export.run import Run

Stage = Callable[[str], dict[str, Any]]


@dataclass(frozen=True)
class Annotated:
    text: str
    argument: Argument
    mistakes: tuple[Mistake, ...]
    erater: dict[str, float]


def annotate(run: Run, essays: Sequence[Labelled]) -> list[Annotated]:
    found = zip(essays, arguments(run, run.pack, essays), conventions(run, essays), strict=True)
    return [
        Annotated(essay.text, argument, tuple(Mistake(**m) for m in row["mistakes"]), row["erater"])
        for essay, argument, row in found
    ]


def arguments(run: Run, pack: Pack, essays: Sequence[Labelled]) -> list[Argument]:
    rows = _cached(run, pack, ("shared", "tagger"), _load_tagger, essays)
    return [Argument(tuple(Element(**e) for e in row["elements"]), row["estimate"]) for row in rows]


def conventions(run: Run, essays: Sequence[Labelled]) -> list[dict[str, Any]]:
    return _cached(run, run.pack, ("parser", "corrector"), _load_conventions, essays)


def _load_tagger(pack: Pack) -> Stage:
    runtime = Runtime(pack)
    reader = Reader(runtime)
    tagger = Tagger(runtime, reader)

    def work(text: str) -> dict[str, Any]:
        found = tagger(reader.read(Layout.of(text)))
        return {"elements": list(map(asdict, found.elements)), "estimate": found.estimate}

    return work


def _load_conventions(pack: Pack) -> Stage:
    stage = Conventions(Runtime(pack))

    def work(text: str) -> dict[str, Any]:
        parsed = stage.parse(Layout.of(text))
        return {
            "mistakes": list(map(asdict, stage([parsed])[0][0])),
            "erater": erater_features(parsed, cues_of(parsed)),
        }

    return work


def _cached(
    run: Run, pack: Pack, parts: tuple[str, ...], load: Callable[[Pack], Stage], essays: Sequence[Labelled]
) -> list[dict[str, Any]]:
    files = sorted(path for part in parts for path in (pack.folder / part).rglob("*") if path.is_file())
    path = run.folder / "annotations" / f"{parts[-1]}-{_digest(''.join(map(checksum, files)))}.jsonl"
    path.parent.mkdir(exist_ok=True)
    with path.open("a+", encoding="utf-8") as file:
        file.seek(0)
        # A row cut off by an interruption lacks its closing mark, and is done again.
        rows = dict(json.loads(line) for line in file if line.endswith("}]\n"))
        if missing := [essay.text for essay in essays if _digest(essay.text) not in rows]:
            file.write("\n")
            for text, row in zip(missing, run.map(partial(load, pack), missing, parts[-1]), strict=True):
                rows[_digest(text)] = row
                file.write(json.dumps([_digest(text), row]) + "\n")
    return [rows[_digest(essay.text)] for essay in essays]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]
