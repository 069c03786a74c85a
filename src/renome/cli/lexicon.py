"""`renome sentiment lexicon export`, `import` and `grow`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import renome
from renome.cli.options import Columns, Encoding, GivenLang, ModelOut, OutFile, Sheet, View, deliver, reading

app = Typer(help="Export, import and grow polarity lexicons.", no_args_is_help=True)


@app.command()
def export(
    model: Annotated[Path, Argument(metavar="DIR", help="A lexicon model.")],
    out: OutFile = None,
    view: View = None,
) -> None:
    """Write a lexicon as a table."""
    deliver(renome.sentiment.lexicon.export(model, view=view, out=out), out, "Lexicon")


@app.command("import")
def import_(
    file: Annotated[
        Path, Argument(metavar="FILE", help="A table of lemma and polarity, an export, or SubLex.")
    ],
    lang: GivenLang,
    out: ModelOut,
    column: Columns = None,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
) -> None:
    """Make a model of a word list."""
    renome.sentiment.lexicon.import_(file, lang=lang, out=out, **reading(column, encoding, sheet))
    print(f"Model: {out}")


@app.command()
def grow(
    seeds: Annotated[Path, Argument(metavar="SEEDS", help="A table of lemma and polarity.")],
    texts: Annotated[list[Path], Argument(metavar="FILE", help="Texts, which need no labels.")],
    lang: GivenLang,
    out: ModelOut,
    size: Annotated[int, Option(min=1, metavar="N", help="How many words to add.")] = 500,
    column: Columns = None,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
) -> None:
    """Add the words that stand near the seeds, by latent semantic analysis."""
    renome.sentiment.lexicon.grow(
        seeds, texts, lang=lang, size=size, out=out, **reading(column, encoding, sheet)
    )
    print(f"Model: {out}")
