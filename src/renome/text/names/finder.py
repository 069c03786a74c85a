"""Finds the tracked people in an article, and says why it left the other bearers of their names out."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from renome.text.names import neighbours
from renome.text.names.forms import Candidate, FormIndex, generated_forms
from renome.text.names.person import PARTICLES, Name, Person, parse_names
from renome.text.normalising import fold
from renome.text.packs import GENDERS, Gender, Pack
from renome.text.words import Words

Match = Literal["full", "resolved", "surname-only"]
Reason = Literal["namesake", "first name", "place or thing", "excluded", "ambiguous"]
_STRENGTH = {"full": 2, "resolved": 1, "surname-only": 0}


class Mention(NamedTuple):
    person: Person
    field: str
    start: int
    end: int
    match: Match


class LeftOut(NamedTuple):
    """A word that looks like the person's surname, and was not counted as them."""

    person: Person
    field: str
    start: int
    end: int
    reason: Reason


class Found(NamedTuple):
    mentions: list[Mention]
    left_out: list[LeftOut]


@dataclass(eq=False, slots=True)
class _Hit:
    """A run of words, `first` to `last`, around one form of a tracked surname."""

    candidate: Candidate
    field: str
    words: Words
    index: int
    first: int
    last: int
    own_cases: frozenset[str]
    verdict: Match | Reason | None = None

    @property
    def span(self) -> tuple[int, int]:
        return self.words.spans[self.first][0], self.words.spans[self.last][1]


@dataclass
class _Evidence:
    """What an article shows about one surname of one person."""

    rivals: set[Gender] = field(default_factory=set)  # the genders of the namesakes that it names
    doubtful_rivals: set[Gender] = field(default_factory=set)  # whose "given name" may be a rare word
    used_as_first_name: bool = False


