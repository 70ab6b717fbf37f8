"""The `spacy-triples` command."""

import os
import sys

import typer
lazy from thinc.api import ConfigValidationError

from ..errors import TriplesError
from .ask import ask
from .assemble import assemble
from .bootstrap import bootstrap
from .convert import convert
from .distill import distill
from .evaluate import evaluate
from .export import export
from .extract import extract
from .optimize import optimize
from .search import search
from .show import show
from .train import train

app = typer.Typer(
    help="Relation extraction for spaCy.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    extract,
    convert,
    train,
    evaluate,
    optimize,
    distill,
    assemble,
    bootstrap,
    ask,
    search,
    show,
    export,
):
    app.command()(command)


def main() -> None:
    """Run a command. A user's mistake ends in one message, not in a traceback."""
    try:
        app(prog_name="spacy-triples")
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would fail again flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (TriplesError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
    except Exception as error:
        # Only now: naming the class imports thinc, and every exit comes through here.
        if not isinstance(error, ConfigValidationError):
            raise
        # Its last line is the whole section of the config, with the objects made from it.
        lines = (line for line in str(error).splitlines() if line and not line.startswith("{"))
        print("Error:", *lines, file=sys.stderr)
        sys.exit(1)
