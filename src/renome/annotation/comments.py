"""The Python twin of `renome comments`."""

from functools import partial
from os import PathLike
from pathlib import Path

import polars as pl

from renome.annotation import commands
from renome.collecting.commands import Manners, Sources, as_list
from renome.collecting.comments import filtered, read_comments
from renome.errors import RenomeError
from renome.storage.outputs import check_table_free, save_table
from renome.storage.workspace import Workspace
from renome.text.detecting import given_or_guessed


def comments(
    sources: Sources,
    *,
    out: str | PathLike[str] | None = None,
    workspace: str | PathLike[str] | None = None,
    project: str = "comments",
    selector: str | None = None,
    lang: str | None = None,
    most_words: int = 50,
    duplicates: bool = False,
    delay: float = 1.0,
) -> pl.DataFrame:
    """Readers' comments, from WordPress's comment feeds or from the parts of pages that match `selector`.

    With a `workspace`, they become the items of the sentiment `project`. `most_words=0` allows any length.
    """
    if not (named := as_list(sources)):
        raise RenomeError("There is nothing to collect; give a comment feed's address, or a page's.")
    if out is not None:
        check_table_free(Path(out))
    found = read_comments(named, selector, Manners(delay))
    lang = given_or_guessed(lang, (comment.text for comment in found))
    table = filtered(found, lang, most_words, duplicates=duplicates)
    if out is not None:
        save_table(table, Path(out))
    if workspace is not None:
        items = table.select("id", "text", "url")
        with Workspace(workspace, create=True) as opened:
            known = opened.value("SELECT 1 FROM projects WHERE name = ?", project.strip())
        (commands.import_ if known else partial(commands.new, lang=lang))(workspace, project, items)
    return table
