"""Other ways to do the networks' work, each as a function of an essay.

They leave out the parser and ERRANT.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import ctranslate2
import onnxruntime
import torch
from optimum.onnxruntime import ORTModelForFeatureExtraction, ORTModelForSeq2SeqLM, ORTQuantizer
from optimum.onnxruntime.configuration import AutoQuantizationConfig
from safetensors.torch import load_model
from transformers import AutoModel, AutoTokenizer, T5Config, T5ForConditionalGeneration

from aes_offline.annotate.drafts import longest_output
from aes_offline.annotate.sentences import sentences
from aes_offline.layout import Layout
from export.run import Run
from export.train import corrector, scorer, tagger

Work = Callable[[str], object]


def sentences_of(text: str) -> list[str]:
    return [sentence.text for sentence in sentences(Layout.of(text), str.isascii)]


class Rivals:
    def __init__(self, run: Run, folder: Path) -> None:
        """Saves the run's float weights in `folder`, as stock models."""
        self.run, self.folder = run, folder
        self.words, self.pieces = map(
            AutoTokenizer.from_pretrained, (run.recipe.encoder.base, run.recipe.corrector.base)
        )
        networks: dict[str, Any] = {
            "tagger": tagger.Tagger(run.recipe),
            "scorer": scorer.Scorer(run.recipe),
            "corrector": corrector.Corrector(run.recipe.corrector),
        }
        for name, network in networks.items():
            load_model(network, run.weights(name))
            stock = network.t5 if name == "corrector" else network.encoder.bert
            stock.config.update({"reference_compile": False})
            stock.save_pretrained(folder / name)
        self.pieces.save_pretrained(folder / "corrector")

    def paper(self) -> Work:
        """Random weights of T5-large's shape cost the same time as trained ones."""
        shape = {
            "d_model": 1024,
            "d_ff": 4096,
            "num_layers": 24,
            "num_heads": 16,
            "decoder_start_token_id": 0,
        }
        encoder = AutoModel.from_pretrained(self.run.recipe.encoder.base, reference_compile=False)
        return self._pipeline(
            [encoder, encoder], T5ForConditionalGeneration(T5Config(**shape)).eval(), to_the_end=True
        )

    def pytorch(self) -> Work:
        encoders = [AutoModel.from_pretrained(self.folder / name) for name in ("tagger", "scorer")]
        return self._pipeline(encoders, T5ForConditionalGeneration.from_pretrained(self.folder / "corrector"))

    def optimum(self, threads: int) -> Work:
        options, models = onnxruntime.SessionOptions(), []
        options.intra_op_num_threads = threads
        for name in ("tagger", "scorer", "corrector"):
            kind, quantized = (
                ORTModelForSeq2SeqLM if name == "corrector" else ORTModelForFeatureExtraction,
                self.folder / f"{name}-int8",
            )
            unmerged = {"use_merged": False} if name == "corrector" else {}
            if not quantized.exists():
                kind.from_pretrained(self.folder / name, export=True, **unmerged).save_pretrained(
                    self.folder / f"{name}-onnx"
                )
                for graph in (self.folder / f"{name}-onnx").glob("*.onnx"):
                    quantizer = ORTQuantizer.from_pretrained(graph.parent, file_name=graph.name)
                    quantizer.quantize(
                        AutoQuantizationConfig.avx512_vnni(is_static=False), quantized, file_suffix=""
                    )
            models.append(
                kind.from_pretrained(quantized, session_options=options, use_io_binding=False, **unmerged)
            )
        return self._pipeline(models[:2], models[2])

    def ctranslate2(self) -> Work:
        """The corrector alone, on one thread."""
        ctranslate2.converters.TransformersConverter(str(self.folder / "corrector")).convert(
            str(self.folder / "ct2"), quantization="int8"
        )
        translator = ctranslate2.Translator(str(self.folder / "ct2"), compute_type="int8", intra_threads=1)

        def work(text: str) -> object:
            sources = [
                self.pieces.convert_ids_to_tokens(ids) for ids in self.pieces(sentences_of(text)).input_ids
            ]
            return translator.translate_batch(
                sources, beam_size=1, max_decoding_length=longest_output(max(map(len, sources)))
            )

        return work

    def _pipeline(self, encoders: list[Any], t5: Any, *, to_the_end: bool = False) -> Work:
        @torch.inference_mode()
        def work(text: str) -> object:
            for encoder in encoders:
                encoder(**self.words(text, return_tensors="pt"))
            batch = self.pieces(sentences_of(text), padding=True, return_tensors="pt")
            longest = batch.input_ids.shape[1]
            least, most = (longest, longest) if to_the_end else (0, longest_output(longest))
            return t5.generate(**batch, min_new_tokens=least, max_new_tokens=most)

        return work
