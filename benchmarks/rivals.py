"""Other ways to do the networks' work, each as a function of an essay.

They leave out the parser and ERRANT.
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import ctranslate2
from safetensors.torch import load_model
from stock import Sample, Work, pipeline
from transformers import AutoModel, AutoTokenizer, T5Config, T5ForConditionalGeneration

from aes_offline.annotate.drafts import longest_output
from aes_offline.annotate.sentences import sentences
from aes_offline.layout import Layout
from export.run import Run
from export.train import corrector, scorer, tagger

OPTIMUM = Path(__file__).with_name("optimum_rival.py")


class Rivals:
    def __init__(self, run: Run, folder: Path) -> None:
        """Saves the run's float weights in `folder`, as stock models."""
        self.folder, self.bases = folder, [run.recipe.encoder.base, run.recipe.corrector.base]
        self.pieces = AutoTokenizer.from_pretrained(run.recipe.corrector.base)
        networks: dict[str, Any] = {
            "tagger": tagger.Tagger(run.recipe),
            "scorer": scorer.Scorer(run.recipe),
            "corrector": corrector.Corrector(run.recipe.corrector),
        }
        for name, network in networks.items():
            load_model(network, run.weights(name))
            stock = network.t5 if name == "corrector" else network.encoder.bert
            stock.save_pretrained(folder / name)
        self.pieces.save_pretrained(folder / "corrector")

    def sample(self, text: str) -> Sample:
        found = [sentence.text for sentence in sentences(Layout.of(text), str.isascii)]
        return Sample(text, found, longest_output(max(map(len, self.pieces(found).input_ids))))

    def paper(self) -> Work:
        """Random weights of T5-large's shape cost the same time as trained ones."""
        shape = {
            "d_model": 1024,
            "d_ff": 4096,
            "num_layers": 24,
            "num_heads": 16,
            "decoder_start_token_id": 0,
        }
        encoder = AutoModel.from_pretrained(self.bases[0])
        return pipeline(
            self.bases,
            [encoder, encoder],
            T5ForConditionalGeneration(T5Config(**shape)).eval(),
            to_the_end=True,
        )

    def pytorch(self) -> Work:
        encoders = [AutoModel.from_pretrained(self.folder / name) for name in ("tagger", "scorer")]
        return pipeline(
            self.bases, encoders, T5ForConditionalGeneration.from_pretrained(self.folder / "corrector")
        )

    def optimum(self, samples: list[Sample], cores: int) -> float:
        """Seconds an essay."""
        request = json.dumps([str(self.folder), self.bases, samples, cores])
        command = [sys.executable, "-m", "uv", "run", "--quiet", "--script", str(OPTIMUM)]
        return float(subprocess.check_output(command, input=request, text=True).split()[-1])

    def ctranslate2(self) -> Work:
        """The corrector alone, on one thread."""
        ctranslate2.converters.TransformersConverter(str(self.folder / "corrector")).convert(
            str(self.folder / "ct2"), quantization="int8"
        )
        translator = ctranslate2.Translator(str(self.folder / "ct2"), compute_type="int8", intra_threads=1)

        def work(sample: Sample) -> object:
            sources = [
                self.pieces.convert_ids_to_tokens(ids) for ids in self.pieces(sample.sentences).input_ids
            ]
            return translator.translate_batch(sources, beam_size=1, max_decoding_length=sample.most_pieces)

        return work
