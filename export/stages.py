"""The steps from data to pack, each done once and again only when something that it needs is newer."""

from importlib import import_module
from pathlib import Path

from export.run import Run

# Each step is `function` in `export.<module>`, imported late because torch is slow to load.
STAGES: dict[str, tuple[str, str, tuple[str, ...]]] = {
    "train-tagger": ("train.tagger", "train", ()),
    "train-corrector": ("train.corrector", "train", ()),
    "train-parser": ("train.parser", "train", ()),
    "convert-tagger": ("convert.tagger", "convert", ("train-tagger",)),
    "convert-corrector": ("convert.corrector", "convert", ("train-corrector", "train-parser")),
    "train-scorer": ("train.scorer", "train", ("convert-tagger", "convert-corrector")),
    "convert-scorer": ("convert.scorer", "convert", ("train-scorer",)),
}


def make(run: Run, stage: str, *, again: bool = False) -> None:
    """Brings `stage` and all that it needs up to date."""
    module, function, needs = STAGES[stage]
    for need in needs:
        make(run, need)
    done = _marker(run, stage)
    newest = max((_marker(run, need).stat().st_mtime_ns for need in needs), default=0)
    if again or not done.exists() or done.stat().st_mtime_ns < newest:
        print(f"== {stage}")
        done.unlink(missing_ok=True)
        getattr(import_module(f"export.{module}"), function)(run)
        done.parent.mkdir(exist_ok=True)
        done.touch()


def _marker(run: Run, stage: str) -> Path:
    return run.folder / "done" / stage
