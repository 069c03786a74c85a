"""The forms of Serbian, Croatian and Bosnian names, in Latin. Where usage wavers, every variant is made."""

import re

from renome.text.packs import CASES, Forms, Gender, add_forms

_NOUN = "a:gen,acc u:dat,loc"
_A_NOUN = "a:nom e:gen i:dat,loc u:acc om:ins"
_ADJECTIVE = "og:gen,acc oga:gen,acc om:dat,loc ome:dat,loc im:ins"
_FEMININE_ADJECTIVE = "a:nom e:gen oj:dat,loc u:acc om:ins"
_POSSESSIVE = " ".join(
    f"{e}:poss" for e in ["", "a", "o", "i", "e", "u", "og", "oga", "om", "ome", "oj", "im", "ih"]
)

# Plain c, s and z may be ć, š and ž typed without accents.
_SOFT_ENDS = tuple("ćčđšžjcrsz")
_DEVOICED = {"b": "p", "z": "s", "ž": "š", "g": "k"}


def surname_forms(name: str, gender: Gender) -> Forms:
    if gender == "male":
        return _masculine(name, given=False)
    forms = given_forms(name, gender)
    if name.endswith("a"):
        forms[name] = CASES
        if re.search("([oe]v|[sc]k|in)a$", name):
            add_forms(forms, name[:-1], _FEMININE_ADJECTIVE)
        else:
            add_forms(forms, name[:-1] + "in", _POSSESSIVE)
        return forms
    # A woman's surname does not decline, so the press makes one that does: Brnabićeva, Brnabićka.
    stem = name + "j" if name.endswith("i") else name.removesuffix("o")
    for suffix in ("ev", "ov") if stem.endswith(_SOFT_ENDS) else ("ov",):
        add_forms(forms, stem + suffix, _FEMININE_ADJECTIVE)
    if name.endswith(("ić", "ic")):
        add_forms(forms, name + "k", _A_NOUN)
        add_forms(forms, name + "kin", _POSSESSIVE)
    return forms


def given_forms(name: str, gender: Gender) -> Forms:
    if gender == "male":
        return _masculine(name, given=True)
    if not name.endswith("a"):
        return {name: CASES}
    forms: Forms = {}
    add_forms(forms, name[:-1], _A_NOUN)
    return forms


def _masculine(name: str, *, given: bool) -> Forms:
    forms: Forms = {name: frozenset({"nom"})}
    possessives = []
    if name.endswith("a") or (given and name.endswith(("jo", "vo", "ro", "le", "te", "pe"))):
        add_forms(forms, name[:-1], _A_NOUN.removeprefix("a:nom"))
        possessives = (
            [name[:-1] + "in", re.sub("c.$", "čin", name)] if name.endswith("ca") else [name[:-1] + "in"]
        )
    if re.search("[scčš]ki$", name):
        add_forms(forms, name[:-1], _ADJECTIVE)
    for stem in _stems(name):
        add_forms(forms, stem, _NOUN + " om:ins")
        possessives.append(stem + "ov")
        if stem.endswith(_SOFT_ENDS) or name.endswith("e"):
            add_forms(forms, stem, "em:ins")
            possessives += {stem + "ev", re.sub("c$", "č", stem) + "ev"}
        if name.endswith(("ov", "ev", "in")):
            add_forms(forms, stem, "im:ins")
        if stem.endswith("v"):
            possessives.append(stem + "ljev")
    for possessive in () if given else sorted(possessives):
        add_forms(forms, possessive, _POSSESSIVE)
    return forms


def _stems(name: str) -> list[str]:
    """The stems that take the endings of a masculine noun."""
    if name.endswith("a"):
        return []
    if name.endswith(("i", "y")):
        return [name + "j", name] if name.endswith("y") else [name + "j"]
    if name.endswith("io"):
        return [name[:-1] + "j"]
    if name.endswith("o"):
        return [name[:-1], name]
    if name.endswith("e"):
        return [name[:-1], name, name + "t"]
    mobile = re.fullmatch("(.*[aeiour].*?)([^aeiou])(a[ckr]|e[ck])", name)
    if mobile is None:
        return [name]
    start, consonant, last = mobile[1], mobile[2], mobile[3][1]
    variants = {consonant, consonant if last == "r" else _DEVOICED.get(consonant, consonant)}
    return [name, *(start + variant + last for variant in sorted(variants))]
