"""A run's working folder: prepared data, checkpoints and float models."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from aes_offline.errors import UsageError
from aes_offline.runtime.pack import Pack
from aes_offline.workers import in_workers
from export import corpora
from export.corpora import Labelled, Pair
from export.recipe import Recipe


@dataclass(frozen=True)
class Run:
    folder: Path
    recipe: Recipe
    jobs: int = 1

    def prepare(self, data: Path) -> dict[str, int]:
        """Reads `data`/persuade and `data`/corrections; returns the size of each split."""
        sizes = self.recipe.data
        essays = corpora.read_essays(data / "persuade", sizes.essays_aside, sizes.dev_essays)
        pairs = corpora.read_pairs(data / "corrections", sizes.pairs_aside)
        splits: dict[str, list[Any]] = {f"essays-{name}": rows for name, rows in essays.items()}
        splits |= {f"pairs-{name}": rows for name, rows in pairs.items()}
        for name, rows in splits.items():
            write_jsonl(self.folder / "data" / f"{name}.jsonl", map(asdict, rows))
        return {name: len(rows) for name, rows in splits.items()}

    def essays(self, split: str) -> list[Labelled]:
        return [corpora.labelled(row) for row in self._rows(f"essays-{split}")]

    def pairs(self, split: str) -> list[Pair]:
        return [Pair(**row) for row in self._rows(f"pairs-{split}")]

    def weights(self, model: str) -> Path:
        """A finished model's float weights."""
        return self.folder / model / "weights.safetensors"

    @property
    def float_pack(self) -> Pack:
        """The same files as `pack`, unquantized, so that the product's code can run and compare both."""
        return Pack(self.folder / "float")

    @property
    def pack(self) -> Pack:
        return Pack(self.folder / "pack")

    @property
    def packs(self) -> tuple[Pack, Pack]:
        return self.float_pack, self.pack

    def map[Result](
        self, load: Callable[[], Callable[[Any], Result]], items: Sequence[Any], title: str
    ) -> Iterator[Result]:
        """The function that `load` returns, over `items`, with progress and on all jobs."""
        results = in_workers(load, items, self.jobs) if self.jobs > 1 else map(load(), items)
        return iter(tqdm(results, title, len(items), mininterval=10))

    def _rows(self, name: str) -> Iterable[dict[str, Any]]:
        path = self.folder / "data" / f"{name}.jsonl"
        if not path.exists():
            raise UsageError(f"{self.folder} has no data yet. Run `python -m export prepare` first.")
        return corpora.read_jsonl(path)


def write_jsonl(path: Path, rows: Iterable[dict[str, Any]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    partial.replace(path)
