"""Stock models run over an essay in the usual way, and timed. It imports nothing of the product's."""

import multiprocessing
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from transformers import AutoTokenizer


class Sample(NamedTuple):
    """An essay, and how many pieces the product would let the corrector write for a sentence of it."""

    text: str
    sentences: list[str]
    most_pieces: int


type Work = Callable[[Sample], object]

WARM_UP = Sample("This warms it up.", ["This warms it up."], 12)


def pipeline(bases: list[str], encoders: list[Any], t5: Any, *, to_the_end: bool = False) -> Work:
    """`bases` name the encoders' tokenizer and T5's."""
    words, pieces = map(AutoTokenizer.from_pretrained, bases)

    @torch.inference_mode()
    def work(sample: Sample) -> object:
        for encoder in encoders:
            encoder(**words(sample.text, return_tensors="pt"))
        batch = pieces(sample.sentences, padding=True, return_tensors="pt")
        longest = batch.input_ids.shape[1]
        least, most = (longest, longest) if to_the_end else (0, sample.most_pieces)
        return t5.generate(**batch, min_new_tokens=least, max_new_tokens=most)

    return work


def each(work: Work, samples: list[Sample]) -> float:
    """Seconds an essay, already loaded."""
    work(WARM_UP)
    start = time.perf_counter()
    for sample in samples:
        work(sample)
    return (time.perf_counter() - start) / len(samples)


def side_by_side(work: Work, samples: list[Sample], cores: int) -> float:
    """Seconds an essay, already loaded, with a process on each core."""

    def alone() -> None:
        torch.set_num_threads(1)
        for sample in samples:
            work(sample)

    work(WARM_UP)
    processes = [multiprocessing.get_context("fork").Process(target=alone) for _ in range(cores)]
    start = time.perf_counter()
    for process in processes:
        process.start()
    for process in processes:
        process.join()
        if process.exitcode:
            raise SystemExit("A rival's process failed.")
    return (time.perf_counter() - start) / len(samples) / cores
