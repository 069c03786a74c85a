"""A lexicon's units: triples, or runs of them, as strings."""

from collections.abc import Sequence

from renome.text.morphology.treebanks import Triple

RARE = "<rare>\t*\t0"  # stands for every unit that was seen once
ANY_POS = "*"


def unit(triples: Sequence[Triple]) -> str:
    """The lemmas, the parts of speech and the negations, parted by tabs."""
    if len(triples) == 1:
        return f"{triples[0].lemma}\t{triples[0].pos}\t{triples[0].negated:d}"
    lemmas, tags, negations = zip(*triples, strict=True)
    return "\t".join(map(" ".join, (lemmas, tags, (f"{negated:d}" for negated in negations))))


def runs(length: int, longest: int) -> list[slice]:
    return [slice(i, i + size) for size in range(1, longest + 1) for i in range(length - size + 1)]


def readable(name: str) -> str:
    lemmas, _, negations = (part.split(" ") for part in name.split("\t"))
    return " ".join(
        "NOT_" * (negated == "1") + lemma for lemma, negated in zip(lemmas, negations, strict=False)
    )
