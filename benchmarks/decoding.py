"""What each of the corrector's economies saves and costs. Needs the `export` extra and en_core_web_sm.

python benchmarks/decoding.py DATA

Time is one thread's, on PERSUADE test essays. F0.5 is on the dev corrections, as essays.
"""

import random
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from unittest.mock import patch

import numpy as np
import onnx
from corpus import rows
from onnx import numpy_helper

from aes_offline.annotate import drafts
from aes_offline.annotate.conventions import Conventions
from aes_offline.annotate.sentences import sentences
from aes_offline.layout import Layout
from aes_offline.runtime.pack import Pack, shipped_pack
from aes_offline.runtime.session import Runtime
from export.corpora import Pair, group_by_essay, read_pairs
from export.corrections import EditScores, Judge, corrected_sentences

ESSAYS = 30
Way = tuple[Conventions, Callable[[], AbstractContextManager[object]]]


def with_outputs(count: int, folder: Path) -> Conventions:
    """The shipped corrector, cut to its `count` commonest outputs."""
    for part in ("corrector", "parser"):
        shutil.copytree(shipped_pack() / part, folder / part)
    shutil.copytree(shipped_pack() / "shared", folder / "shared", ignore=shutil.ignore_patterns("embed*"))
    outputs, graph = folder / "corrector" / "outputs.npy", folder / "corrector" / "decoder.cpu.onnx"
    pieces, model = np.load(outputs), onnx.load(graph)
    for tensor in model.graph.initializer:
        if tensor.dims[-1:] == [len(pieces)]:
            tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor)[..., :count], tensor.name))
    onnx.save(model, graph)
    np.save(outputs, pieces[:count])
    return Conventions(Runtime(Pack(folder)))


def accuracy(stage: Conventions, pairs: list[Pair], judge: Judge) -> EditScores:
    groups, corrected = list(group_by_essay(pairs).values()), []
    for group in groups:
        sources = [pair.source for pair in group]
        [(mistakes, _)] = stage([stage.parse(Layout.of(" ".join(sources)))])
        corrected += corrected_sentences(sources, mistakes)
    return judge([pair for group in groups for pair in group], corrected)


def main(data: Path, scratch: Path) -> None:
    shipped = Conventions(Runtime(Pack(shipped_pack())))
    own = shipped._corrector
    ways: dict[str, Way] = {
        "as shipped": (shipped, nullcontext),
        "a sentence at a time": (shipped, lambda: patch.object(own, "batch", 1)),
        "no drafts": (shipped, lambda: patch.object(drafts, "MOST_DRAFTED", 1)),
        "nothing copied unasked": (shipped, lambda: patch.object(own, "least_doubt", 0)),
        **{f"{n:,} outputs": (with_outputs(n, scratch / str(n)), nullcontext) for n in (8000, 4000)},
    }
    seconds = dict.fromkeys(ways, 0.0)
    rng = random.Random(0)
    # The ways take turns in a shuffled order, so that a busy moment or a cold cache slows them all.
    for row in rng.sample(rows(data, "persuade", "test"), ESSAYS):
        texts = [sentence.text for sentence in sentences(Layout.of(row["text"]), own.knows)]
        for name, (stage, change) in rng.sample(list(ways.items()), len(ways)):
            with change():
                start = time.thread_time()
                stage._corrector(texts)
                seconds[name] += time.thread_time() - start
    for name, spent in seconds.items():
        print(f"{name}: {1000 * spent / ESSAYS:.0f} ms an essay", flush=True)
    judge, pairs = Judge("en_core_web_sm"), read_pairs(data / "corrections", 0)["dev"]
    for name, (stage, change) in ways.items():
        with change():
            f05 = accuracy(stage, pairs, judge).f05
        print(f"{name}: F0.5 {f05:.1f}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
