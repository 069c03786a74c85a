"""Rebuilds the shipped taggers: python -m training.taggers

Each is measured on a test file. The Croatian test file is not learnt from, since it has the same stories.
"""

from renome.text.morphology.tagger import Tagger
from renome.text.morphology.treebanks import read_treebank
from training.corpora import DATA, PACKAGE
from training.shipping import put_in_package

FILES = {
    "cs": (["ud-cs-cac/cs_cac-ud-dev", "ud-cs-pud/cs_pud-ud-test"], "ud-cs-cac/cs_cac-ud-test"),
    "sr": (["ud-sr-set/sr_set-ud-dev", "ud-hr-set/hr_set-ud-dev"], "ud-sr-set/sr_set-ud-test"),
}


SHIPPED = [("cs", "universal", "tagger"), ("sr", "universal", "tagger"), ("sr", "multext", "multext-tagger")]


def sentences(names: list[str], tags: str) -> tuple[list, list]:
    read = read_treebank((DATA / f"treebanks/{name}.conllu" for name in names), tags)
    return [sentence.forms for sentence in read], [sentence.triples for sentence in read]


if __name__ == "__main__":
    for lang, tags, folder in SHIPPED:
        learnt, held_out = FILES[lang]
        tagger = Tagger(lang).fit(*sentences(learnt, tags))
        print(lang, len(tagger.tags_), tags, tagger.accuracies(*sentences([held_out], tags)))
        put_in_package(tagger, PACKAGE / f"text/lang/{lang}/{folder}")
