"""`renome text tagger` and `stemmer`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

import renome
from renome.cli.options import GivenLang, ModelOut

app = Typer(help="Train a tagger or a stemmer for any language.", no_args_is_help=True)


@app.command()
def tagger(
    files: Annotated[list[Path], Argument(metavar="FILE", help="Treebanks in CoNLL-U.")],
    lang: GivenLang,
    out: ModelOut,
    tags: Annotated[
        Literal["universal", "multext"], Option(help="From the UPOS column, or MULTEXT-East's from XPOS.")
    ] = "universal",
) -> None:
    """Learn lemmas, parts of speech and negation."""
    renome.text.tagger(files, lang=lang, tags=tags, out=out)
    print(f"Tagger: {out}")


@app.command()
def stemmer(
    files: Annotated[list[Path], Argument(metavar="FILE", help="Treebanks, or tables of form and lemma.")],
    lang: GivenLang,
    out: ModelOut,
    algorithm: Annotated[
        Literal["optimal", "greedy"], Option(help="How the suffixes are chosen.")
    ] = "optimal",
) -> None:
    """Learn which suffixes to cut."""
    renome.text.stemmer(files, lang=lang, algorithm=algorithm, out=out)
    print(f"Stemmer: {out}")
