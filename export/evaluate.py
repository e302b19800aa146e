"""A pack's published figures, from the records that the product's own command prints."""

import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np

from aes_offline.errors import AesError
from aes_offline.intake.text import clean
from aes_offline.layout import Layout
from aes_offline.metrics import agreement
from aes_offline.metrics.spans import lenient_f1, strict_f1, word_spans
from aes_offline.records import SCORES, Assessment
from export.corpora import Labelled, group_by_essay
from export.corrections import Judge, corrected_sentences
from export.run import Run, write_jsonl


def evaluate(run: Run, pack: Path) -> dict[str, Any]:
    return {
        "scoring": scoring(run, pack),
        "elements": elements(run, pack),
        "corrections": corrections(run, pack),
    }


def summary(figures: dict[str, Any]) -> str:
    scores, spans, edits = figures["scoring"], figures["elements"], figures["corrections"]
    lines = [
        f"QWK on test: {scores['qwk']:.4f} (exact {scores['exact']:.1%}, SMD {scores['smd']:+.3f})",
        f"Strict span F1 on dev: {spans['strict']:.4f} (lenient {spans['lenient']:.4f})",
        *(
            "ERRANT F0.5 on dev, as {}: {f05:.2f} (precision {precision:.1f}, recall {recall:.1f})".format(
                form, **edits[form]
            )
            for form in ("sentences", "essays")
        ),
    ]
    return "\n".join(lines)


def assess(run: Run, pack: Path, name: str, texts: Sequence[str]) -> list[Assessment]:
    """Results stay in a workspace in the run's folder, so an interrupted evaluation resumes."""
    table = run.folder / "evaluation" / f"{name}.jsonl"
    write_jsonl(table, ({"text": text} for text in texts))
    options = {"format": "jsonl", "models": pack, "out": table.parent, "jobs": run.jobs, "device": "cpu"}
    command = [
        sys.executable,
        "-m",
        "aes_offline",
        "score",
        str(table),
        *(f"--{k}={v}" for k, v in options.items()),
    ]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        raise AesError(f"aes-offline could not score all of {table}.")
    return [Assessment.from_dict(json.loads(line)) for line in done.stdout.splitlines()]


def scoring(run: Run, pack: Path) -> dict[str, Any]:
    essays = [essay for essay in run.essays("test") if essay.score]
    if not essays:
        raise AesError("The data has no scored test essays to report on.")
    results = assess(run, pack, "test", [essay.text for essay in essays])
    scored = [(essay, result) for essay, result in zip(essays, results, strict=True) if result.score]
    human, machine, estimates, confidence = np.array(
        [(e.score, r.score, r.estimate, r.confidence) for e, r in scored], dtype=float
    ).T
    flagged = np.array([any(flag.kind == "uncertain" for flag in result.flags) for _, result in scored])
    by_prompt = defaultdict(list)
    for index, (essay, _) in enumerate(scored):
        by_prompt[essay.prompt].append(index)
    lengths = _log_lengths([essay for essay, _ in scored])
    return {
        "essays": len(essays),
        "withheld": len(essays) - len(scored),
        "qwk": agreement.qwk(human, machine),
        "exact": agreement.within(human, machine),
        "smd": agreement.smd(human, machine),
        "calibration_error": agreement.calibration_error(confidence, human == machine),
        "uncertain": {
            "share": flagged.mean(),
            "exact": (human == machine)[flagged].sum() / max(1, flagged.sum()),
        },
        "by_prompt": {
            p: {"essays": len(i), "qwk": agreement.qwk(human[i], machine[i])}
            for p, i in sorted(by_prompt.items())
        },
        "length": {
            "qwk": agreement.qwk(human, _scores_by_length(run, lengths)),
            "explains_human": agreement.correlation(lengths, human) ** 2,
            "explains_machine": agreement.correlation(lengths, estimates) ** 2,
        },
    }


def elements(run: Run, pack: Path) -> dict[str, Any]:
    essays = [essay for essay in run.essays("dev") if essay.elements]
    spans = [
        (
            word_spans(Layout.of(essay.text), essay.elements or ()),
            word_spans(Layout.of(result.text), result.elements),
        )
        for essay, result in zip(
            essays, assess(run, pack, "dev", [essay.text for essay in essays]), strict=True
        )
    ]
    strict = strict_f1(spans)
    return {
        "essays": len(essays),
        "strict": mean(strict.values()),
        "lenient": mean(lenient_f1(spans).values()),
        "by_class": strict,
    }


def corrections(run: Run, pack: Path) -> dict[str, Any]:
    groups = list(group_by_essay(run.pairs("dev")).values())
    pairs, sources = (
        [pair for group in groups for pair in group],
        [[pair.source for pair in group] for group in groups],
    )
    alone = [
        result.corrected_text for result in assess(run, pack, "sentences", [pair.source for pair in pairs])
    ]
    joined = [
        sentence
        for each, result in zip(
            sources, assess(run, pack, "joined", [" ".join(each) for each in sources]), strict=True
        )
        for sentence in corrected_sentences([clean(source) for source in each], result.mistakes)
    ]
    judge = Judge(run.recipe.parser.teacher)
    return {
        "pairs": len(pairs),
        "sentences": asdict(judge(pairs, alone)),
        "essays": asdict(judge(pairs, joined)),
    }


def _log_lengths(essays: Sequence[Labelled]) -> np.ndarray:
    return np.log([len(essay.text.split()) for essay in essays])


def _scores_by_length(run: Run, lengths: np.ndarray) -> np.ndarray:
    """Word count alone, cut so that train essays get each score as often as raters gave it."""
    train = [essay for essay in run.essays("train") if essay.score]
    shares = [mean((essay.score or 0) <= score for essay in train) for score in SCORES[:-1]]
    return np.take(SCORES, np.searchsorted(np.quantile(_log_lengths(train), shares), lengths))
