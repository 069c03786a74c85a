"""`renome collect` and `comments`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

import renome
from renome.cli.options import Lang, Model, OutFile, People, PeopleEncoding, PeopleFile, deliver
from renome.errors import RenomeError
from renome.progress import note

app = Typer()

Delay = Annotated[float, Option(min=0, metavar="SECONDS", help="Between two requests to one host.")]


@app.command()
def collect(
    sources: Annotated[
        list[str] | None,
        Argument(
            metavar="SOURCE", help="Addresses of feeds, sites, sitemaps or pages; saved ones; WARC files."
        ),
    ] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="The table to write, or to add to.")] = None,
    workspace: Annotated[
        Path | None, Option(metavar="FILE", help="Remembers the sources, people, articles and scores.")
    ] = None,
    person: People = None,
    people: PeopleFile = None,
    people_encoding: PeopleEncoding = "utf-8",
    drop: Annotated[
        list[str] | None, Option(metavar="NAME", help="A source or person that the workspace should forget.")
    ] = None,
    model: Model = None,
    lang: Lang = None,
    since: Annotated[
        str | None, Option(metavar="DAY", help="The first day to collect, as 2024-05-03.")
    ] = None,
    until: Annotated[str | None, Option(metavar="DAY", help="The last day.")] = None,
    follow: Annotated[
        bool | None, Option(help="Fetch the pages that feeds link to. By default, not for saved feeds.")
    ] = None,
    every: Annotated[float | None, Option(min=0.01, metavar="MINUTES", help="Repeat until stopped.")] = None,
    delay: Delay = 1.0,
    timeout: Annotated[float, Option(min=0.1, metavar="SECONDS", help="For one whole request.")] = 30.0,
) -> None:
    """Fetch the articles that are new and, in a workspace, score them."""
    if every and workspace is None:
        raise RenomeError("--every keeps a workspace up to date; give --workspace FILE.")
    result = renome.collect(
        sources or (), out=out, workspace=workspace, person=person or (), people=people, drop=drop or (),
        model=model, lang=lang, since=since, until=until, follow=follow, delay=delay, timeout=timeout,
        people_encoding=people_encoding,
    )  # fmt: skip
    if out is None and workspace is None:
        for flag in result.flags:
            note(flag)
        return deliver(result.articles, None, "")
    _tell(result)
    if every and workspace:
        from renome.collecting.commands import Manners
        from renome.tracking.watching.collecting import keep_collecting

        keep_collecting(workspace, every, Manners(delay, timeout), _tell)
    raise Exit(result.failed)


@app.command()
def comments(
    sources: Annotated[
        list[str], Argument(metavar="SOURCE", help="Comment feeds, or the pages or feeds that lead to them.")
    ],
    out: OutFile = None,
    workspace: Annotated[Path | None, Option(metavar="FILE", help="Make them a project to annotate.")] = None,
    project: Annotated[str, Option(metavar="NAME", help="That project's name.")] = "comments",
    selector: Annotated[str | None, Option(metavar="CSS", help="Matches each comment on a page.")] = None,
    lang: Lang = None,
    most_words: Annotated[int, Option(min=0, metavar="N", help="Drop longer ones; 0 keeps all.")] = 50,
    duplicates: Annotated[bool, Option(help="Keep comments that repeat another.")] = False,
    delay: Delay = 1.0,
) -> None:
    """Collect readers' comments, with their places in the threads."""
    table = renome.comments(
        sources, out=out, workspace=workspace, project=project, selector=selector, lang=lang,
        most_words=most_words, duplicates=duplicates, delay=delay,
    )  # fmt: skip
    if out is not None or workspace is None:
        deliver(table, out, "Comments")


def _tell(result: "renome.Collected") -> None:
    scored = f" Sentences scored: {result.scored:,}." if result.articles is None else ""
    print(
        f"New articles: {result.new:,}.{scored}", *(f"Flag: {f}" for f in result.flags), sep="\n", flush=True
    )
