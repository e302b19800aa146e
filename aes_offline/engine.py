"""The product's Python interface."""

import hashlib
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from aes_offline import alerts as alert_lists
from aes_offline.errors import UsageError
from aes_offline.fitting.model import FittedModel, Method
from aes_offline.intake.paths import read_text
from aes_offline.records import Assessment, Essay
from aes_offline.runtime.pack import MANIFEST, Pack, checksum, shipped_pack
from aes_offline.runtime.session import Runtime, choose_runtime
from aes_offline.runtime.silence import import_urllib3_without_its_probe
from aes_offline.scoring.analysis import Analysis
from aes_offline.scoring.judge import Model, ShippedModel, judge
from aes_offline.workers import affordable_jobs, in_workers

if TYPE_CHECKING:
    from aes_offline.pipeline import Pipeline

# Raised by any change to the code that moves a fitted model's inputs, so that its scores never move unseen.
ANALYSIS_VERSION = 1
# A worker takes about as long to start as this many essays take to score.
_ESSAYS_PER_WORKER = 6
# Parsing and ERRANT stay on the CPU, so several workers feed one GPU. Each holds its own copy of the models.
_CUDA_FEEDERS = 3


class Engine:
    """Scores and marks essays with one pack on one device.

    `model` is a file that `fit` wrote, `prompt` the text of the question for essays that bring none,
    and `alerts` a file of phrases. Raises `PackError` if the pack is missing or damaged, and
    `DeviceError` if `cuda` did not take.
    """

    def __init__(
        self,
        models: str | Path | None = None,
        device: str = "auto",
        *,
        model: str | Path | FittedModel | None = None,
        prompt: str = "",
        alerts: str | Path | None = None,
    ) -> None:
        pack = Pack(Path(models).resolve() if models else shipped_pack())
        self.pack_name = pack.verify()
        self.pack_digest = _digest(str(ANALYSIS_VERSION), *pack.settings(MANIFEST)["files"].values())
        self.fitted = read_model(Path(model)) if isinstance(model, str | Path) else model
        if self.fitted and self.fitted.pack_digest != self.pack_digest:
            raise UsageError(
                f"The model {self.fitted.name} was fitted on the pack {self.fitted.pack}, and would score "
                f"differently on this one ({self.pack_name}). Name that pack with --models, or fit it again: "
                "aes-offline fit TABLE --like OLD_MODEL --output NEW_MODEL"
            )
        self.model = self.fitted.label if self.fitted else self.pack_name
        self._judge: Model = self.fitted or ShippedModel(pack)
        self.scale, self.prompt = self._judge.scale, prompt
        self._phrases = _phrases(Path(alerts) if alerts else None)
        self._runtime = choose_runtime(pack, device)
        self.device = self._runtime.device

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything but the essay that could change a result, this code included."""
        code = sorted(path for path in Path(__file__).parent.rglob("*") if path.suffix in (".py", ".toml"))
        code = [
            path for path in code if path.parent.name not in ("cli", "tui", "reports", "team", "workspace")
        ]
        return _digest(self.model, self.device, self.pack_digest, self._phrases, *map(checksum, code))

    def assess(self, essay: str | Essay) -> Assessment:
        return judge(self._stages([self._as_essay(essay, 1)])[0], self._judge)

    def assess_many(
        self, essays: Iterable[str | Essay], jobs: int = 1, *, apart: bool = False
    ) -> Generator[Assessment]:
        """Results in input order, the same for any `jobs`. A plain string's id is its place, from 1.

        More than one job starts processes, so a script needs `if __name__ == "__main__":`. With `apart`
        even one job does, at a low priority, which leaves this process free to answer a person.
        """
        if isinstance(essays, str):
            raise TypeError("assess_many takes many essays; for one, call assess.")
        return self._judged(self._stream(essays, jobs, self._load, apart=apart))

    def analyse_many(self, essays: Iterable[str | Essay], jobs: int, method: Method) -> Generator[Analysis]:
        """What a model is fitted on. No essay is too short for this."""
        return self._stream(essays, jobs, partial(self._load, fewest_words=1, neural=method == "hybrid"))

    def discourse(self, assessment: Assessment) -> str:
        """The essay as e-rater's APA sees it: partitioned into arguments, with each cue labelled."""
        return self._stages.discourse(assessment)

    def best_jobs(self, essays: int) -> int:
        """How many jobs suit this many essays on this machine now."""
        most = min(affordable_jobs(), _CUDA_FEEDERS) if self.device == "cuda" else affordable_jobs()
        return max(1, min(most, essays // max(_ESSAYS_PER_WORKER, self._runtime.batching.essays)))

    @cached_property
    def _load(self) -> Callable[..., Pipeline]:
        fewest = self._judge.expected.fewest_words
        return partial(_load, self._runtime, self.model, self._phrases, fewest_words=fewest)

    @cached_property
    def _stages(self) -> Pipeline:
        return self._load()

    def _stream(
        self, essays: Iterable[str | Essay], jobs: int, load: Callable[[], Pipeline], *, apart: bool = False
    ) -> Generator[Analysis]:
        records = (self._as_essay(essay, place) for place, essay in enumerate(essays, 1))
        groups = iter(lambda: list(islice(records, self._runtime.batching.essays)), [])
        if jobs > 1 or apart:
            with closing(in_workers(load, groups, max(1, jobs), gently=apart)) as results:
                yield from chain.from_iterable(results)
        else:
            yield from chain.from_iterable(map(self._stages if load is self._load else load(), groups))

    def _judged(self, analyses: Generator[Analysis]) -> Generator[Assessment]:
        with closing(analyses):
            yield from (judge(analysis, self._judge) for analysis in analyses)

    def _as_essay(self, essay: str | Essay, place: int) -> Essay:
        essay = Essay(str(place), essay) if isinstance(essay, str) else essay
        return essay if essay.prompt else replace(essay, prompt=self.prompt)


def read_model(path: Path) -> FittedModel:
    try:
        return FittedModel.loads(path.read_bytes(), str(path))
    except OSError as error:
        raise UsageError(f"Cannot read the model {path}: {error.strerror}.") from error


def _phrases(path: Path | None) -> str:
    path = path or (own if (own := alert_lists.school_list()).exists() else None)
    if not path:
        return alert_lists.SHIPPED.read_text(encoding="utf-8")
    alert_lists.compile_phrases(listing := read_text(path, "list of alert phrases", unwrap=False))
    return listing


def _load(runtime: Runtime, model: str, phrases: str, fewest_words: int, neural: bool = True) -> Pipeline:
    import_urllib3_without_its_probe()
    # A process that only hands out work is spared spaCy's import.
    from aes_offline.pipeline import Pipeline

    return Pipeline(runtime, model, phrases, fewest_words, neural)


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()
