"""The result of `agreement` in words and tables, for a terminal or a page."""

from typing import Any

_HEADINGS = {
    "percent": "agree",
    "alpha": "α",
    "cohen_kappa": "Cohen's κ",
    "weighted_kappa": "weighted κ",
    "pearson": "Pearson",
    "ace": "ACE",
}


def summary(result: dict[str, Any]) -> str:
    lines = headline(result)
    for rows in tables(result):
        width = max(len(row[0]) for row in rows)
        lines += [
            "",
            *((name.ljust(width) + "".join(f"{c:>12}" for c in cells)).rstrip() for name, *cells in rows),
        ]
    return "\n".join(lines)


def headline(result: dict[str, Any]) -> list[str]:
    interval = " ({:.3f} to {:.3f})".format(*result["alpha_interval"]) if result["alpha_interval"] else ""
    alpha = (
        result["reading"]
        if result["alpha"] is None
        else f"{result['alpha']:.3f}{interval}, {result['reading']}"
    )
    return [
        f"{result['items']:,} items with two labels or more; {len(result['annotators'])} annotators",
        f"Krippendorff's α, {result['level']}: {alpha}",
        f"agreement {_cell('percent', result['percent'])}; Fleiss's κ {_cell('', result['fleiss_kappa'])}",
    ]


def tables(result: dict[str, Any]) -> list[list[list[str]]]:
    """Each is a row of headings, and then its rows."""
    against = {name: figures for name, figures in result["annotators"].items() if "pearson" in figures}
    parts = {
        "view": result["views"],
        "label against the rest": {label: {"alpha": alpha} for label, alpha in result["labels"].items()},
        "pair": {" and ".join(pair["annotators"]): pair for pair in result["pairs"]},
        "annotator against the rest's mean": against,
        "group": result["groups"]
        | {" with ".join(both["groups"]): both for both in result["between_groups"]},
    }
    found = []
    for title, rows in parts.items():
        if keys := [key for key in ("items", *_HEADINGS) if any(key in row for row in rows.values())]:
            body = [
                [name, *(_cell(key, row[key]) if key in row else "" for key in keys)]
                for name, row in rows.items()
            ]
            found.append([[title, *(_HEADINGS.get(key, key) for key in keys)], *body])
    return found


def _cell(key: str, value: float | None) -> str:
    return "undefined" if value is None else format(value, {"items": ",", "percent": ".1%"}.get(key, ".3f"))
