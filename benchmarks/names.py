"""Precision and recall of the name finder on the two named-entity corpora.

python -m benchmarks.names [--errors]

The people of an article are those that it names in full in the nominative. A gold mention is any mention of
one of them that holds the surname. A found mention is right if it overlaps a gold mention of the same person.
Czech identities are the corpus's ids. The Serbian corpus only marks that a span is a person, so a span is
taken to be someone's if one of its words begins with the stem of their surname and no other given name
comes before it; the stem is the surname without a final vowel or mobile a, which owes nothing to renome's
declension.
"""

import re
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator

from renome.text.names import PeopleFinder, Person
from renome.text.packs import pack_for
from training.corpora import DATA, read_lines, uner_documents

Gold = dict[str, list[tuple[int, int]]]


def plain(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text.lower()) if not unicodedata.combining(c))


def stem(word: str) -> str:
    return re.sub("(ova|yj|[aeiouy])$", "", plain(word)) if len(word) > 3 else plain(word)


def holds(surface: str, word: str) -> bool:
    stems = stem(word), re.sub("[ae](?=[ckl]$)", "", stem(word))
    return any(part.startswith(stems) for part in re.findall(r"[\w'’]+", plain(surface)))


def last_word(name: str) -> str:
    return re.split("[ -]", name)[-1]


def czech() -> Iterator[tuple[str, Gold]]:
    for row in read_lines(DATA / "names/cs-slavicner.jsonl"):
        by_id = defaultdict(list)
        for mention in row["persons"]:
            if mention["id"].startswith("PER"):
                by_id[mention["id"]].append(mention)
        gold: Gold = {}
        for mentions in by_id.values():
            full = Counter(m["base"] for m in mentions if " " in m["base"] and m["base"][0].isupper())
            if full:
                name = full.most_common(1)[0][0]
                spans = [(m["start"], m["end"]) for m in mentions]
                gold[name] = [(s, e) for s, e in spans if holds(row["text"][s:e], last_word(name))]
        yield row["text"], gold


def serbian() -> Iterator[tuple[str, Gold]]:
    documents = [list(_spans(sentences)) for sentences in uner_documents().values()]
    surfaces = {text[s:e] for parts in documents for text, spans in parts for s, e in spans}
    for parts in documents:
        text, spans = "", []
        for sentence, found in parts:
            spans += [(len(text) + s, len(text) + e) for s, e in found]
            text += sentence + "\n"
        # The corpus also marks "Svedok 2" (Witness 2) and some societies, which have no surname.
        names = {text[s:e] for s, e in spans if " " in text[s:e] and last_word(text[s:e])[:1].isupper()}
        names = {name for name in names if _is_nominative(name, surfaces)}
        distinct = {
            (stem(name.split()[0]), stem(last_word(name))): name for name in sorted(names, key=len)[::-1]
        }
        yield (
            text,
            {name: [(s, e) for s, e in spans if _is_theirs(text[s:e], name)] for name in distinct.values()},
        )


def _spans(sentences: list[tuple[str, list[tuple[str, str]]]]) -> Iterator[tuple[str, list[tuple[int, int]]]]:
    for text, tokens in sentences:
        spans, end = list[tuple[int, int]](), 0
        for token, tag in tokens:
            start = text.index(token, end)
            end = start + len(token)
            if tag == "B-PER" or (tag == "I-PER" and not spans):
                spans.append((start, end))
            elif tag == "I-PER":
                spans[-1] = spans[-1][0], end
        yield text, spans


def _is_nominative(name: str, surfaces: set[str]) -> bool:
    """An oblique name has a case ending on its given name and, for a man, on his surname too."""
    given, surname = name.split()[0], last_word(name)
    if re.search("(u|om|em|og)$", given) or re.search(
        "(ić[aeu]|ija|iju|[^aeiou][oe]m|[oe]v(og|om|oj|im|u))$", surname
    ):
        return False
    if given.endswith(("a", "e", "i")):  # a nominative too for some, so look for a shorter or an -a spelling
        other = {given[:-1], given[:-1] + "a", given[:-1] + "o", given[:-2] + "a" + given[-2]} - {given}
        if any(surface.split()[0] in other and holds(surname, last_word(surface)) for surface in surfaces):
            return given.endswith("a") and not surname.endswith(("a", "e"))
    return not (given.endswith("a") and surname.endswith("a")) and not (given[-1] == surname[-1] == "e")


def _is_theirs(surface: str, name: str) -> bool:
    first = surface.split()[0]
    same_given = (
        " " not in surface or first.islower() or any(plain(first)[:3] == plain(w)[:3] for w in name.split())
    )
    return holds(last_word(surface), last_word(name)) and same_given


def measure(
    lang: str, articles: Iterator[tuple[str, Gold]], *, errors: bool = False
) -> tuple[float, float, int]:
    right = found = wanted = recalled = 0
    for text, gold in articles:
        result = PeopleFinder([Person(name) for name in gold], pack_for(lang)).find({"text": text})
        for name, spans in gold.items():
            ours = [(m.start, m.end) for m in result.mentions if m.person.name == name]
            extra, missed = _unmatched(ours, spans), _unmatched(spans, ours)
            found, right = found + len(ours), right + len(ours) - len(extra)
            wanted, recalled = wanted + len(spans), recalled + len(spans) - len(missed)
            for kind, (s, e) in [("extra", span) for span in extra] + [("missed", span) for span in missed]:
                if errors:
                    why = [
                        x.reason
                        for x in result.left_out
                        if x.person.name == name and x.start < e and s < x.end
                    ]
                    print(kind, name, why, repr(f"{text[max(s - 25, 0) : s]}[{text[s:e]}]{text[e : e + 20]}"))
    return right / found, recalled / wanted, wanted


def _unmatched(spans: list[tuple[int, int]], others: list[tuple[int, int]]) -> list[tuple[int, int]]:
    return [(s, e) for s, e in spans if not any(s < end and start < e for start, end in others)]


if __name__ == "__main__":
    for code, corpus in (("cs", czech), ("sr", serbian)):
        precision, recall, count = measure(code, corpus(), errors="--errors" in sys.argv)
        print(f"{code}: precision {precision:.3f}, recall {recall:.3f} on {count:,} mentions")
