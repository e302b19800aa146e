"""The `aes-offline` command. Each subcommand imports what it needs only when it runs."""

import io
import sys

import typer

from aes_offline.cli import assign, delete, doctor, evaluate, fit, merge, report, review, score
from aes_offline.cli.shared import say
from aes_offline.errors import AesError

_INTERRUPTED = 130

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    # A rich traceback could show an essay among the local variables.
    pretty_exceptions_enable=False,
)
for command in (
    score.score,
    review.review,
    report.report,
    fit.fit,
    evaluate.evaluate,
    assign.assign,
    merge.merge,
    delete.delete,
    doctor.doctor,
):
    app.command()(command)


@app.callback(invoke_without_command=True)
def start(context: typer.Context) -> None:
    """Scores essays, marks their arguments and finds their mistakes, with no network.

    With no command, it opens the terminal UI.
    """
    if not context.invoked_subcommand:
        review.review()


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app(prog_name="aes-offline")
    except SystemExit as stop:
        if stop.code == _INTERRUPTED:
            say("Stopped. What was finished is kept; run the same command to go on.")
        raise
    except MemoryError:
        say(
            "Error: the memory is full. Split the table or folder, or use --jobs 1. "
            "What was finished is kept."
        )
        sys.exit(2)
    except (AesError, OSError) as error:
        say(f"Error: {error}")
        sys.exit(2)
