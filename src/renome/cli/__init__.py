"""The command line. Each command parses its options, calls its Python twin, and prints."""

import errno
import gc
import sys
from pathlib import Path
from typing import Annotated, NoReturn

import typer

import renome
from renome.cli import agreement, annotate, collecting, portrayal, sentiment, similarity, text, tracking
from renome.errors import RenomeError
from renome.machine import LAZY_COLLECTION

app = typer.Typer(
    no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)
app.add_typer(tracking.app)
app.add_typer(collecting.app)
app.add_typer(agreement.app)
app.add_typer(annotate.server)
app.add_typer(annotate.app, name="annotate")
app.add_typer(portrayal.app, name="portrayal")
app.add_typer(sentiment.app, name="sentiment")
app.add_typer(similarity.app, name="similarity")
app.add_typer(text.app, name="text")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"renome {version('renome')}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_print_version)
    ] = False,
) -> None:
    """How the news portrays named people over time, in Czech, Serbian and English."""


@app.command()
def download(
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Copy them here, for another computer.")
    ] = None,
) -> None:
    """Fetch the encoders for offline use."""
    for variable, folder in renome.download(out=out).items():
        print(f"{variable}={folder}" if out else f"Ready: {folder}")


def main() -> None:
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]  # tables are UTF-8 on Windows too
    gc.set_threshold(LAZY_COLLECTION)
    try:
        app(prog_name="renome")
    except RenomeError as error:
        _fail(str(error))
    except OSError as error:
        full = not error.filename or error.errno == errno.ENOSPC
        mend = "free some disk space and run it again" if full else "check the path and its permissions"
        _fail(f"{error.strerror or error} ({error.filename or 'while writing'}); {mend}.")
    finally:
        gc.freeze()  # or the interpreter would walk through every object as it ends


def _fail(message: str) -> NoReturn:
    sys.exit(f"Error: {' '.join(message.split())}")
