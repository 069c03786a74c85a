"""A text's triples, from the shipped tagger or from any other source."""

from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path

from renome.errors import RenomeError, missing_extra
from renome.storage.estimators import load_estimator
from renome.text.morphology.tagger import Tagger
from renome.text.morphology.treebanks import FilePath, Triple, parse_conllu, read_treebank
from renome.text.normalising import normalise_text
from renome.text.packs import Pack, pack_for, word_set
from renome.text.tokens import split_tokens

Analyser = Callable[[str], list[Triple]]
TaggerChoice = Analyser | FilePath | None

UNIVERSAL_TAGS = word_set("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X")
UNTAGGED = "?"
VERBS = ("VERB", "AUX", UNTAGGED)


def analyser(lang: str | None, tagger: TaggerChoice = None) -> Analyser:
    """`tagger` is a function of a text, a tagger's folder, a UDPipe model, or CoNLL-U that holds the texts.

    Without one, a language with no shipped tagger gets dictionary lemmas and the part of speech `?`.
    A verb after a negating particle is negated too, so that `ne volim` reads like `nemiluji`.

    >>> [tuple(triple) for triple in analyser("cs")("Film nebyl dobrý")]
    [('film', 'NOUN', False), ('být', 'AUX', True), ('dobrý', 'ADJ', False)]
    """
    pack = pack_for(lang or "xx")
    if callable(tagger):
        return _with_negated_verbs(tagger, pack)
    path = Path(tagger) if tagger else pack.folder and pack.folder / "tagger"
    if path is None or not (tagger or path.exists()):
        return _with_negated_verbs(lambda text: _untagged(text, pack), pack)
    if not path.exists():
        raise RenomeError(f"There is no tagger {path}; check the path.")
    return _opened(path.resolve(), (path / "model.json" if path.is_dir() else path).stat().st_mtime_ns, pack)


@cache
def _opened(path: Path, version: int, pack: Pack) -> Analyser:
    if path.is_dir():
        tagger = load_estimator(path, "tagger", [Tagger])
    else:
        tagger = _udpipe(path) if path.suffix.lower() == ".udpipe" else _lookup(path)
    return lru_cache(maxsize=50_000)(_with_negated_verbs(tagger, pack))


def _with_negated_verbs(tagger: Analyser, pack: Pack) -> Analyser:
    def analyse(text: str) -> list[Triple]:
        triples = [Triple(*triple) for triple in tagger(text)]
        for i, triple in enumerate(triples[1:], start=1):
            before = triples[i - 1]
            if triple.pos in VERBS and before.lemma in pack.negations and before.pos in ("PART", UNTAGGED):
                triples[i] = triple._replace(negated=True)
        return triples

    return analyse


def _untagged(text: str, pack: Pack) -> list[Triple]:
    words = split_tokens(normalise_text(text, latin=pack.latin).lower())
    return [_by_dictionary(word, pack) for word in words]


def _by_dictionary(word: str, pack: Pack) -> Triple:
    if word in pack.negations:
        return Triple(word, UNTAGGED, False)
    plain = word.removeprefix(pack.negative_prefix) if pack.negates(word) else word
    return Triple(pack.lemmas.get(plain, plain).lower(), UNTAGGED, plain != word)


def _udpipe(path: Path) -> Analyser:
    try:
        from ufal import udpipe
    except ImportError as error:
        raise missing_extra("A UDPipe model needs ufal.udpipe", "udpipe") from error
    model = udpipe.Model.load(str(path))
    if model is None:
        raise RenomeError(f"{path.name} is not a UDPipe 1 model; check the file.")

    def analyse(text: str) -> list[Triple]:
        pipeline = udpipe.Pipeline(model, "tokenize", udpipe.Pipeline.DEFAULT, udpipe.Pipeline.NONE, "conllu")
        error = udpipe.ProcessingError()
        lines = pipeline.process(text, error).split("\n")
        if error.occurred():
            raise RenomeError(f"{path.name} cannot tag plain text ({error.message}); use another model.")
        return [triple for sentence in parse_conllu(lines, path.name) for triple in sentence.triples]

    return analyse


def _lookup(path: Path) -> Analyser:
    tagged = {"".join(sentence.text.split()): sentence.triples for sentence in read_treebank([path])}
    lengths = sorted({len(key) for key in tagged}, reverse=True)

    def analyse(text: str) -> list[Triple]:
        rest, triples = "".join(text.split()), []
        while rest:
            sentence = next((rest[:n] for n in lengths if n <= len(rest) and rest[:n] in tagged), None)
            if sentence is None:
                raise RenomeError(
                    f"{path.name} lacks the text '{text[:40]}'; tag it too, or give another tagger."
                )
            triples += tagged[sentence]
            rest = rest[len(sentence) :]
        return triples

    return analyse
