"""Dates as people and programs write them. What has no day, month and year stays undated."""

import re
from collections.abc import Collection
from datetime import UTC, date, datetime, timedelta
from functools import cache, lru_cache
from typing import Any, Literal

from renome.errors import RenomeError

DateOrder = Literal["dmy", "mdy"]

_YEAR_FIRST = re.compile(
    r"(?<![\d.])(\d{4})(?:[-/]|\. ?)(\d\d?)(?:[-/]|\. ?)(\d\d?)(?!\d)"
    r"|^(\d{4})(\d\d)(\d\d)(?:$|T|(?:\d\d){1,3}$)"
)
_YEAR_LAST = re.compile(r"(?<![\d:])(\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?(\d{4}|\d\d(?!\.\d))(?![\d:])")
_MONTH = r"(?P<month>[^\W\d_]{3,})\.?"
_DAY = r"(?<![\d:])(?P<day>\d\d?)(?:\.|st|nd|rd|th)?"
_NAMED_MONTH = (
    re.compile(rf"{_DAY}[- ]?(?:of )?{_MONTH}(?:,? (?=\d{{4}})|-)(?P<year>\d{{4}}|\d\d)(?![\d:])"),
    re.compile(rf"{_MONTH} {_DAY},? (?:[\d:]{{5,8}} (?:\S+ )?)?(?P<year>\d{{4}})(?!\d)"),
    re.compile(rf"^\w{{3}}, {_DAY} {_MONTH} (?P<year>\d\d) \d"),  # RFC 822 with a short year
)
_MONTH_LANGUAGES = {"cs": ["cs", "en"], "sr": ["sr-Cyrl", "sr-Latn", "hr", "bs", "en"], "en": ["en"]}
_EXCEL_DAY_ZERO = date(1899, 12, 30)
_EXCEL_DAYS = range(20_000, 70_000)
_PLACEHOLDERS = {date(1970, 1, 1), date(1900, 1, 1), _EXCEL_DAY_ZERO, date(1899, 12, 31)}
_YEARS = range(1600, 2200)


def day_part(value: Any) -> str:
    """The part of a cell that names the day, so that a million timestamps leave a few thousand to parse."""
    if isinstance(value, date):
        return value.isoformat()[:10]
    return _day_in(" ".join(str(value if value is not None else "").split())[:200])


@lru_cache(maxsize=10_000)
def _day_in(text: str) -> str:
    if number := re.fullmatch(r"(\d{5}|[89]\d{8}(?:\d{3})?|1\d{9}(?:\d{3})?)(?:[.,]\d+)?", text):
        count = int(number[1])
        if count in _EXCEL_DAYS:
            return (_EXCEL_DAY_ZERO + timedelta(days=count)).isoformat()
        if len(number[1]) > 5:
            return datetime.fromtimestamp(count / 1000 if count > 10**11 else count, UTC).date().isoformat()
    found = (pattern.search(text) for pattern in (_YEAR_FIRST, _YEAR_LAST, *_NAMED_MONTH))
    return next((match[0] for match in found if match), text[:40])


def parse_days(
    days: Collection[str], lang: str, order: DateOrder | None, source: str
) -> dict[str, date | None]:
    """Read the `day_part`s of one column together, since one `1/13/2023` settles the order of all."""
    order = order or _order_of(days, lang, source)
    return {day: _parse(day, lang, order) for day in days}


def _order_of(days: Collection[str], lang: str, source: str) -> DateOrder:
    matches = [m for day in sorted(days) if (m := _YEAR_LAST.fullmatch(day)) and m[2] != "."]
    day_first = [m[0] for m in matches if int(m[1]) > 12 >= int(m[3])]
    month_first = [m[0] for m in matches if int(m[3]) > 12 >= int(m[1])]
    unclear = [m[0] for m in matches if int(m[1]) != int(m[3]) and max(int(m[1]), int(m[3])) <= 12]
    if unclear and day_first and month_first:
        raise RenomeError(
            f"{source} has both {day_first[0]} and {month_first[0]}; pass --date-order dmy or mdy."
        )
    if unclear and lang not in ("cs", "sr") and not (day_first or month_first):
        raise RenomeError(
            f"The date {unclear[0]} in {source} can be read two ways; pass --date-order dmy or mdy."
        )
    return "mdy" if len(month_first) > len(day_first) else "dmy"


def _parse(text: str, lang: str, order: DateOrder) -> date | None:
    if match := _YEAR_FIRST.match(text):
        year, month, day = (int(part) for part in match.groups() if part)
    elif match := _YEAR_LAST.fullmatch(text):
        day, month, year = int(match[1]), int(match[3]), int(match[4])
        if order == "mdy" and match[2] != ".":
            day, month = month, day
    elif match := next((m for pattern in _NAMED_MONTH if (m := pattern.match(text))), None):
        day, month, year = int(match["day"]), _month_number(match["month"].lower(), lang), int(match["year"])
    else:
        return None
    if year < 100:
        year += 2000 if year < 69 else 1900  # as POSIX reads two digits
    try:
        parsed = date(year, month, day)
    except ValueError:
        return None
    return parsed if year in _YEARS and parsed not in _PLACEHOLDERS else None


@cache
def _month_number(name: str, lang: str) -> int:
    """0 where the word is no month. The language matters: `listopad` is October in Croatian."""
    import dateparser

    for spelling in (name, name[:3]) if lang == "sr" else (name,):  # dateparser lacks Serbian genitives
        parsed = dateparser.parse(
            f"20 {spelling} 2020",
            languages=_MONTH_LANGUAGES.get(lang, [lang, "en"]),
            settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]},
        )
        if parsed and (parsed.day, parsed.year) == (20, 2020):
            return int(parsed.month)
    return 0
