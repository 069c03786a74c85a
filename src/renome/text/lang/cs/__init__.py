"""Czech."""

import re
from pathlib import Path

from renome.text.lang.cs.declension import given_forms, surname_forms, unmarked_surname
from renome.text.packs import Pack, word_set
from renome.text.words import Words


def _names_no_one(words: Words, index: int, cases: frozenset[str]) -> bool:
    """`Babišovou` is his only before a noun that agrees with it; otherwise it is a woman's surname."""
    if cases != {"poss"} or not words[index].key.endswith("ovou"):
        return False
    following = words.after(index)
    return following is None or not following.key.endswith(("ou", "i"))


PACK = Pack(
    code="cs",
    folder=Path(__file__).parent,
    dictionary="cs",
    telltale=re.compile("[řěů]| (?:kter|js[eo]|byl|podle |jako |pro |když )"),
    abbreviations=word_set("aj apod atd hod kč kol max mil min ml mld odst sb spol st stol str tis"),
    leading_abbreviations=word_set(
        """arch bc cca csc čl doc dr gen ing judr kpt mgr mj mjr mudr mvdr nám např npor paeddr ph phdr
        plk popř por pozn pplk prof př resp rndr sv tel tj tzn tzv ul viz vs zejm"""
    ),
    stop_words=word_set(
        """a aby ale ani ano asi až bez bude budou by byl byla byli bylo byly být co což či další do ho i
        jak jako je jeho jej jejich její jen jenž ještě již jsem jsme jsou jste já k kam kde kdo když ke
        která které který kteří kvůli mezi mi mu má mají mít může na nad ne nebo než není nic o od on ona
        oni pak po pod podle pokud proti pro proto protože před přes při s sám se si svou své svůj ta tak také
        tam ten to tom tomu tu tím u už v ve více však vše z za ze že"""
    ),
    given_forms=given_forms,
    surname_forms=surname_forms,
    unmarked_surname=unmarked_surname,
    nominative_endings=("", "a", "o", "e", "ý", "á", "yj", "i", "ek", "ec", "el", "er", "ka", "ra"),
    oblique_ending=re.compile("(ov[iyueo]|ov[yi]m|ov[yi]ch|uv|[^aeiou]em|ou|eho|emu|ym|[^aeiouh]u)$"),
    surname_ending=re.compile("(ov(a|e|ou|i|y|u|o)|uv|[sc]k(y|a|e|ou|eho|emu|ym|yj)|eho|ny|ý|á)$"),
    feminine_ending=re.compile("(á|ov[aeé]|ovou|[sc]k(é|ou))$"),
    accents_in_endings=True,
    titles={
        "male": word_set(
            """pan prezident exprezident premiér expremiér ministr exministr předseda místopředseda poslanec
            europoslanec senátor hejtman primátor starosta kandidát generál šéf ředitel lídr kancléř
            guvernér soudce advokát profesor doktor trenér kouč herec zpěvák podnikatel miliardář mluvčí"""
        ),
        "female": word_set(
            """paní slečna prezidentka premiérka ministryně exministryně předsedkyně místopředsedkyně
            poslankyně europoslankyně senátorka hejtmanka primátorka starostka kandidátka šéfka ředitelka
            kancléřka soudkyně advokátka profesorka doktorka rektorka trenérka herečka zpěvačka mluvčí"""
        ),
    },
    places_before=word_set(
        """ulice ulici ul náměstí nábřeží třída třídě letiště letišti letištěm knihovna knihovny knihovně
        knihovnu stadion stadionu nadace nadaci institut institutu gymnázium gymnázia cena cenu ceny"""
    ),
    places_after=word_set(
        """ulice ulici ulicí náměstí nábřeží třída třídě třídy univerzita univerzity univerzitě univerzitu
        univerzitou nemocnice nemocnici nádraží most mostu mostě sady sadech gymnázium gymnázia tower
        brod brodě brodu brodem"""
    ),
    others_before=word_set(
        """sv svatý svatého svatému svatém svatým svatá svaté svatou apoštol apoštola bratři manželé
        manželů manželům manžele manželi"""
    ),
    juniors=word_set("jr junior juniora juniorovi juniorem ml mladší mladšího mladšímu mladším"),
    names_no_one=_names_no_one,
    negations=word_set("ne není neni nikoli nikoliv ani bez"),
    negative_prefix="ne",
    infinitive_ending="t",
)
