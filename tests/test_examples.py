"""Runs each command line of the manual, on small fictional files."""

import re
import shlex
from itertools import product
from pathlib import Path

import polars as pl
import pytest
from typer.testing import CliRunner

import renome
from renome import RenomeError, sentiment
from renome.cli import app
from renome.storage.writing import write_table
from renome.text.names import PeopleFinder, Person
from renome.text.packs import pack_for
from tests.sites import page

ROOT = Path(__file__).parents[1]
PAGES = [
    path
    for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    if "```sh" in path.read_text("utf-8")
]
PACK = re.findall("```toml\n(.*?)```", (ROOT / "docs/new-language.md").read_text("utf-8"), re.DOTALL)[0]
# These wait for a signal, a cluster or annotators, so only their options are checked.
PARSED_ONLY = re.compile("renome serve|--every|--cluster|--labels")
DAYS = ("v pondělí", "v úterý", "ve středu", "ve čtvrtek", "v pátek", "v sobotu", "v neděli")
CZECH = {"+1": "skvělý a výborný", "-1": "špatný a trapný", "+NS": "na programu"}
SERBIAN = {"+1": "odličan i lep", "-1": "loš i dosadan", "+NS": "na programu"}
SLOVAK = {
    "positive": "vyhral voľby a ľudia sú spokojní",
    "negative": "nevyhral a čelí obvineniu",
    "neutral": "rokoval s odborármi",
}
COMMENT = "<item><link>{0}/a/#comment-1</link><description>To je výborná zpráva.</description></item>"


