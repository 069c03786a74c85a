from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from scipy.stats import fisher_exact

from benchmarks import simulations
from renome.tracking.shifts import find_shifts
from renome.tracking.tallies import clearest_gap, tally


def verdicts(*blocks):
    """Each block is (day, outlet, label, stories, copies of each)."""
    rows = [
        ("A", date(2024, 1, 1) + timedelta(days=day), outlet, label, 1000 * number + story)
        for number, (day, outlet, label, stories, copies) in enumerate(blocks)
        for story in list(range(stories)) * copies
    ]
    return pl.DataFrame(rows, ["person", "date", "outlet", "label", "story"], orient="row")


@pytest.mark.parametrize("copies", [1, 2, 4])
@pytest.mark.parametrize("size", [10, 60])
@pytest.mark.parametrize("shares", simulations.SHARES)
def test_intervals_cover(shares, size, copies):
    assert simulations.coverage(shares, size, copies, periods=3000) >= 0.93


def test_copies_add_articles_but_no_certainty():
    once, fivefold = (
        tally(verdicts((0, "x", "negative", 6, n), (0, "x", "neutral", 3, n)), ["person"]).row(0, named=True)
        for n in (1, 5)
    )
    assert (once["articles"], once["net"], once["thin"]) == (9, pytest.approx(-2 / 3), True)
    assert fivefold == pytest.approx(once | {"articles": 45})


def test_shuffled_dates_seldom_show_a_shift():
    assert simulations.false_alarms(simulations.made_up_verdicts(3, 300), "day", reports=100) <= 0.05


def test_a_real_change_is_found_once_at_its_turn():
    blocks = [
        (day, "x", label, 6, 1)
        for day in range(12)
        for label in ("neutral", "negative" if day >= 7 else "positive")
    ]
    shifts, _ = find_shifts(verdicts(*blocks), "day")
    assert [(s.turn, s.real, s.change, s.explained_by_outlets) for s in shifts] == [
        (date(2024, 1, 8), True, -1, False)
    ]


def test_with_two_labels_the_test_is_fishers():
    rows = verdicts(
        (0, "x", "negative", 3, 1),
        (0, "x", "neutral", 17, 1),
        (1, "x", "negative", 12, 1),
        (1, "x", "neutral", 9, 1),
    )
    (shift,), comparisons = find_shifts(rows, "day")
    assert comparisons == 1
    assert shift.p == pytest.approx(2 * fisher_exact([[3, 17], [12, 9]], alternative="less").pvalue)


def test_one_story_in_many_outlets_is_no_shift():
    rows = verdicts((0, "x", "neutral", 20, 1), (1, "x", "neutral", 20, 1), (1, "x", "negative", 1, 60))
    assert [shift.real for shift in find_shifts(rows, "day")[0]] == [False]


def test_a_change_in_the_mix_of_outlets_is_told_apart():
    rows = verdicts(
        (0, "kind", "positive", 40, 1),
        (0, "harsh", "negative", 5, 1),
        (1, "kind", "positive", 5, 1),
        (1, "harsh", "negative", 40, 1),
    )
    (shift,), _ = find_shifts(rows, "day")
    assert (shift.real, shift.within_outlets, shift.explained_by_outlets) == (True, 0, True)


def test_a_shift_is_never_called_against_its_evidence():
    rows = verdicts((0, "x", "neutral", 20, 1), (1, "x", "positive", 12, 1), (1, "x", "negative", 1, 30))
    assert find_shifts(rows, "day")[0] == []


def test_equal_people_are_seldom_ranked_and_unequal_ones_are():
    rows = simulations.articles(60 * 5000, simulations.SHARES[0], 1, np.random.default_rng(0))
    figures = tally(rows.with_columns(person=pl.int_range(pl.len()) // 60), ["person"]).to_dicts()
    assert sum(clearest_gap(figures[i : i + 50]) is not None for i in range(0, 5000, 50)) <= 5
    worst = tally(verdicts((0, "x", "negative", 60, 1)), ["person"]).to_dicts()
    assert clearest_gap(figures[:49] + worst)[1] == worst[0]
