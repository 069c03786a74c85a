"""Grows a lexicon from seed words by latent semantic analysis, as Hajič proposed."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

import numpy as np
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from renome.errors import RenomeError
from renome.progress import note, with_progress
from renome.sentiment.lexicon.tables import as_model, entry_scores, listed, read_entries
from renome.sentiment.lexicon.units import ANY_POS
from renome.sentiment.model import SentimentModel
from renome.storage.columns import ReadOptions
from renome.storage.models import MODEL_FILES
from renome.storage.outputs import check_free
from renome.storage.tables import Source
from renome.text.counting import count_tokens, inverse_frequencies
from renome.text.morphology.triples import UNTAGGED, analyser
from renome.text.packs import language_code
from renome.text.reading import read_plain_texts

_FEWEST_TEXTS = 5  # that hold a word
_CONTENT_WORDS = ("ADJ", "ADV", "NOUN", "VERB", UNTAGGED)


def grow(
    seeds: Source,
    texts: Source,
    *,
    lang: str,
    size: int = 500,
    dimensions: int = 100,
    out: str | PathLike[str] | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> SentimentModel:
    """Add up to `size` words of unlabelled `texts` to a table of `lemma` and `polarity`.

    A word's score is its mean cosine to the positive seeds minus that to the negative (Turney and Littman,
    2003), in the truncated SVD of the words by texts. Half the new words are of each sign, and the
    strongest weighs as much as a seed.
    """
    if out is not None:
        check_free(Path(out), MODEL_FILES)
    lang = language_code(lang)
    scores = entry_scores(read_entries(seeds, ReadOptions(encoding=encoding)), lang, seeds)
    corpus = read_plain_texts(texts, ReadOptions(columns or {}, encoding, sheet))
    analysed = map(analyser(lang), with_progress(corpus, "Tagging"))
    places: dict[str, int] = {}
    rows = (
        [f"{t.negated:d}{t.lemma}" for t in triples if t.pos in _CONTENT_WORDS and t.lemma.isalpha()]
        for triples in analysed
    )
    counts = count_tokens(rows, places, learn=True)
    common = np.flatnonzero(np.bincount(counts.indices) >= _FEWEST_TEXTS)
    words = [(name[1:], name[0] == "1") for name in np.array(list(places), dtype=object)[common]]
    sown = {(lemma, negated): score for (lemma, _, negated), score in scores.items()}
    signs = np.sign([sown.get(word, 0) for word in words])
    for sign, name in ((1, "positive"), (-1, "negative")):
        if sign not in signs:
            raise RenomeError(f"No {name} seed stands in {_FEWEST_TEXTS} texts; add seeds or texts.")
    counts.data = np.log1p(counts.data) * inverse_frequencies(counts)[counts.indices]
    _, weights, axes = randomized_svd(
        normalize(counts[:, common]), min(dimensions, len(words)), random_state=0
    )
    vectors = normalize(axes.T * weights)
    leaning = vectors @ (vectors[signs > 0].mean(axis=0) - vectors[signs < 0].mean(axis=0))
    leaning -= np.median(leaning)
    ranked = [i for i in np.argsort(leaning) if words[i] not in sown]
    half = (size + 1) // 2
    new = [i for i in ranked[::-1][:half] if leaning[i] > 0] + [
        i for i in ranked[: size - half] if leaning[i] < 0
    ]
    grown = {(words[i][0], ANY_POS, words[i][1]): float(leaning[i] / np.abs(leaning[new]).max()) for i in new}
    note(f"{np.count_nonzero(signs):,} seeds stand in the texts, and {len(grown):,} words were added.")
    return as_model(listed(scores | grown, lang), out)
