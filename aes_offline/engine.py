"""The product's Python interface."""

import hashlib
from collections.abc import Callable, Generator, Iterable
from functools import cached_property, partial
from pathlib import Path

from aes_offline.records import Assessment, Essay
from aes_offline.runtime.pack import MANIFEST, Pack, checksum, shipped_pack
from aes_offline.runtime.session import Runtime, choose_runtime
from aes_offline.runtime.silence import import_urllib3_without_its_probe
from aes_offline.workers import affordable_jobs, in_workers

# A worker takes about as long to start as this many essays take to score.
_ESSAYS_PER_WORKER = 6


class Engine:
    """Scores and marks essays with one pack on one device.

    Raises `PackError` if the pack is missing or damaged, and `DeviceError` if `cuda` did not take.
    """

    def __init__(self, models: str | Path | None = None, device: str = "auto") -> None:
        pack = Pack(Path(models).resolve() if models else shipped_pack())
        self.model = pack.verify()
        self._runtime = choose_runtime(pack, device)
        self.device = self._runtime.device

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything that could change a result: the pack, the device or this code."""
        code = sorted(path for path in Path(__file__).parent.rglob("*") if path.suffix in (".py", ".toml"))
        models = self._runtime.pack.settings(MANIFEST)["files"].values()
        parts = [self.model, self.device, *models, *map(checksum, code)]
        return hashlib.sha256("".join(parts).encode()).hexdigest()

    def assess(self, essay: str | Essay) -> Assessment:
        return self._pipeline(_as_essay(essay, 1))

    def assess_many(self, essays: Iterable[str | Essay], jobs: int = 1) -> Generator[Assessment, None, None]:
        """Results in input order, the same for any `jobs`. A plain string's id is its place, from 1.

        More than one job starts processes, so a script needs `if __name__ == "__main__":`.
        """
        if isinstance(essays, str):
            raise TypeError("assess_many takes many essays; for one, call assess.")
        records = (_as_essay(essay, place) for place, essay in enumerate(essays, 1))
        if jobs > 1:
            return in_workers(partial(_load, self._runtime, self.model), records, jobs)
        return (self._pipeline(essay) for essay in records)

    def best_jobs(self, essays: int) -> int:
        """How many jobs suit this many essays on this machine now."""
        return 1 if self.device == "cuda" else max(1, min(affordable_jobs(), essays // _ESSAYS_PER_WORKER))

    @cached_property
    def _pipeline(self) -> Callable[[Essay], Assessment]:
        return _load(self._runtime, self.model)


def _load(runtime: Runtime, model: str) -> Callable[[Essay], Assessment]:
    import_urllib3_without_its_probe()
    # A process that only hands out work is spared spaCy's import.
    from aes_offline.pipeline import Pipeline

    return Pipeline(runtime, model)


def _as_essay(essay: str | Essay, place: int) -> Essay:
    return Essay(str(place), essay) if isinstance(essay, str) else essay