def tables():
    news = [
        {"date": f"2024-05-0{n + 1}", "text": f"Petr Pavel a Andrej Babiš {day} jednali o důchodech."}
        for n, day in enumerate(DAYS)
    ]
    reviews = [{"text": f"Film byl {day} {words}."} for day, words in product(DAYS, CZECH.values())]
    labels = [
        {"text": f"Ovaj film je {w}, {n}. put", "label": label}
        for n in range(7)
        for label, w in SERBIAN.items()
    ]
    pairs = [
        {"text1": a["text"], "text2": b["text"], "score": 4 if a["label"] == b["label"] else 1}
        for a, b in zip(labels, labels[3:12] + labels[1:], strict=False)
    ]
    slovak = [
        {"text": f"Ján Kráľ {words} už {n}. deň po sebe.", "start": 0, "end": 8, "label": label}
        for n, (label, words) in product(range(7), SLOVAK.items())
    ]
    rated = [
        dict.fromkeys(("Eva", "Jan", "Ana"), label) | {"Ivo": other}
        for label, other in product(("+1", "-1"), repeat=2)
    ]
    return {
        "news.csv": news, "news.xlsx": news, "more-news/more.csv": news[:2],
        "people.csv": [{"name": "Petr Pavel"}],
        "comments.csv": labels, "labels.csv": labels, "reviews.csv": reviews,
        "pairs.csv": pairs, "scored.csv": pairs,
        "ratings.csv": rated, "scores.xlsx": [{"A": n, "B": n // 2 * 2} for n in range(6)],
        "mentions.csv": [
            {"text": f"Jan Holub byl {day} {words}.", "start": 4, "end": 9, "label": label}
            for day, (label, words) in product(DAYS, zip(SLOVAK, CZECH.values(), strict=True))
        ],
        "seeds.csv": [{"lemma": "skvělý", "polarity": "+"}, {"lemma": "špatný", "polarity": "-"}],
        "komentare.csv": [{"text": row["text"]} for row in slovak],
        "slovak.csv": slovak, "slovak-mentions.csv": slovak,
    }  # fmt: skip


@pytest.fixture
def pack(tmp_path, monkeypatch):
    (path := tmp_path / "packs/sk/pack.toml").parent.mkdir(parents=True)
    path.write_text(PACK, "utf-8")
    monkeypatch.setenv("RENOME_PACKS", str(tmp_path / "packs"))
    pack_for.cache_clear()
    yield path
    pack_for.cache_clear()


@pytest.mark.parametrize("manual", PAGES, ids=lambda path: path.stem)
def test_the_commands_of_a_page_run(manual, tmp_path, monkeypatch, site, pack):
    text = "".join(re.findall("```sh\n(.*?)```", manual.read_text("utf-8"), re.DOTALL)).replace("\\\n", "")
    monkeypatch.chdir(tmp_path)
    for folder in ("more-news", "saved-pages"):
        Path(folder).mkdir()
    for name, rows in tables().items():
        if not re.search(rf"--out {re.escape(name)}", text):
            write_table(pl.DataFrame(rows), Path(name))
    story = "Vláda jednala", "Jan Holub a Petr Pavel jednali o rozpočtu na příští rok.", "2024-05-03"
    site.publish(("/a", *story))
    site.routes["/"] = '<html><link rel="alternate" type="application/rss+xml" href="/feed"></html>'
    site.routes["/comments/feed"] = f"<rss><channel>{COMMENT.format(site.url)}</channel></rss>"
    Path("saved-pages/a.html").write_text(
        page(*story).replace('id="comments"', 'class="comment-content"'), "utf-8"
    )
    Path("sublex_1_0.csv").write_text("A\tA\tskvělý\tPOS\tgreat\nA\tA\tšpatný\tNEG\tbad\n", "utf-8")
    sentiment.train(tables()["labels.csv"], lang="sr", method="lexicon", out="my-lexicon")
    for line in re.findall("(?m)^renome .*", text):
        arguments = shlex.split(line.replace("https://news.example", site.url), comments=True)[1:]
        arguments += ["--delay=0"] * (arguments[0] in ("collect", "comments"))
        done = CliRunner().invoke(app, arguments + ["--help"] * bool(PARSED_ONLY.search(line)))
        assert done.exit_code == 0, (line, done.exception, done.output)


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        (
            "Ján Kráľ",
            "S Jánom Kráľom hovoril napr. Ing. Baran. Kráľovi neveria.",
            ["Jánom Kráľom", "Kráľovi"],
        ),
        ("Peter Mrko", "Stretli Petra Mrka. Mrkova strana mlčí.", ["Petra Mrka", "Mrkova"]),
        ("Zuzana Vrbová", "O Zuzane Vrbovej písal Milan Vrba.", ["Zuzane Vrbovej"]),
        ("Ján Kráľ", "Pýtali sa Zuzany Kráľovej na Námestí Jána Kráľa.", []),
        ("Alexander Mrvec", "Bez Alexandra Mrvca a Mrvcovho poradcu.", ["Alexandra Mrvca", "Mrvcovho"]),
        ("Ján Kráľ", "Milanovi Kráľovi neveria.", []),
    ],
)
def test_the_slovak_pack_declines_names(pack, name, text, found):
    mentions = PeopleFinder([Person(name)], pack_for("sk")).find({"text": text}).mentions
    assert [text[mention.start : mention.end] for mention in mentions] == found


def test_a_model_is_not_run_without_the_pack_that_it_learnt_with(pack, tmp_path):
    assert renome.text.TextSteps("sk", negation=1).tokens("Nevyhral voľby") == ["nevyhral", "NOT_voľby"]
    assert renome.text.analyser("sk")("nemá nevyhral") == [("mať", "?", True), ("vyhrať", "?", True)]
    sentiment.train(tables()["slovak.csv"], lang="sk", method="mnb", out=tmp_path / "model")
    pack.unlink()
    with pytest.raises(RenomeError, match="pack for 'sk'"):
        sentiment.load_model(tmp_path / "model")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("negations = nie", "line 1"),
        ('negation = "nie"', "use one of"),
        ("negations = 3", "wrong kind"),
        ('surnames = [{ gender = "male", name = "(.+", endings = "a:gen" }]', "missing"),
        ('surnames = [{ gender = "male", name = "(.+)", endings = "a:genitive" }]', "a:genitive"),
    ],
)
def test_a_mistake_in_a_pack_is_named(pack, content, cause):
    pack.write_text(content)
    with pytest.raises(RenomeError, match=rf"pack\.toml.*{cause}"):
        pack_for("sk")
