import json
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

import renome
from renome import RenomeError

GROUPS = {"IG": ["1", "2"], "EG": ["3", "4"], "KG": ["5", "6"]}
SPEEDS = {"movies": (77, 52, 133), "books": (87, 58, 138)}
# Per cent and α within each group, α between each two, and the ACE of the first two.
TABLES = {
    ("movies", "polarity"): ".966 .929 .933 .861 .948 .887 .895 .874 .857 .883 -.378",
    ("movies", "subjectivity"): ".989 .896 .976 .795 .970 .725 .823 .754 .748 1.926 .975",
    ("movies", "four-way"): ".955 .934 .873 .814 .815 .697 .853 .724 .721 2.116 1.138",
    ("movies", "six-way"): ".922 .892 .821 .750 .802 .679 .801 .687 .678 1.975 .663",
    ("movies", "sarcasm"): ".991 .829 .983 .628 .974 .131 .658 .391 .396 2.219 1.227",
    ("books", "polarity"): ".977 .935 .977 .935 .908 .731 .935 .802 .807 2.379 1.517",
    ("books", "subjectivity"): ".971 .929 .954 .889 .838 .520 .880 .661 .625 2.572 1.592",
    ("books", "four-way"): ".965 .948 .902 .852 .751 .570 .869 .700 .657 2.597 1.527",
    ("books", "six-way"): ".948 .924 .884 .832 .711 .517 .848 .664 .623 2.564 1.525",
    ("books", "sarcasm"): ".994 .931 1 1 .977 .324 .859 .559 .544 2.614 1.725",
}


def printed(figures):
    return pytest.approx(list(map(float, figures.split())), abs=0.00051)


def wide(*columns):
    return [{f"coder {i}": label for i, label in enumerate(row)} for row in zip(*columns, strict=True)]


@pytest.mark.parametrize(("domain", "view"), TABLES)
def test_the_thesis_tables_6_7_and_9(data, domain, view):
    file = data / f"sentiment/senticomments/SentiComments.SR.verif.{domain}.txt"
    speeds = dict(zip(GROUPS, SPEEDS[domain], strict=True))
    result = renome.agreement(file, view=view, groups=GROUPS, speeds=speeds, control="KG")
    found = [group[figure] for group in result["groups"].values() for figure in ("percent", "alpha")]
    found += [both["alpha"] for both in result["between_groups"]]
    assert [*found, *(result["groups"][group]["ace"] for group in ("IG", "EG"))] == printed(
        TABLES[domain, view]
    )


def test_the_thesis_tables_3_and_4(data):
    result = renome.agreement(data / "similarity/STS.news.sr.txt", level="interval")
    pairs, annotators = result["pairs"], result["annotators"].values()
    assert [pair["pearson"] for pair in pairs] == printed(".899 .893 .885 .898 .867 .844 .878 .850 .863 .856")
    assert [own["pearson"] for own in annotators] == printed(".945 .916 .912 .900 .918")
    assert [pair["alpha"] for pair in pairs] == printed(".886 .893 .885 .895 .853 .828 .863 .850 .861 .855")
    assert [*(own["alpha"] for own in annotators), result["alpha"]] == printed(
        ".939 .905 .907 .896 .916 .868"
    )


def plain_alpha(units, level):
    units = [unit for unit in ([v for v in row if v is not None] for row in units) if len(unit) > 1]
    values = [value for unit in units for value in unit]

    def distance(a, b):
        between = sum(min(a, b) <= v <= max(a, b) for v in values) - (values.count(a) + values.count(b)) / 2
        return {"nominal": a != b, "ordinal": between**2, "interval": (a - b) ** 2}[level]

    observed = sum(distance(*pair) / (len(unit) - 1) for unit in units for pair in permutations(unit, 2))
    return 1 - observed * (len(values) - 1) / sum(distance(*pair) for pair in permutations(values, 2))


@given(
    st.lists(st.lists(st.sampled_from([None, 2, 3, 7]), min_size=3, max_size=3), max_size=6),
    st.sampled_from(["nominal", "ordinal", "interval"]),
)
@settings(max_examples=20)
def test_alpha_follows_its_definition_with_gaps(units, level):
    units = [*units, [2, 3, 3]]
    rows = [{"item": i, "rater": k, "label": v} for i, unit in enumerate(units) for k, v in enumerate(unit)]
    assert renome.agreement(rows, level=level)["alpha"] == pytest.approx(plain_alpha(units, level))


def test_kappas():
    one, other = np.random.default_rng(0).integers(2, 6, size=(2, 60))
    other[:30] = one[:30]
    result = renome.agreement(wide(one, other))
    assert result["pairs"][0]["cohen_kappa"] == pytest.approx(cohen_kappa_score(one, other))
    assert result["pairs"][0]["weighted_kappa"] == pytest.approx(
        cohen_kappa_score(one, other, weights="quadratic")
    )
    chance = ((np.bincount([*one, *other]) / 120) ** 2).sum()
    assert result["fleiss_kappa"] == pytest.approx((np.mean(one == other) - chance) / (1 - chance))
    assert (
        result["alpha_interval"][0] < result["alpha"] < result["alpha_interval"][1] < result["alpha"] + 0.25
    )


def test_what_is_undefined_says_why():
    assert renome.agreement(wide("aa", "aa"))["reading"] == "undefined: only one label was used"
    assert renome.agreement(wide(["a", None], [None, "b"]))["reading"] == "undefined: no item has two labels"
    result = renome.agreement(wide([1, 1, 1, 1, 1], [1, 1, 1, 1, 0]))
    assert (result["alpha"], result["percent"]) == pytest.approx((0, 0.8))
    with pytest.raises(RenomeError, match="needs numbers"):
        renome.agreement(wide("ab", "ab"), level="interval")


def test_the_same_labels_in_any_shape(run, tmp_path):
    rows = [("+1", "+1"), ("-1s", "-M"), ("+NS", "+NS"), ("-1", "+1"), ("+1", "+1"), ("+M", "?")]
    forms = {
        "long.csv": "Item;Anotátor;Label\n"
        + "".join(f"{i};Eva;{a}\n{i};Jan;{b.lower()}\n" for i, (a, b) in enumerate(rows)),
        "wide.csv": "Round 1\nid,text,day,Eva,Jan\n"
        + "".join(
            f"{i},t{i},Monday,{a},{b.lstrip('+') if b == '+1' else b}\n" for i, (a, b) in enumerate(rows)
        ),
        "bare.txt": "".join(
            f'{a}\t\ufeff{b}\t"Komentar koji je duži od svake oznake, {i}\r\n'
            for i, (a, b) in enumerate(rows)
        ),
    }
    for name, text in forms.items():
        (tmp_path / name).write_bytes(text.encode())
        result = json.loads(run("agreement", name, "--view", "polarity", "--json").stdout)
        assert (result["items"], result["percent"], result["alpha"]) == pytest.approx((5, 0.8, 4 / 7)), name
    assert "Eva and Jan" in run("agreement", "long.csv").stdout


def test_a_column_of_fractions_is_an_annotator_and_a_final_label_is_not():
    rows = [
        {"A": a, "B": a, "C": c, "final": a} for a, c in zip("1233", ["1.0", "", "2.0", "1.0"], strict=True)
    ]
    assert list(renome.agreement(rows)["annotators"]) == ["A", "B", "C"]
