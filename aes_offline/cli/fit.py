"""`aes-offline fit`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from aes_offline.cli import shared
from aes_offline.errors import UsageError


def fit(
    table: Annotated[
        Path, typer.Argument(metavar="TABLE", help="Essays with your scores, or a rated workspace.")
    ],
    output: Annotated[Path, typer.Option(metavar="FILE", help="Where the model goes.")],
    essays: shared.EssayFolder = None,
    score_column: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="A column to learn. The first is the score; more are traits."),
    ] = None,
    method: Annotated[Literal["hybrid", "erater"] | None, typer.Option(help="[default: hybrid]")] = None,
    scale: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SCALE", help="Such as 0-3, 1-5:0.5 or F,D,C,B,A. Once, or once for each column."
        ),
    ] = None,
    like: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Take the method, columns and scales from an earlier model."),
    ] = None,
    text_column: shared.TextColumn = None,
    id_column: shared.IdColumn = None,
    prompt: shared.Prompt = None,
    prompt_column: shared.PromptColumn = None,
    jobs: shared.Jobs = None,
    device: shared.Device = "auto",
    models: shared.Models = None,
) -> None:
    """Learn your own prompt, rubric and scale from essays that you have scored."""
    from aes_offline.engine import read_model
    from aes_offline.fitting.sample import read_sample
    from aes_offline.intake.paths import is_own_model
    from aes_offline.learn import learn
    from aes_offline.reports import fitting as report
    from aes_offline.reports.files import replace_file
    from aes_offline.reports.safe import for_file_name, for_terminal
    from aes_offline.reports.sections import print_sections
    from aes_offline.workspace.human_scores import to_learn_from
    from aes_offline.workspace.job import Job
    from aes_offline.workspace.places import as_store
    from aes_offline.workspace.roster import Roster
    from aes_offline.workspace.store import open_store

    if not output.absolute().parent.is_dir():
        raise UsageError(f"There is no folder {output.parent} to write the model in.")
    if output.exists() and not (output.is_file() and is_own_model(output.read_bytes())):
        raise UsageError(f"{output} exists and is not a model. Name another file with --output.")
    earlier = read_model(like) if like else None
    traits = earlier.traits if earlier and not score_column else []
    job = Job.of(
        text_column=text_column,
        id_column=id_column,
        prompt_column=prompt_column,
        prompt=prompt,
        models=models,
    )
    if path := as_store(table):
        with open_store(path) as store:
            sample = to_learn_from(Roster(store))
    else:
        names, scales = score_column or [t.name for t in traits], scale or [t.scale for t in traits]
        sample = read_sample(table, job.columns(), names, scales, essays)
    for name, found in sample.scales.items():
        print(for_terminal(f"The scale of {name!r} is {found.description}."), flush=True)
    chosen = method or (earlier.method if earlier else "hybrid")
    try:
        result = learn(
            job.engine(device), sample, for_file_name(output.stem), chosen, jobs, shared.with_progress
        )
    finally:
        shared.say_some(sample.notes)
    replace_file(output, result.model.dumps())
    print_sections(report.sections(result), sys.stdout)
    print(for_terminal("\n".join(report.verdict(result))))
    shared.say(f"Wrote {output}. Score with it by adding --model {output}")
