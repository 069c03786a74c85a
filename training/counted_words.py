"""Rebuilds each pack's counted_words.txt: which words news writes with a capital, and what they name."""

import textwrap
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from renome.text.names.readings import possible_readings
from renome.text.normalising import fold
from renome.text.packs import Pack, pack_for
from renome.text.words import Word
from training.corpora import DATA, PACKAGE, news, read_lines

FEWEST_SIGHTINGS = 3


def learn(texts: Iterable[str], pack: Pack) -> dict[str, set[str]]:
    lower, opening, capital, after_given, after_nominative, before_name = (Counter[str]() for _ in range(6))
    examples: dict[str, Word] = {}
    for text in texts:
        words = pack.words(text)
        for i, word in enumerate(words.items):
            if not word.capital:
                lower[word.key] += 1
            elif not words.capital_tells(i):
                opening[word.key] += not pack.in_dictionary(word)
            elif word.key.isalpha() and len(word.key) > 2:
                capital[word.key] += 1
                examples[word.key] = word
                before, after = words.before(i), words.after(i)
                if before and before.capital and (readings := pack.given_names.get(before.key)):
                    after_given[word.key] += 1
                    after_nominative[word.key] += all("nom" in reading.cases for reading in readings)
                elif before and before.capital and pack.is_given(before):
                    after_given[word.key] += 1
                if after and after.capital and not after.upper and after.key not in pack.given_names:
                    before_name[word.key] += not (
                        before and before.capital and before.key in pack.given_names
                    )
    proper = {key for key, n in capital.items() if n >= FEWEST_SIGHTINGS and n > 2 * lower[key]}
    kinds: dict[str, set[str]] = {"given": set(), "surname": set(), "inflected": set(), "other": set()}
    ordinary = {
        key for key, n in opening.items() if n and lower[key] >= 2 + 5 * capital[key] and key.isalpha()
    }
    kinds["common"] = ordinary - pack.given_names.keys()
    for key in proper:
        share = 0.3 if key in pack.given_names else 0.08
        if after_nominative[key] >= max(2, share * capital[key], after_given[key] / 3):
            kinds["surname"].add(key)
    for key in proper - kinds["surname"]:
        word = examples[key]
        nominatives = {fold(reading.nominative) for reading in possible_readings(word, pack)}
        # "Kosova" is a form of the surname Kos too, but far too frequent to be that.
        of_surname = any(capital[key] <= 4 * capital[of] for of in nominatives & kinds["surname"])
        if key in pack.given_names:
            kind = "inflected" if of_surname and after_given[key] >= 0.15 * capital[key] else None
        elif of_surname or after_given[key] >= 0.2 * capital[key]:
            kind = "inflected"
        elif pack.lemmas.get(word.spelled, "").islower():
            kind = "other"
        elif before_name[key] >= 0.75 * capital[key]:
            english_word = pack_for("en").lemmas.get(word.spelled, "").islower()
            kind = None if english_word or _is_listed(word, pack) else "given"
        else:
            kind = "other" if _is_listed(word, pack) and after_given[key] < 0.03 * capital[key] else None
        if kind:
            kinds[kind].add(key)
    return kinds


def _is_listed(word: Word, pack: Pack) -> bool:
    """The dictionaries list places, peoples and their adjectives, but few foreigners' names."""
    return word.spelled.capitalize() in pack.lemmas


def english() -> list[str]:
    sentences = [row["sentence_normalized"] for row in read_lines(DATA / "portrayal/newsmtsc/train.jsonl")]
    return sentences + [
        row["sentence"] for row in read_lines(DATA / "sentiment/parlasent/ParlaSent_EN.jsonl")
    ]


def main() -> None:
    for lang in ("cs", "sr", "en"):
        texts = english() if lang == "en" else [article.text for article in news() if article.lang == lang]
        pack = replace(pack_for(lang))
        pack.counted_words.clear()  # forget the last run
        # The given names that one pass learns show the next pass more surnames.
        pack.proper_names["given"] = frozenset(learn(texts, pack)["given"])
        kinds = learn(texts, pack)
        sections = [f"[{kind}]\n" + textwrap.fill(" ".join(sorted(kinds[kind])), 110) for kind in kinds]
        header = "# Counted from news by training/counted_words.py; do not edit.\n"
        (PACKAGE / f"text/lang/{lang}/counted_words.txt").write_text(
            header + "\n".join(sections) + "\n", "utf-8"
        )


if __name__ == "__main__":
    main()
