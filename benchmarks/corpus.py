"""The corpora that the benchmarks read, and analyses of them that are kept between runs."""

import gzip
import hashlib
import json
import pickle
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from aes_offline import Engine, Essay
from aes_offline.fitting.model import Method
from aes_offline.scoring.analysis import Analysis

CACHE = Path(__file__).parents[1] / "work" / "analyses"
_CHUNK = 1200


def rows(data: Path, corpus: str, split: str) -> list[dict[str, Any]]:
    with gzip.open(data / corpus / f"{split}.jsonl.gz", "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def prompts(data: Path) -> dict[str, str]:
    listed = json.loads((data / "persuade" / "prompts.json").read_text(encoding="utf-8"))
    return {name: about["assignment"] for name, about in listed.items()}


def analyses(engine: Engine, essays: Sequence[Essay], method: Method = "hybrid") -> list[Analysis]:
    """Kept by pack and essay. After a change to the product's code, delete `CACHE`."""
    found: list[Analysis] = []
    for start in range(0, len(essays), _CHUNK):
        chunk = essays[start : start + _CHUNK]
        path = CACHE / hashlib.sha256(repr((engine.pack_digest, method, chunk)).encode()).hexdigest()[:20]
        if not path.exists():
            CACHE.mkdir(parents=True, exist_ok=True)
            path.write_bytes(
                pickle.dumps(list(engine.analyse_many(chunk, engine.best_jobs(len(chunk)), method)))
            )
        found += pickle.loads(path.read_bytes())
    return found
