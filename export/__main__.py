"""`python -m export`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from aes_offline.errors import AesError
from aes_offline.workers import affordable_jobs
from export.recipe import load_recipe
from export.run import Run
from export.stages import make

app = typer.Typer(
    help="Trains the models and converts them to a pack. Run a stopped command again to resume it.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

Data = Annotated[Path, typer.Argument(help="A folder that holds persuade/ and corrections/.")]
Work = Annotated[
    Path, typer.Option(metavar="DIR", help="Where the run keeps its data, checkpoints and models.")
]
RecipeName = Annotated[str, typer.Option("--recipe", metavar="NAME", help="laptop, paper, or a .toml file.")]
Jobs = Annotated[int | None, typer.Option(min=1, metavar="N", help="Processes that annotate and evaluate.")]
Essays = Annotated[int, typer.Option(min=1, metavar="N", help="Train essays for each run.")]
Frozen = Annotated[
    int, typer.Option(min=0, metavar="N", help="Lower layers to leave as they are, which is faster.")
]
PackFolder = Annotated[Path, typer.Option("--pack", metavar="DIR", help="The pack's folder.")]

WORK, PACK = Path("work"), Path("models")


def _run(work: Path, recipe: str, jobs: int | None = None) -> Run:
    return Run(work, load_recipe(recipe), jobs or affordable_jobs())


@app.command()
def prepare(data: Data, work: Work = WORK, recipe: RecipeName = "laptop") -> None:
    """Read the corpora, and set aside the essays and pairs that the networks never learn from."""
    for name, size in _run(work, recipe).prepare(data).items():
        print(f"{name}: {size:,}")


@app.command()
def train(
    model: Literal["tagger", "corrector", "parser", "scorer"],
    work: Work = WORK,
    recipe: RecipeName = "laptop",
    jobs: Jobs = None,
) -> None:
    """Train one model, even if it was trained before, and whatever it still needs."""
    make(_run(work, recipe, jobs), f"train-{model}", again=True)


@app.command()
def convert(
    work: Work = WORK, recipe: RecipeName = "laptop", pack: PackFolder = PACK, jobs: Jobs = None
) -> None:
    """Train what is missing, quantize each model, check it against its float self, and write the pack."""
    from export.publish import check_destination, publish

    run = _run(work, recipe, jobs)
    check_destination(pack)
    make(run, "convert-scorer")
    publish(run, pack)


@app.command()
def evaluate(
    work: Work = WORK,
    recipe: RecipeName = "laptop",
    pack: PackFolder = PACK,
    jobs: Jobs = None,
    record: Annotated[
        bool, typer.Option("--record", help="Write the figures into the manifest and card.")
    ] = False,
) -> None:
    """Print a pack's QWK, span F1 and ERRANT F0.5. Needs prepared data, and no training."""
    from export import evaluate as evaluation
    from export.publish import record_figures

    figures = evaluation.evaluate(_run(work, recipe, jobs), pack)
    print(evaluation.summary(figures))
    if record:
        record_figures(pack, figures)


@app.command()
def compare(
    essays: Essays = 3000,
    seeds: Annotated[int, typer.Option(min=1, metavar="N", help="Runs of each kind.")] = 2,
    tested: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Test essays to score, if not all.")
    ] = None,
    frozen: Frozen = 0,
    work: Work = WORK,
    recipe: RecipeName = "laptop",
    jobs: Jobs = None,
) -> None:
    """Train scorers on text alone, with elements, mistakes and both; print the paper's Table 6."""
    from export.experiments import compare_annotations

    print(compare_annotations(_run(work, recipe, jobs), essays, seeds, frozen, tested))


@app.command()
def unseen(
    essays: Essays = 5000,
    frozen: Frozen = 0,
    work: Work = WORK,
    recipe: RecipeName = "laptop",
    jobs: Jobs = None,
) -> None:
    """Train on two thirds of the prompts and score the others, three times; print the pooled QWK."""
    from export.experiments import unseen_prompts

    print(unseen_prompts(_run(work, recipe, jobs), essays, frozen))


@app.command("run")
def run_all(
    data: Data, work: Work = WORK, recipe: RecipeName = "laptop", pack: PackFolder = PACK, jobs: Jobs = None
) -> None:
    """Everything, from data to an evaluated pack."""
    prepare(data, work, recipe)
    convert(work, recipe, pack, jobs)
    evaluate(work, recipe, pack, jobs, record=True)


if __name__ == "__main__":
    try:
        app(prog_name="python -m export")
    except AesError as error:
        sys.exit(f"Error: {error}")
