"""Copies a run's finished pack to where it is used, with its manifest and model card."""

import json
import shutil
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from aes_offline import Engine
from aes_offline.doctor import known_results
from aes_offline.errors import UsageError
from aes_offline.runtime.pack import FORMAT, LABELS, MANIFEST, Pack, checksum
from export.convert.graphs import write_json
from export.run import Run

CARD = "MODEL_CARD.md"


def check_destination(folder: Path) -> None:
    """Publishing replaces the folder, so it must be a pack or empty."""
    if folder.exists() and any(folder.iterdir()):
        try:
            is_pack = {"format", "labels", "files", "recipe"} <= set(Pack(folder).settings(MANIFEST))
        except OSError, ValueError, TypeError:
            is_pack = False
        if not is_pack:
            raise UsageError(f"{folder} holds files and is not a pack. Name an empty folder.")


def publish(run: Run, folder: Path) -> None:
    check_destination(folder)
    source, gates = run.pack.folder, sorted((run.folder / "gates").glob("*.json"))
    names = sorted(path.relative_to(source).as_posix() for path in source.rglob("*") if path.is_file())
    manifest = {
        "format": FORMAT,
        "name": run.recipe.name,
        "version": run.recipe.version,
        "licence": "CC-BY-NC-SA-4.0",
        "labels": LABELS,
        "recipe": run.recipe.model_dump(),
        "conversion": {path.stem: json.loads(path.read_text(encoding="utf-8")) for path in gates},
        "figures": {},
        "files": {name: checksum(source / name) for name in names},
    }
    staged = run.folder / "staged"
    shutil.rmtree(staged, ignore_errors=True)
    shutil.copytree(source, staged)
    describe(staged, manifest)
    describe(staged, manifest | {"known": known_results(Engine(staged, "cpu"))})
    shutil.rmtree(folder, ignore_errors=True)
    shutil.move(staged, folder)


def record_figures(folder: Path, figures: dict[str, Any]) -> None:
    describe(folder, Pack(folder).settings(MANIFEST) | {"figures": figures})


def describe(folder: Path, manifest: dict[str, Any]) -> None:
    write_json(folder / MANIFEST, manifest)
    templates = Environment(
        loader=PackageLoader("export"),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    (folder / CARD).write_text(templates.get_template(CARD).render(manifest), encoding="utf-8", newline="\n")
