"""The result of `agreement` as lines for a terminal."""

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
    interval = " ({:.3f} to {:.3f})".format(*result["alpha_interval"]) if result["alpha_interval"] else ""
    alpha = (
        result["reading"]
        if result["alpha"] is None
        else f"{result['alpha']:.3f}{interval}, {result['reading']}"
    )
    lines = [
        f"{result['items']:,} items with two labels or more; {len(result['annotators'])} annotators",
        f"Krippendorff's α, {result['level']}: {alpha}",
        f"agreement {_cell('percent', result['percent'])}; Fleiss's κ {_cell('', result['fleiss_kappa'])}",
    ]
    against = {name: figures for name, figures in result["annotators"].items() if "pearson" in figures}
    tables = {
        "view": result["views"],
        "label against the rest": {label: {"alpha": alpha} for label, alpha in result["labels"].items()},
        "pair": {" and ".join(pair["annotators"]): pair for pair in result["pairs"]},
        "annotator against the rest's mean": against,
        "group": result["groups"]
        | {" with ".join(both["groups"]): both for both in result["between_groups"]},
    }
    for title, rows in tables.items():
        if rows:
            width = max(map(len, [title, *rows]))
            keys = [key for key in ("items", *_HEADINGS) if any(key in row for row in rows.values())]
            lines += ["", title.ljust(width) + "".join(f"{_HEADINGS.get(key, key):>12}" for key in keys)]
            for name, row in rows.items():
                cells = (_cell(key, row[key]) if key in row else "" for key in keys)
                lines.append((name.ljust(width) + "".join(f"{cell:>12}" for cell in cells)).rstrip())
    return "\n".join(lines)


def _cell(key: str, value: float | None) -> str:
    return "undefined" if value is None else format(value, {"items": ",", "percent": ".1%"}.get(key, ".3f"))
