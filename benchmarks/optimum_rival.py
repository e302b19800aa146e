# /// script
# requires-python = "==3.13.*"
# dependencies = ["optimum-onnx[onnxruntime]==0.1.0", "torch==2.13.0"]
# ///
"""Prints stock Optimum's seconds an essay. `rivals.py` starts it with uv, in an environment of its own,
since Optimum's exporter fails on Python 3.14 and refuses transformers 5.
"""

import json
import logging
import sys
import warnings
from pathlib import Path
from typing import Any

import onnxruntime
from optimum.onnxruntime import ORTModelForFeatureExtraction, ORTModelForSeq2SeqLM, ORTQuantizer
from optimum.onnxruntime.configuration import AutoQuantizationConfig
from stock import Sample, Work, each, pipeline, side_by_side


def quantized(source: Path, kind: Any, threads: int, **settings: bool) -> Any:
    exported, folder = (source.with_suffix(suffix) for suffix in (".exported", ".int8"))
    if not folder.exists():
        kind.from_pretrained(source, export=True, **settings).save_pretrained(exported)
        for graph in exported.glob("*.onnx"):
            quantizer = ORTQuantizer.from_pretrained(exported, file_name=graph.name)
            quantizer.quantize(AutoQuantizationConfig.avx512_vnni(is_static=False), folder, file_suffix="")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    return kind.from_pretrained(folder, session_options=options, use_io_binding=False, **settings)


def main(folder: Path, bases: list[str], samples: list[Sample], cores: int) -> float:
    """With a thread for each core, or a process for each, whichever is faster."""

    def load(threads: int) -> Work:
        encoders = [
            quantized(folder / name, ORTModelForFeatureExtraction, threads) for name in ("tagger", "scorer")
        ]
        t5 = quantized(folder / "corrector", ORTModelForSeq2SeqLM, threads, use_merged=False)
        return pipeline(bases, encoders, t5)

    return min(each(load(cores), samples), side_by_side(load(1), samples, cores))


if __name__ == "__main__":
    # Optimum's export has much to say.
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    folder, bases, samples, cores = json.load(sys.stdin)
    print(main(Path(folder), bases, [Sample(*sample) for sample in samples], cores))
