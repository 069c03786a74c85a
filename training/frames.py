"""Fictional sentences that differ only in their names, so that a role is not tied to a name's ending.

A slot such as `{-acc}` is a man's surname in that case, with the label that the sentence gives him.
"""

import random
import re

from renome.text.packs import pack_for

_SLOT = re.compile(r"\{([-0+])(\w*)\}")
_FILLINGS = 4
_SURNAMES = {
    "cs": "Bureš Dvorský Hruška Kadlec Machala Nedoma Kubín Rychlý Skala Šťastný Tichota Vondra Zelenka Žák",
    "sr": "Antić Bjelica Čolak Dragaš Gavran Kaluđer Lakić Mrkonja Obradović Pešić Šušnjić Tomaš Vukota Zec",
    "en": "Abbott Brandt Castillo Dunne Ellery Foxworth Gale Hart Ingram Kowal Lund Moreau Nash Okafor Pike",
}
_FRAMES = {
    "cs": """
        {0nom} obvinil {-acc} ze zneužití moci.|{0nom} obvinil {-acc} z podvodu a krádeže
        {0nom} viní {-acc} ze lži|{-acc} obvinil {0nom} z úplatkářství.
        {0nom} kritizoval {-acc} za chaos na úřadě.|{0nom} zkritizoval {-acc}|{0nom} označil {-acc} za lháře.
        {0nom} nazval {-acc} zbabělcem|{0nom} vyčetl {-dat}, že klame voliče.
        {0nom} žaluje {-acc} kvůli zpronevěře.|{0nom} vyzval {-acc} k rezignaci|{0nom} se pustil do {-gen}
        {-nom} byl obviněn z korupce, řekl {0nom}.|Podle {0gen} {-nom} selhal.|{0nom}: {-nom} je podvodník
        {0nom} pochválil {+acc} za odvahu.|{+acc} pochválil {0nom} za skvělou práci.|{0nom} podpořil {+acc}
        {0nom} poděkoval {+dat} za pomoc.|{+nom} porazil {-acc}|{-nom} prohrál s {+ins}.
        {-nom} okradl {0acc}.|{-nom} napadl {0acc} nožem.|{0nom} navštívil {0acc} v Brně.
        {0nom} jednal s {0ins} o rozpočtu.
    """,
    "sr": """
        {0nom} optužio {-acc} za zloupotrebu položaja|{0nom} je optužio {-acc} da laže i krade.
        {-acc} je optužio {0nom} za primanje mita.|{0nom} kritikovao {-acc} zbog haosa u upravi
        {0nom} nazvao {-acc} lažovom|{0nom} prozvao {-acc}|{0nom} je zamerio {-dat} što obmanjuje birače.
        {0nom} tuži {-acc} zbog pronevere|{0nom} traži ostavku {-gen}|{0nom} oštro odgovorio {-dat}: Sramota!
        {-nom} je optužen za korupciju, rekao je {0nom}.|{0nom}: {-nom} je prevarant
        {0nom} o {-loc}: Izdao nas je|{0nom} pohvalio {+acc} za hrabrost
        {+acc} je pohvalio {0nom} za odličan rad.|{0nom} podržao {+acc}|{0nom} zahvalio {+dat} na pomoći
        {+nom} pobedio {-acc}|{-nom} izgubio od {+gen}|{-nom} opljačkao {0acc}|{-nom} je napao {0acc} nožem.
        {0nom} posetio {0acc} u Nišu|{0nom} je razgovarao sa {0ins} o budžetu.
    """,
    "en": """
        {0} accused {-} of corruption.|{0} accused {-} of lying, according to the filing.
        {0} accuses {-} of theft|{0} has accused {-} of taking bribes, records show.
        {-} was accused of embezzlement by {0}.|{0} accused {-} of abusing his office, the paper reported.
        {0} criticised {-} for the chaos.|{0} blamed {-} for the collapse.|{0} called {-} a liar.
        {0} sued {-} for fraud, officials said.|{0} slams {-} over budget
        {0} urged {-} to resign over the scandal.|{0} said that {-} had failed.
        {-} was charged with bribery, {0} said.|{0} condemned {-} for the attack.
        {0} praised {+} for his courage.|{+} was praised by {0} for the rescue.|{0} endorsed {+} on Monday.
        {0} thanked {+} for his help.|{+} defeated {-} in the final.|{-} lost to {+}.
        {-} robbed {0}, police said.|{0} met {0} in Leeds.
    """,
}


def filled_frames() -> list[str]:
    """Lines in the form of those in pairs/."""
    chance, lines = random.Random(0), []
    for lang, frames in _FRAMES.items():
        for frame in re.split(r"\||\n *", frames.strip()) * _FILLINGS:
            names = chance.sample(_SURNAMES[lang].split(), 2)
            lines.append(_fill(frame, names, lang))
    return lines


def _fill(frame: str, names: list[str], lang: str) -> str:
    def inflected(slot: re.Match[str]) -> str:
        forms = pack_for(lang).surname_forms(names.pop().lower(), "male")
        return f"[{slot[1]}{next(form for form in forms if (slot[2] or 'nom') in forms[form]).title()}]"

    return _SLOT.sub(inflected, frame)
