"""`renome agreement`."""

import json
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

import renome
from renome.cli.options import AsJson, Columns, Encoding, Sheet, View, reading
from renome.errors import RenomeError

app = Typer()


@app.command()
def agreement(
    file: Annotated[
        Path, Argument(metavar="FILE", help="Item, annotator and label, or a column per annotator.")
    ],
    view: View = None,
    level: Annotated[
        Literal["nominal", "ordinal", "interval"], Option(help="What a difference between labels means.")
    ] = "nominal",
    annotator: Annotated[
        list[str] | None, Option(metavar="NAME", help="Count only these, once for each.")
    ] = None,
    group: Annotated[list[str] | None, Option(metavar="NAME=A,B", help="A group and its annotators.")] = None,
    speed: Annotated[list[str] | None, Option(metavar="GROUP=N", help="Its items an hour, for ACE.")] = None,
    control: Annotated[str | None, Option(metavar="GROUP", help="The group that had no guidelines.")] = None,
    as_json: AsJson = False,
    column: Columns = None,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
) -> None:
    """Measure how far annotators agree."""
    from renome.annotation.agreeing.summary import summary

    try:
        groups = {
            name: [m.strip() for m in members.split(",")]
            for name, members in (g.split("=", 1) for g in group or ())
        }
        speeds = {name: float(rate) for name, rate in (s.split("=", 1) for s in speed or ())}
    except ValueError:
        raise RenomeError(
            "A group or a speed is miswritten; write --group a=Eva,Jan and --speed a=80."
        ) from None
    options = reading(column, encoding, sheet)
    options.update(annotators=annotator or (), groups=groups, speeds=speeds, control=control)
    result = renome.agreement(file, view=view, level=level, **options)
    print(json.dumps(result, ensure_ascii=False, indent=1) if as_json else summary(result))
