"""What a workspace holds of collecting: its sources, the pages that wait, and the articles."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from typing import Any

from renome.collecting.articles import Article
from renome.collecting.sitemaps import Span
from renome.storage.workspace import Record, Workspace

_SILENCE = timedelta(days=14)


def now() -> str:
    return datetime.now(UTC).isoformat(" ", "seconds")[:19]


def add_source(workspace: Workspace, address: str, span: Span, follow: bool | None) -> None:
    """Naming it again changes its settings. What the old ones passed over is then looked at anew."""
    settings = *(day and day.isoformat() for day in span), follow
    with workspace.transaction():
        old = workspace.row("SELECT since, until, follow FROM sources WHERE address = ?", address)
        if old is None:
            workspace.insert("sources", address=address, grew=now())
        if old is None or tuple(old.values()) != settings:
            workspace.run("DELETE FROM versions WHERE source = ?", address)
            unwanted = "fate = 'outside the dates' OR fate IS NULL AND entry IS NULL"
            workspace.run(f"DELETE FROM links WHERE source = ? AND ({unwanted})", address)
        workspace.run(
            "UPDATE sources SET since = ?, until = ?, follow = ? WHERE address = ?", *settings, address
        )


def drop_source(workspace: Workspace, address: str) -> bool:
    """Its articles stay."""
    with workspace.transaction():
        workspace.run("DELETE FROM versions WHERE source = ?", address)
        return bool(workspace.rows("DELETE FROM sources WHERE address = ? RETURNING 1", address))


def sources(workspace: Workspace) -> list[Record]:
    """Each with its `trouble`, if it has stopped working."""
    rows = workspace.rows("SELECT * FROM sources ORDER BY rowid")
    for row in rows:
        silent = row["checked"] and _time(row["checked"]) - _time(row["grew"]) > _SILENCE
        if row["error"]:
            row["trouble"] = row["error"] + (
                f"; it last worked on {row['worked'][:10]}" if row["worked"] else ""
            )
        else:
            row["trouble"] = f"nothing new since {row['grew'][:10]}" if silent else None
    return rows


def record_check(workspace: Workspace, address: str, error: str | None, *, grew: bool) -> None:
    workspace.run(
        "UPDATE sources SET checked = ?1, error = ?2, worked = iif(?2 IS NULL, ?1, worked), "
        "grew = iif(?3, ?1, grew) WHERE address = ?4",
        now(), error, grew, address,
    )  # fmt: skip


def add_article(workspace: Workspace, article: Article, known_as: str | None = None) -> bool:
    """Whether it is new. A whole text takes the place of a lead, under the same id.

    `known_as` is the id under which a feed's entry for it was stored.
    """
    with workspace.transaction():
        ids = article.id, known_as or article.id
        known = workspace.rows(
            "SELECT * FROM articles WHERE id IN (?1, ?2) OR canonical IN (?1, ?2) "
            "OR outlet = ?3 AND date = ?4 AND title = ?5 AND text = ?6 ORDER BY lead_only, number",
            *(*ids, article.outlet, str(article.date), article.title, article.text),  # its address may change
        )
        if known:
            # The entry may turn out to be a second address of a known article.
            workspace.run_many(
                "DELETE FROM articles WHERE number = ?", [[row["number"]] for row in known[1:]]
            )
            if not known[0]["lead_only"] or (
                article.lead_only and len(article.text) <= len(known[0]["text"])
            ):
                return False
            workspace.run("DELETE FROM articles WHERE number = ?", known[0]["number"])
        values: dict[str, Any] = article._asdict() | {"date": article.date and article.date.isoformat()}
        if known:
            values |= {name: known[0][name] for name in values if not values[name] and name != "lead_only"}
            values["number"] = known[0]["number"]
        workspace.insert(
            "articles", id=known[0]["id"] if known else article.id, canonical=article.id, **values
        )
    return not known


def add_links(
    workspace: Workspace, source: str, links: Iterable[tuple[str, date | None, str | None]]
) -> None:
    """Pages to fetch, each with the day that its source gives and the id of its feed entry."""
    workspace.run_many(
        "INSERT INTO links (source, url, day, entry) VALUES (?, ?, ?, ?) "
        "ON CONFLICT DO UPDATE SET source = excluded.source WHERE fate IS NULL",
        [(source, url, day and day.isoformat(), entry) for url, day, entry in links],
    )


def _time(text: str) -> datetime:
    return datetime.fromisoformat(text)
