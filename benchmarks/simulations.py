"""How often the intervals hold the truth, and how often shuffled dates show a shift.

python -m benchmarks.simulations
"""

from datetime import date, timedelta

import numpy as np
import polars as pl

from renome.portrayal import LABELS
from renome.tracking.shifts import find_shifts
from renome.tracking.tallies import tally

SHARES = [
    (0.15, 0.75, 0.1),
    (0.02, 0.96, 0.02),
    (0.6, 0.35, 0.05),
    (0.9, 0.08, 0.02),
    (0.45, 0.1, 0.45),
    (0.3, 0.7, 0),
]


def articles(
    count: int, shares: tuple[float, ...], copies: float, random: np.random.Generator
) -> pl.DataFrame:
    """Stories with `copies` articles each on average. All copies of a story agree, the hardest case."""
    story = np.repeat(np.arange(count), random.geometric(1 / copies, count))[:count]
    return pl.DataFrame({"story": story, "label": random.choice(LABELS, count, p=shares)[story]})


def coverage(shares: tuple[float, ...], size: int, copies: float, periods: int = 4000) -> float:
    rows = articles(size * periods, shares, copies, np.random.default_rng(0))
    figures = tally(rows.with_columns(period=pl.int_range(pl.len()) // size), ["period"])
    truth = shares[2] - shares[0]
    return float(np.mean(((figures["low"] <= truth) & (truth <= figures["high"])).to_numpy()))


def corrected_coverage(
    shares: tuple[float, ...], size: int, labelled: int, copies: float, periods: int = 2000
) -> tuple[float, float]:
    """With and without correction, for a model that calls a quarter of the other articles negative."""
    random = np.random.default_rng(0)
    rows = articles(size * periods, shares, copies, random).with_columns(
        period=pl.int_range(pl.len()) // size
    )
    biased = rows.with_columns(
        label=pl.Series(np.where(random.random(rows.height) < 0.25, "negative", rows["label"]))
    )
    drawn = pl.Series(random.random((periods, size)).argsort(axis=1).ravel() + 1) <= labelled
    truth, found = shares[2] - shares[0], []
    for table in (biased.with_columns(truth=pl.when(drawn).then(rows["label"])), biased):
        figures = tally(table, ["period"])
        found.append(float(np.mean(((figures["low"] <= truth) & (truth <= figures["high"])).to_numpy())))
    return found[0], found[1]


def false_alarms(verdicts: pl.DataFrame, period: str, reports: int) -> float:
    """The share of reports with a real shift after the articles' dates are dealt out anew."""
    dated = verdicts.select("row", "date").unique("row", maintain_order=True)
    flagged = 0
    for seed in range(reports):
        dealt = dated.with_columns(pl.col("date").shuffle(seed))
        shifts, _ = find_shifts(verdicts.drop("date").join(dealt, on="row", maintain_order="left"), period)
        flagged += any(shift.real for shift in shifts)
    return flagged / reports


def made_up_verdicts(people: int, count: int) -> pl.DataFrame:
    random = np.random.default_rng(1)
    parts = [
        articles(count, SHARES[i % 3 * 2], 2, random).with_columns(person=pl.lit(str(i)))
        for i in range(people)
    ]
    days = [date(2024, 1, 1) + timedelta(days=int(day)) for day in random.integers(20, size=people * count)]
    return pl.concat(parts).with_row_index("row").with_columns(date=pl.Series(days), outlet=pl.lit("one"))


if __name__ == "__main__":
    import renome
    from training.corpora import DATA

    for size in (5, 10, 30, 200):
        rates = [coverage(shares, size, copies) for shares in SHARES for copies in (1, 2, 4)]
        print(
            f"{size} articles a period: coverage {min(rates):.3f} at worst, {np.mean(rates):.3f} on average"
        )
    for size, labelled in ((60, 30), (500, 30), (500, 100)):
        both = np.array(
            [corrected_coverage(shares, size, labelled, copies) for shares in SHARES for copies in (1, 3)]
        )
        print(
            f"{labelled} labels of {size}: coverage {both[:, 0].min():.3f} at worst, "
            f"{both[:, 0].mean():.3f} on average; uncorrected {both[:, 1].mean():.3f}"
        )
    print(f"made-up news: {false_alarms(made_up_verdicts(5, 600), 'day', 400):.3f} of reports flag a shift")
    election = renome.track(DATA / "news/cs-2023-01.csv", ["Andrej Babiš", "Petr Pavel", "Danuše Nerudová"])
    print(f"the Czech election: {false_alarms(election.verdicts, 'day', 1000):.3f} of reports flag a shift")
