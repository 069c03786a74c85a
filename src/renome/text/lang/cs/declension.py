"""The forms of Czech names. Where usage wavers (Bocek: Bocka, Boceka), every variant is made."""

import re

from renome.text.packs import CASES, Forms, Gender, add_forms

_HARD = "a:gen,acc ovi:dat,loc em:ins"
_SOFT = "e:gen,acc ovi:dat,loc em:ins i:voc"
_PRONOMINAL = "ho:gen,acc,poss mu:dat m:loc,ins"
_ADJECTIVE = "ý:nom,voc ého:gen,acc,poss ému:dat ém:loc ým:ins"
_FEMININE_ADJECTIVE = "á:nom,voc é:gen,dat,loc,poss ou:acc,ins"
_POSSESSIVE = " ".join(
    f"{e}:poss" for e in ["ův", "ova", "ovo", "ovu", "ovy", "ově", "ovi", "ovou", "ovým", "ových", "ovými"]
)

_SOFT_ENDS = tuple("žščřcjďťňćś")
_WAVERING_ENDS = (*"szxlc", "sh", "th", "ch", "ge", "cs")
_SOFTENED = {"ch": "še", "k": "ce", "h": "ze", "g": "ze", "r": "ře"}
_BEFORE_LOST_E = {"ně": "ň", "dě": "ď", "tě": "ť"}


def surname_forms(name: str, gender: Gender) -> Forms:
    return _masculine(name, given=False) if gender == "male" else _feminine_surname(name)


def unmarked_surname(name: str) -> str | None:
    """Merkelová -> Merkel: a woman may be written either way."""
    match = re.fullmatch("(.{3,})ov[áa]", name)
    return match[1] if match else None


def given_forms(name: str, gender: Gender) -> Forms:
    return _masculine(name, given=True) if gender == "male" else _feminine_given(name)


def _masculine(name: str, *, given: bool) -> Forms:
    forms: Forms = {name: frozenset({"nom"})}
    stems = []  # those that take the noun endings and make the possessive
    if adjective := re.fullmatch("(.{2,}?)(?:ý|yj|(?<=[sc]k)ij?|(?<=[^aeiou])y)", name):
        add_forms(forms, adjective[1], _ADJECTIVE)
        if name.endswith("j"):
            add_forms(forms, adjective[1], "yj:nom ij:nom")
    if name.endswith(("í", "i", "y", "é", "e", "ě")):
        add_forms(forms, name, _PRONOMINAL)
    if name.endswith("a"):
        soft = name[:-1].endswith(_SOFT_ENDS)
        add_forms(forms, name[:-1], f"{'i' if soft else 'y'}:gen ovi:dat,loc u:acc o:voc ou:ins")
        if name.endswith(("ďa", "ťa", "ňa")):
            add_forms(forms, _plain_end(name[:-1]), "i:gen")
        stems = [name[:-1]]
    elif name.endswith("o"):
        stems = [name[:-1]]
    elif name.endswith(("e", "u")):
        stems = [name, name[:-1]]
    elif re.search("[aeo]y$", name) or not name.endswith(("ý", "í", "i", "y", "é", "ě", "ů", "yj")):
        stems = [name, *_without_mobile_e(name, given=given)]
        stems += re.findall("^(.{4,})[ou]s$", name)  # Kyriakos, Kyriaka
    for stem in stems:
        if not name.endswith("a"):
            soft, wavering = stem.endswith(_SOFT_ENDS), stem.endswith(_WAVERING_ENDS)
            if soft or wavering or stem.endswith("y"):
                add_forms(forms, stem, _SOFT + (" i:dat,loc" if given else ""))
            if stem.endswith(tuple(_BEFORE_LOST_E.values())):
                add_forms(forms, _plain_end(stem), "ě:gen,acc ěm:ins i:voc")
            if not soft or wavering or stem != name:
                vocative = "u" if stem.endswith(("k", "h", "g")) else "e"
                add_forms(forms, stem, f"{_HARD} {vocative}:voc" + (" u:dat,loc" if given else ""))
        if not given:
            add_forms(forms, stem, _POSSESSIVE)
    return forms


def _plain_end(stem: str) -> str:
    """Before i and ě the caron moves off the consonant: Bystroň, Bystroně."""
    return stem[:-1] + "dtn"["ďťň".index(stem[-1])]


def _without_mobile_e(name: str, *, given: bool) -> list[str]:
    """Paroubek -> Paroubk, Vaněk -> Vaňk, Havel -> Havl. A name of one syllable keeps its e."""
    last = "kclr" if given else "kcl"
    match = re.fullmatch(f"(.*[aeiouyáéěíóúůýrl].*?)([^aeiouy][eě])([{last}])", name)
    return [match[1] + _BEFORE_LOST_E.get(match[2], match[2][0]) + match[3]] if match else []


def _feminine_surname(name: str) -> Forms:
    forms: Forms = {}
    if re.search("(á|[oe]va|[sc]ka)$", name):
        add_forms(forms, name[:-1], _FEMININE_ADJECTIVE)
        forms.setdefault(name, frozenset({"nom"}))
        if not re.search("[oe]va$", name):
            return forms
    # Czech gives a foreign woman's surname the ending -ová, or leaves it as it is.
    forms.setdefault(name, CASES)
    stems = {name, re.sub("[aeo]$", "", name), *_without_mobile_e(name, given=False)}
    for stem in sorted(stems):
        add_forms(forms, stem + "ov", _FEMININE_ADJECTIVE)
    return forms


def _feminine_given(name: str) -> Forms:
    forms: Forms = {name: frozenset({"nom"})}
    stem = name[:-1]
    if name.endswith("a"):
        add_forms(forms, stem, "u:acc o:voc ou:ins")
        if stem.endswith((*_SOFT_ENDS, "i", "e", "y")):
            add_forms(forms, stem, "i:gen,dat,loc e:gen,dat,loc y:gen ě:dat,loc")
        else:
            add_forms(forms, stem, "y:gen")
            softened = re.sub("(ch|[khgr])$", lambda end: _SOFTENED[end[0]], stem)
            dative = softened if softened != stem else stem + ("e" if stem.endswith(tuple("lsz")) else "ě")
            add_forms(forms, dative, ":dat,loc")
    elif name.endswith(("e", "ě")):
        add_forms(forms, stem, f"{name[-1]}:gen,voc i:dat,acc,loc í:ins")
    else:
        forms[name] = CASES
    return forms
