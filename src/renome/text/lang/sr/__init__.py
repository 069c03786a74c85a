"""Serbian in both scripts. It serves Croatian and Bosnian too."""

import re
from pathlib import Path

from renome.text.lang.sr.declension import given_forms, surname_forms
from renome.text.packs import Gender, Pack, word_set
from renome.text.words import Words


def _gender_shown(words: Words, index: int) -> Gender | None:
    """The past tense agrees with its subject: `Vučić je rekla`, `rekao je Vučić`."""
    for auxiliary, verb in ((index + 1, index + 2), (index - 1, index - 2)):
        linked = words.follows(max(index, auxiliary)) and words.follows(max(auxiliary, verb))
        if linked and words[auxiliary].key == "je":
            participle = words[verb]
            if PACK.lemmas.get(participle.spelled, "").endswith(("ti", "ći")):
                if participle.key.endswith("la"):
                    return "female"
                if participle.key.endswith(("ao", "io", "eo", "uo")):
                    return "male"
    return None


PACK = Pack(
    code="sr",
    folder=Path(__file__).parent,
    dictionary="hbs",
    latin=True,
    telltale=re.compile("[ћђ]|ć[eu]| (?:koj[aeiu]|nije|kao|što|zbog|bio|još|који|која|није|као|због|је) "),
    abbreviations=word_set("din god itd mil min ml mlrd sl st str"),
    leading_abbreviations=word_set("br čl dipl doc dr gđa gen inž mr npr odn prim prof sv tel tj tzv ul vs"),
    stop_words=word_set(
        """a ako ali bez bi bila bili bilo bio biti će ćemo da do dok ga gde gdje i ih ili im ima iz ja je
        jer još ka kad kada kako kao ko kod koja koje koji koju li me mi mu na nad nakon nam nas ne nego
        neće ni nije nisu njegov o od oko on ona oni ova ovaj ovo pa po pod posle pre pred prema prije
        protiv s sa sam samo se si smo su sve svoj šta što ta taj tako te to u uz već više za zbog"""
    ),
    given_forms=given_forms,
    surname_forms=surname_forms,
    nominative_endings=("", "a", "o", "e", "i", "ac", "ak", "ar", "ec", "ek"),
    oblique_ending=re.compile(
        "(ic[aeu]|ic(em|ev.*)|ij[eu]m?|[^aeiou]om|[oe]v(og|oj|om|im|ih|[uoe])|sk(og|oj|im))$"
    ),
    surname_ending=re.compile(
        "(ic(|u|em|ev.*)|[^aeiou]?[ov]vic.*|[oe]v(|og|oj|om|im|ih)|[sc]k(i|og|om|im))$"
    ),
    feminine_ending=re.compile("(ić[e]v(a|e|oj|u|om)|[oe]va|ska)$"),
    titles={
        "male": word_set(
            """gospodin predsednik predsjednik potpredsednik premijer ministar poslanik zastupnik lider
            gradonačelnik direktor šef kandidat general kancelar ambasador advokat profesor doktor trener
            selektor glumac pevač teniser"""
        ),
        # Women are given masculine titles too.
        "female": word_set(
            """gospođa gospođica predsednica predsjednica potpredsednica premijerka ministarka ministrica
            poslanica zastupnica liderka gradonačelnica direktorka šefica kandidatkinja kancelarka
            ambasadorka advokatica profesorka doktorka glumica pevačica teniserka starleta
            ministar premijer potpredsednik poslanik direktor šef lider kandidat ambasador profesor advokat"""
        ),
    },
    places_before=word_set(
        """ulica ulici ulice ulicu ul bulevar bulevaru bulevara trg trgu aerodrom aerodromu aerodroma kej
        keju stadion stadionu stadiona fondacija fondacije institut instituta institutu škola školi
        nagrada nagradu nagrade"""
    ),
    places_after=word_set("ulica ulici ulice ulicu ulicom bulevar bulevaru trg trgu most mostu venac vencu"),
    others_before=word_set(
        """sv sveti svetog svetom svetim braća braće braći braću braćom porodica porodice porodici porodicu
        porodicom obitelj obitelji selo sela selu"""
    ),
    juniors=word_set("jr junior juniora ml mlađi mlađeg mlađem mlađim"),
    gender_shown=_gender_shown,
    negations=word_set(
        """ne ni niti nisam nisi nije nismo niste nisu neću nećeš neće nećemo nećete necu neces nece necemo
        necete nemam nemaš nemas nema nemamo nemate nemaju nemoj nemojmo nemojte"""
    ),
)
