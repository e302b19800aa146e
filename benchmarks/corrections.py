"""The corrector beyond its own dev set. Needs the `export` extra and spaCy's en_core_web_sm.

python benchmarks/corrections.py DATA [PROSE]...

DATA holds jfleg/ and corrections/. PROSE is edited writing, on which every mark is taken to be false.
"""

import sys
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import numpy as np
import spacy

from aes_offline import Engine
from aes_offline.annotate import drafts
from aes_offline.annotate.corrector import Corrector
from aes_offline.annotate.edits import category
from aes_offline.intake.paths import read_paths
from aes_offline.runtime.pack import Pack, shipped_pack
from aes_offline.runtime.session import Runtime
from export.corpora import detokenize, read_pairs
from export.corrections import Judge

Sentence = list[str]


def gleu(sources: list[Sentence], outputs: list[Sentence], references: list[list[Sentence]]) -> float:
    """Napoles et al. (2016): the mean over 500 draws of one reference for each sentence."""

    def counts(source: Sentence, output: Sentence, reference: Sentence) -> list[int]:
        row = [len(output), len(reference)]
        for n in range(1, 5):
            s, o, r = (
                Counter(zip(*(words[i:] for i in range(n)), strict=False))
                for words in (source, output, reference)
            )
            unfixed = Counter({gram: count for gram, count in s.items() if gram not in r})
            row += [max(0, (o & r).total() - (o & unfixed).total()), o.total()]
        return row

    table = np.array(
        [[counts(s, o, r) for r in each] for s, o, each in zip(sources, outputs, references, strict=True)]
    )
    draws = np.random.default_rng(0).integers(table.shape[1], size=(500, len(table)))
    sums = table[np.arange(len(table)), draws].sum(axis=1)
    brevity = np.minimum(0, 1 - sums[:, 1] / sums[:, 0])
    return float(100 * np.exp(brevity + np.log(sums[:, 2::2] / sums[:, 3::2]).mean(axis=1)).mean())


def jfleg(engine: Engine, folder: Path) -> None:
    sources, *references = (
        [line.split() for line in (folder / f"test.{name}").read_text(encoding="utf-8").splitlines()]
        for name in ("src", "ref0", "ref1", "ref2", "ref3")
    )
    by_sentence = [list(each) for each in zip(*references, strict=True)]
    # JFLEG keeps hyphenated words whole.
    tokenizer = spacy.blank("en").tokenizer
    tokenizer.infix_finditer = None
    corrected = (result.corrected_text for result in engine.assess_many(map(detokenize, sources)))
    outputs = [[token.text for token in tokenizer(text)] for text in corrected]
    ours, unchanged = (gleu(sources, side, by_sentence) for side in (outputs, sources))
    print(f"GLEU on JFLEG test: {ours:.2f} (unchanged: {unchanged:.2f})")


def parser_agreement(folder: Path) -> None:
    pairs = [(pair.source, pair.target) for pair in read_pairs(folder, 0)["dev"]]
    stock, ours = (Judge(model).edits(pairs) for model in ("en_core_web_sm", str(shipped_pack() / "parser")))
    same = [
        edit in other and category(other[edit]) == category(kind)
        for one, other in zip(stock, ours, strict=True)
        for edit, kind in one.items()
    ]
    print(f"Edits with en_core_web_sm's span and category: {np.mean(same):.1%} of {len(same):,}")


def drafts_against_greedy(folder: Path) -> None:
    """With no piece copied unasked, drafts of one piece are plain greedy search."""
    corrector, sources = (
        Corrector(Runtime(Pack(shipped_pack()))),
        [p.source for p in read_pairs(folder, 0)["dev"]],
    )
    corrector.least_doubt, texts = 0, []
    for most in (drafts.MOST_DRAFTED, 1):
        with patch.object(drafts, "MOST_DRAFTED", most):
            texts.append([rewrite and rewrite.text for rewrite in corrector(sources).rewrites])
    print(f"Sentences that drafts and greedy search correct alike: {np.mean(np.equal(*np.array(texts))):.2%}")


def false_marks(engine: Engine, paths: list[Path]) -> None:
    results = list(engine.assess_many(read_paths(paths).essays))
    words, marks = sum(len(r.text.split()) for r in results), sum(len(r.mistakes) for r in results)
    print(f"Marks on {words:,} words of edited prose: {1000 * marks / words:.1f} in 1,000")


if __name__ == "__main__":
    data, *prose = map(Path, sys.argv[1:])
    shipped = Engine(device="cpu")
    jfleg(shipped, data / "jfleg")
    parser_agreement(data / "corrections")
    drafts_against_greedy(data / "corrections")
    if prose:
        false_marks(shipped, prose)
