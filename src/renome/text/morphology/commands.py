"""The Python twins of `renome text tagger` and `renome text stemmer`."""

from collections.abc import Sequence
from pathlib import Path

from renome.progress import note
from renome.storage.columns import Schema
from renome.storage.models import MODEL_FILES
from renome.storage.outputs import check_free
from renome.storage.tables import Source, as_sources, is_path, read_sound_rows
from renome.text.morphology.stemming import SuffixStemmer
from renome.text.morphology.tagger import Tagger
from renome.text.morphology.treebanks import FilePath, read_treebank
from renome.text.normalising import normalise_text
from renome.text.packs import language_code, pack_for

_FORMS = Schema(
    ("form", "lemma"),
    (("form",), ("lemma",)),
    more_names={"form": "word tvar slovo oblik reč", "lemma": "lema"},
    name_columns=lambda rows: ["form", "lemma", *[""] * (len(rows[0]) - 2)],
)
_HELD_BACK = 10  # the last tenth, since neighbouring sentences share their words


def tagger(
    treebanks: FilePath | Sequence[FilePath],
    *,
    lang: str,
    tags: str = "universal",
    out: FilePath | None = None,
) -> Tagger:
    """Train a tagger on CoNLL-U files. It is first measured on their last tenth, and then learns from all."""
    if out is not None:
        check_free(Path(out), MODEL_FILES)
    _, forms, triples = zip(*read_treebank(as_sources(treebanks), tags), strict=True)
    model = Tagger(language_code(lang))
    if held := len(forms) // _HELD_BACK:
        right = model.fit(forms[:-held], triples[:-held]).accuracies(forms[-held:], triples[-held:])
        note(f"On {held:,} held-back sentences: {right['pos']:.1%} of tags, {right['lemma']:.1%} of lemmas.")
    model.fit(forms, triples)
    if out is not None:
        model.save(out)
    return model


def stemmer(
    sources: Source, *, lang: str, algorithm: str = "optimal", out: FilePath | None = None
) -> SuffixStemmer:
    """Learn a suffix stemmer from CoNLL-U files, or from tables of `form` and `lemma`."""
    if out is not None:
        check_free(Path(out), MODEL_FILES)
    pairs: list[tuple[str, str]] = []
    for source in as_sources(sources):
        if is_path(source) and Path(source).suffix.lower() == ".conllu":
            for _, words, triples in read_treebank([source]):
                pairs += zip(words, (triple.lemma for triple in triples), strict=True)
        else:
            pairs += ((row.word("form"), row.word("lemma")) for row in read_sound_rows(source, _FORMS))
    latin = pack_for(lang).latin
    forms, lemmas = ([normalise_text(pair[i], latin=latin) for pair in pairs] for i in (0, 1))
    model = SuffixStemmer(algorithm).fit(forms, lemmas)
    note(f"{len(model.suffixes_):,} suffixes stem {model.score(forms, lemmas):.1%} of these forms rightly.")
    if out is not None:
        model.save(out)
    return model