class PeopleFinder:
    """Matches any number of people in one pass over each text.

    >>> from renome.text.packs import pack_for
    >>> finder = PeopleFinder([Person("Jiří Paroubek")], pack_for("cs"))
    >>> [(m.start, m.end, m.match) for m in finder.find({"text": "S Paroubkem nejednal."}).mentions]
    [(2, 11, 'surname-only')]
    """

    def __init__(self, people: Sequence[Person], pack: Pack) -> None:
        self.people, self.pack = list(people), pack
        self._names = [parse_names(person, pack) for person in people]
        self._index = FormIndex(self._names, pack)
        self._exclusions = [[self._phrase_forms(phrase) for phrase in person.exclude] for person in people]

    def forms(self, person: Person) -> list[str]:
        """The surname forms generated for a person."""
        names = self._names[self.people.index(person)]
        return list(
            dict.fromkeys(form for name in names if not name.whole_only for form in generated_forms(name))
        )

    def find(self, fields: Mapping[str, str]) -> Found:
        """Search the fields of one article. A full name in any of them resolves the surname in all."""
        return next(self.find_all([fields]))

    def find_all(self, articles: Sequence[Mapping[str, str]]) -> Iterator[Found]:
        """The same for many articles, which is far faster than one by one."""
        places = self._index.places_in([text for fields in articles for text in fields.values()])
        for fields in articles:
            own = zip(fields, places, strict=False)
            hits = [hit for name, found in own if found for hit in self._hits(name, *found)]
            yield self._judged(hits) if hits else Found([], [])

    def _judged(self, hits: list[_Hit]) -> Found:
        evidence: dict[tuple[int, str], _Evidence] = defaultdict(_Evidence)
        for hit in hits:
            hit.verdict = self._judge_in_place(hit, evidence[_family(hit)])
        named = {hit.candidate.person for hit in hits if hit.verdict == "full"}
        hits = [
            hit
            for hit in hits
            if hit.own_cases and (hit.verdict == "full" or not hit.candidate.name.whole_only)
        ]
        # A word inside a person's full name is no second mention of them.
        inside = {
            (h.candidate.person, h.field, i): h
            for h in reversed(hits)
            if h.verdict == "full"
            for i in range(h.first, h.last + 1)
        }
        hits = [hit for hit in hits if inside.get((hit.candidate.person, hit.field, hit.index), hit) is hit]
        for hit in hits:
            if hit.verdict is None:
                hit.verdict = self._judge_bare(hit, evidence[_family(hit)], hit.candidate.person in named)
        return self._settle(hits)

    def _hits(self, field_name: str, words: Words, places: list[int]) -> list[_Hit]:
        hits: list[_Hit] = []
        latest: dict[Name, _Hit] = {}
        for i in places:
            for candidate in self._index.candidates(word := words[i], words):
                name = candidate.name
                previous = latest.get(name) if len(name.surnames) > 1 else None
                if previous and previous.last == i - 1 and (words.follows(i) or words.hyphenated(i)):
                    previous.last = i
                elif word.capital or self._is_lower_case_name(words, i, name):
                    hits.append(_Hit(candidate, field_name, words, i, i, i, _own_cases(candidate)))
                    latest[name] = hits[-1]
        return hits

    def _is_lower_case_name(self, words: Words, index: int, name: Name) -> bool:
        before = words[index - 1] if words.hyphenated(index) else words.before(index)
        if before is None or before.key not in name.given_forms:
            return False
        ordinary = self.pack.is_common(before) and self.pack.is_common(words[index])
        return name.whole_only or not (before.capital or ordinary)

    def _judge_in_place(self, hit: _Hit, evidence: _Evidence) -> Match | Reason | None:
        """Decide what the neighbouring words alone can; None leaves a bare surname to the article."""
        (person, name, cases), words, pack = hit.candidate, hit.words, self.pack
        start = (
            neighbours.own_name_start(words, hit.index, name, cases, hit.own_cases) if hit.own_cases else None
        )
        end = neighbours.reversed_name_end(words, hit.last, name) if start is None else None
        full = start is not None or end is not None
        hit.first, hit.last = hit.first if start is None else start, end or hit.last
        junior = neighbours.is_junior(words, hit.last, pack, full=full)
        rivals = set() if full else neighbours.other_given_name(words, hit.index, pack, cases)
        if rivals and not name.given:
            hit.first, rivals = hit.index - 1, set()  # the user gave no given name, so any will do
        if full and name.junior and not junior:
            rivals = {"male"}
        if full or not rivals or neighbours.is_plainly_a_name(words, hit.index - 1, pack):
            evidence.rivals |= rivals
        else:
            evidence.doubtful_rivals |= rivals
        if junior and not name.junior:
            rivals = {"male"}  # but the bare surname stays the elder's
        if self._is_excluded(hit, person):
            return "excluded"
        if rivals:
            if not full and (before := words.before(hit.first)) and before.capital:
                hit.first -= 1
            hit.last += junior
            return "namesake"
        if neighbours.names_a_place(words, hit.first, hit.last, pack, hit.own_cases):
            return "place or thing"
        if full or (junior and name.junior):
            hit.last += junior
            return "full"
        if neighbours.is_first_name(words, hit.last, pack):
            evidence.used_as_first_name = True
            hit.last += 1
            return "first name"
        word = words[hit.index]
        # "Kosova" could be made from Kos, but it is the place.
        by_accident = pack.is_thing(word) and word.key.startswith(
            (name.surnames[-1].key + "ov", name.surnames[-1].key + "ev")
        )
        if by_accident or pack.names_no_one(words, hit.index, hit.own_cases):
            return "place or thing"
        while words.follows(hit.first) and words[hit.first - 1].key in PARTICLES - pack.stop_words:
            hit.first -= 1
        return None

    def _judge_bare(self, hit: _Hit, evidence: _Evidence, named: bool) -> Match | Reason:
        (_, name, cases), words, pack = hit.candidate, hit.words, self.pack
        word = words[hit.index]
        titled = neighbours.title_genders(words, hit.first, pack, cases)
        genders = set(cases) & (titled or set(GENDERS))
        if not genders & set(name.genders):
            return "namesake"
        if len(genders) > 1 and "nom" in cases["male"] and (shown := pack.gender_shown(words, hit.index)):
            # A woman's surname is the same as an object, so only a feminine verb rules anyone out.
            if shown == "female" and "female" not in name.genders:
                return "namesake"
            genders = {shown} if shown in name.genders else genders
        if genders & evidence.rivals:
            return "ambiguous" if named else "namesake"
        if named:
            return "resolved"
        if name.needs_full or genders & evidence.doubtful_rivals:
            return "ambiguous"
        if not (titled or name.alias):
            ordinary = not words.capital_tells(hit.index) and pack.is_common(word)
            if ordinary or pack.is_thing(word) or evidence.used_as_first_name:
                return "ambiguous"
        return "surname-only"

    def _settle(self, hits: list[_Hit]) -> Found:
        """Give each word to the person with the strongest claim, and to no one where claims are equal."""
        claims: dict[tuple[str, int], list[_Hit]] = defaultdict(list)
        for hit in hits:
            claims[hit.field, hit.index].append(hit)
        found = Found([], [])
        for rivals in claims.values():
            rivals.sort(key=_strength, reverse=True)
            best = {hit.candidate.person: hit for hit in reversed(rivals)}.values()
            winners = [hit for hit in best if _strength(hit) == _strength(rivals[0])]
            for hit in best:
                person, (start, end) = self.people[hit.candidate.person], hit.span
                match hit.verdict:
                    case "full" | "resolved" | "surname-only" if winners == [hit]:
                        found.mentions.append(Mention(person, hit.field, start, end, hit.verdict))
                    case "full" | "resolved" | "surname-only" | None:
                        reason: Reason = "ambiguous" if hit in winners else "namesake"
                        found.left_out.append(LeftOut(person, hit.field, start, end, reason))
                    case _:
                        found.left_out.append(LeftOut(person, hit.field, start, end, hit.verdict))
        return found

    def _phrase_forms(self, phrase: str) -> list[set[str]]:
        """For each word of a phrase, the keys of all its forms."""
        declensions = (self.pack.given_forms, self.pack.surname_forms)
        return [
            {
                fold(form)
                for decline in declensions
                for gender in GENDERS
                for form in decline(word.spelled, gender)
            }
            for word in self.pack.words(phrase).items
        ]

    def _is_excluded(self, hit: _Hit, person: int) -> bool:
        for phrase in self._exclusions[person]:
            for start in range(max(hit.index - len(phrase) + 1, 0), hit.index + 1):
                run = hit.words.run(start, start + len(phrase))
                if len(run) == len(phrase) and all(
                    w.key in keys for w, keys in zip(run, phrase, strict=True)
                ):
                    hit.first, hit.last = start, start + len(phrase) - 1
                    return True
        return False


def _own_cases(candidate: Candidate) -> frozenset[str]:
    return frozenset().union(*[candidate.cases.get(gender, ()) for gender in candidate.name.genders])


def _family(hit: _Hit) -> tuple[int, str]:
    return hit.candidate.person, hit.candidate.name.surnames[-1].key


def _strength(hit: _Hit) -> int:
    return _STRENGTH.get(hit.verdict or "", -1)
