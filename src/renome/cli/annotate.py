"""`renome annotate` and `renome serve`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

import renome
from renome.cli.options import Columns, Encoding, Lang, Seed, Sheet, TrainedModel, reading

app = Typer(
    help="Make annotation projects, invite annotators, and move labels in and out.", no_args_is_help=True
)
server = Typer()

Workspace = Annotated[Path, Argument(metavar="WORKSPACE", help="One file that holds the projects.")]
Project = Annotated[str, Argument(metavar="PROJECT", help="The project's name.")]
Name = Annotated[str, Argument(metavar="NAME", help="The annotator's name.")]
Files = Annotated[
    list[Path], Argument(metavar="FILE", help="Tables, or files of STSAnno, doccano or Label Studio.")
]
Overlap = Annotated[int, Option(metavar="N", help="Annotators of each item, in each group.")]
Hidden = Annotated[bool, Option(help="Show X in place of names.")]


@server.command()
def serve(
    workspace: Workspace,
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes any that is free.")] = 8765,
    host: Annotated[str, Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="A name by which others reach it.")
    ] = None,
) -> None:
    """Start the web app, for monitoring and annotation."""
    renome.serve(workspace, host=host, port=port, allow_hosts=allow_host or ())


@app.command()
def new(
    workspace: Workspace,
    project: Project,
    files: Files,
    task: Annotated[
        Literal["sentiment", "similarity", "portrayal", "article", "spans", "labels"],
        Option(help="What to annotate."),
    ] = "sentiment",
    labels: Annotated[str, Option(metavar="A,B", help="For the task labels.")] = "",
    lang: Lang = None,
    overlap: Overlap = 1,
    calibration: Annotated[int, Option(metavar="N", help="Items that everyone labels first.")] = 0,
    repeats: Annotated[float, Option(metavar="SHARE", help="Of items that come again, such as 0.05.")] = 0,
    hide_names: Hidden = False,
    column: Columns = None,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
) -> None:
    """Make a project, and the workspace if there is none."""
    options = reading(column, encoding, sheet)
    options.update(overlap=overlap, calibration=calibration, repeats=repeats, hide_names=hide_names)
    renome.annotate.new(workspace, project, files, task=task, labels=labels.split(","), lang=lang, **options)


@app.command()
def sample(
    result: Annotated[Path, Argument(metavar="DIR", help="The folder that track wrote.")],
    workspace: Workspace,
    project: Project,
    size: Annotated[int, Option(min=1, metavar="N", help="Articles for each person.")] = 100,
    overlap: Overlap = 1,
    hide_names: Hidden = True,
    seed: Seed = 0,
) -> None:
    """Make a project of random articles, whose labels can correct the report."""
    renome.annotate.sample(
        result, workspace, project, size=size, overlap=overlap, hide_names=hide_names, seed=seed
    )


@app.command()
def invite(
    workspace: Workspace,
    project: Project,
    name: Name,
    group: Annotated[str | None, Option(metavar="NAME", help="Each group labels every item.")] = None,
    guided: Annotated[
        bool | None, Option("--guidelines/--no-guidelines", help="Shown unless turned off.")
    ] = None,
    address: Annotated[str, Option(metavar="URL", help="Where the app is served.")] = "http://127.0.0.1:8765",
) -> None:
    """Print a personal link, in place of any earlier one."""
    print(renome.annotate.invite(workspace, project, name, group=group, guided=guided, address=address))


@app.command()
def revoke(workspace: Workspace, project: Project, name: Name) -> None:
    """End an annotator's link. Their answers stay."""
    renome.annotate.revoke(workspace, project, name)


@app.command()
def order(workspace: Workspace, project: Project, model: TrainedModel = None) -> None:
    """Put first the items that a model is least sure of."""
    renome.annotate.order(workspace, project, model=model)


@app.command()
def settle(
    workspace: Workspace,
    project: Project,
    rule: Annotated[Literal["majority", "mean", "hajic"], Option(help="How to decide.")] = "majority",
) -> None:
    """Settle the disagreements by a rule."""
    print("Settled {:,}, and left {:,}.".format(*renome.annotate.settle(workspace, project, rule=rule)))


@app.command("import")
def import_(
    workspace: Workspace,
    project: Project,
    files: Files,
    column: Columns = None,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
) -> None:
    """Add items and answers to a project."""
    renome.annotate.import_(workspace, project, files, **reading(column, encoding, sheet))


@app.command()
def export(
    workspace: Workspace,
    project: Project,
    out: Annotated[Path, Option(metavar="PATH", help="A file; for doccano and label-studio, a folder.")],
    kind: Annotated[
        Literal["corpus", "answers", "stsanno", "doccano", "label-studio"],
        Option("--format", help="corpus has the final labels, to train on; answers has everything."),
    ] = "corpus",
) -> None:
    """Write a project's labels."""
    renome.annotate.export(workspace, project, out=out, format=kind)
    print(f"Export: {out}")
