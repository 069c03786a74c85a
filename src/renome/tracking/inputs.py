"""From what the user gave (files, folders, frames, addresses, workspaces) to tables of articles."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from renome.errors import RenomeError
from renome.storage.columns import ReadOptions, Schema
from renome.storage.delimited import MAX_ROW_CHARACTERS
from renome.storage.sources import is_address, is_saved_web_file, is_workspace, visible_files
from renome.storage.tables import (
    TABLE_SUFFIXES,
    Row,
    Source,
    count_lines,
    has_header,
    is_path,
    read_lines,
    read_rows,
    source_name,
)
from renome.storage.workspace import Workspace
from renome.tracking.intake import Intake

ARTICLES = Schema(("id", "date", "outlet", "url", "title", "text", "lead"), (("text", "title", "lead"),))
_TEXT_SUFFIXES = (".txt", ".md")


@dataclass(frozen=True)
class Table:
    """A table, or the `texts` under a folder. Nothing is opened until `rows` is called."""

    name: str
    source: Source
    options: ReadOptions
    texts: tuple[Path, ...] = ()

    def rows(self) -> Iterator[Row]:
        if self.texts:
            return (self._text_row(number, path) for number, path in enumerate(self.texts, start=1))
        return read_rows(self.source, ARTICLES, self.options)

    def lines(self) -> int:
        return len(self.texts) or count_lines(self.source)

    def _text_row(self, number: int, path: Path) -> Row:
        if path.stat().st_size > 4 * MAX_ROW_CHARACTERS:
            raise RenomeError(f"{path.name} is too long for one article; split it into a file per article.")
        name = path.name if path == self.source else path.relative_to(self.source).as_posix()
        dated = re.search(r"\d{4}-\d\d-\d\d", name)
        text = "".join(read_lines(path, self.options.encoding))
        return Row(number, {"id": name, "date": dated and dated[0], "text": text}, {})


def tables_of(sources: list[Source], options: ReadOptions, intake: Intake) -> list[Table]:
    """Web addresses and saved pages are collected here and now, into one table."""
    if not sources:
        raise RenomeError("There is nothing to read; give a table of articles or a folder of text files.")
    tables, web = list[Table](), list[str | Path]()
    for source in sources:
        if is_address(source):
            web.append(source)
        elif is_workspace(source):
            tables.append(_of_workspace(source))
        elif not is_path(source):
            tables.append(Table(source_name(source), source, options))
        elif not (root := Path(source).absolute()).exists():
            raise RenomeError(f"There is no file or folder {source}; check the path.")
        else:
            files = [root] if root.is_file() else list(visible_files(root))
            web += [root] * any(map(is_saved_web_file, files))
            tables += _of_files(
                root, [path for path in files if not is_saved_web_file(path)], options, intake
            )
    if web:
        from renome.collecting.commands import as_list, collect_table

        name = ", ".join(source if isinstance(source, str) else source.name for source in web[:3])
        tables.append(Table(name + ", …" * (len(web) > 3), collect_table(as_list(web))[0], ReadOptions()))
    intake.sources = [table.name for table in tables]
    return tables


def _of_files(root: Path, files: list[Path], options: ReadOptions, intake: Intake) -> Iterator[Table]:
    plain = (path for path in files if path.suffix.lower() in _TEXT_SUFFIXES)
    texts = tuple(path for path in plain if not has_header(path, ARTICLES, options))
    if texts:
        yield Table(source_name(root), root, options, texts)
    for path in sorted(set(files) - set(texts)):
        if path == root or path.suffix.lower() in (*TABLE_SUFFIXES, *_TEXT_SUFFIXES):
            yield Table(path.name, path, options)
        else:
            intake.skip("a file that is neither text nor a table", path.name)


def _of_workspace(path: Source) -> Table:
    from renome.collecting.commands import articles_table

    with Workspace(path) as workspace:
        return Table(source_name(path), articles_table(workspace), ReadOptions())
