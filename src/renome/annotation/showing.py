"""An item as its annotator sees it, with the person marked or the names hidden."""

import json
from functools import lru_cache

from renome.annotation.projects import Project
from renome.portrayal.hiding import hide_name
from renome.storage.workspace import Record
from renome.text.names import PeopleFinder, Person
from renome.text.names.readings import share_nominative
from renome.text.names.spotting import spot_names
from renome.text.packs import pack_for
from renome.text.words import places_of

Parts = list[tuple[str, bool]]  # each stretch of a text, and whether it is marked
_STAND_IN = "X"


def shown(project: Project, item: Record) -> list[Parts]:
    text, span = item["text"], (item["start"], item["end"])
    if project.task == "article":
        return [_marked(text, sorted([span, *_other_mentions(item, project.lang)]), project.hide_names)]
    if project.task == "portrayal" and project.hide_names:
        return [
            [part for piece in hide_name(text, *span) for part in ((_STAND_IN, True), (f" {piece} ", False))][
                1:
            ]
        ]
    if project.task == "portrayal":
        return [_marked(text, [span], False)]
    texts = filter(None, (text, item["text2"]))
    return [[(_blanked(own, project.lang) if project.hide_names else own, False)] for own in texts]


def _other_mentions(item: Record, lang: str) -> list[tuple[int, int]]:
    """By the forms that `track` found, else by the person's name, else by the marked surname."""
    text, pack = item["text"], pack_for(lang)
    if forms := json.loads(item["extra"]).get("forms"):
        return [place for form in str(forms).split("; ") for place in places_of(form, text)]
    if item["person"]:
        return mentions(text, item["person"], lang)
    words, marked = pack.words(text), pack.words(text[item["start"] : item["end"]]).items[-1:]
    named = (
        i
        for i, word in enumerate(words.items)
        for own in marked
        if word.capital and word.key[:3] == own.key[:3] and (word == own or share_nominative(word, own, pack))
    )
    return [words.spans[i] for i in named]


def mentions(text: str, person: str, lang: str) -> list[tuple[int, int]]:
    return sorted((found.start, found.end) for found in _finder(person, lang).find({"text": text}).mentions)


@lru_cache(maxsize=200)
def _finder(person: str, lang: str) -> PeopleFinder:
    return PeopleFinder([Person(person)], pack_for(lang))


def _marked(text: str, spans: list[tuple[int, int]], hidden: bool) -> Parts:
    parts, place = [], 0
    for start, end in spans:
        if start >= place:
            parts += [(text[place:start], False), (_STAND_IN if hidden else text[start:end], True)]
        elif end > place and not hidden:
            parts.append((text[place:end], True))
        place = max(place, end)
    return [*parts, (text[place:], False)]


def _blanked(text: str, lang: str) -> str:
    """Every name that can be told, letter for letter, so that offsets hold."""
    pack = pack_for(lang)
    words, full = pack.words(text), list(spot_names(text, pack))
    surnames = tuple(name.words[-1].key[:5] for name in full)
    spans = [(name.start, name.end) for name in full]
    for word, span in zip(words.items, words.spans, strict=True):
        if word.capital and (pack.is_surname(word) or word.key.startswith(surnames)):
            spans.append(span)
    for start, end in spans:
        text = text[:start] + _STAND_IN * (end - start) + text[end:]
    return text
