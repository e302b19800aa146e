"""From a sample of scored essays to a fitted model, through the pipeline."""

from collections.abc import Callable, Iterable
from contextlib import closing

from aes_offline.engine import Engine
from aes_offline.fitting.fit import Fit, check_sample, fit
from aes_offline.fitting.model import Method
from aes_offline.fitting.sample import Sample
from aes_offline.scoring.analysis import Analysis

Progress = Callable[[Iterable[Analysis], int], Iterable[Analysis]]


def learn(
    engine: Engine,
    sample: Sample,
    name: str,
    method: Method = "hybrid",
    jobs: int | None = None,
    progress: Progress = lambda analyses, total: analyses,
) -> Fit:
    """Rows that cannot be used are taken out of `sample`, and named in its notes."""
    sample.merge_duplicates()
    check_sample(sample.scores, list(sample.scales))
    count = len(sample.essays)
    with closing(engine.analyse_many(sample.essays, jobs or engine.best_jobs(count), method)) as stream:
        analyses = list(progress(stream, count))
    records = {i: each.record for i, each in enumerate(analyses) if each.record.status != "scored"}
    sample.leave_out(
        {
            i: r.error or next(f.code for f in r.flags if f.kind != "alert").replace("_", " ")
            for i, r in records.items()
        }
    )
    about = {"name": name, "pack": engine.pack_name, "pack_digest": engine.pack_digest}
    usable = [each for each in analyses if each.record.status == "scored"]
    return fit(usable, sample.scores, sample.scales, method, about)
