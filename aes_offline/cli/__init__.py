"""The `aes-offline` command. Each subcommand imports what it needs only when it runs."""

import io
import sys

import typer

from aes_offline.cli import evaluate, review, score
from aes_offline.cli.shared import say
from aes_offline.errors import AesError

app = typer.Typer(
    help="Scores essays, marks their arguments and finds their mistakes, with no network.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    # A rich traceback could show an essay among the local variables.
    pretty_exceptions_enable=False,
)
app.command()(score.score)
app.command()(review.review)
app.command()(evaluate.evaluate)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app(prog_name="aes-offline")
    except AesError as error:
        say(f"Error: {error}")
        sys.exit(2)
