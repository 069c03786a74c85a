"""Words that stand where a name could: a lone given name, a pronoun, an office, a party or a state.

The model never sees the name, so once such a word is hidden its sentence teaches like any other. They open up
the many sentences of the corpora that name no one in full.
"""

from collections.abc import Iterator
from functools import cache

import regex

from renome.text.packs import pack_for
from training.candidates import Pointer, articles, candidates, sentences_of
from training.corpora import Article

_OFFICES = {
    "cs": "premiér|prezident|ministr|starost|primátor|hejtman|poslan[e]?c|politik|kandidát|podnikatel"
    "|trenér|miliardář|zpěva[čk]k?|zpěvák|here[cč]k?|soudc|exprezident|expremiér|senátor|hráč",
    "sr": "premijer|preds(?:j)?ednik|minist[a]?r|gradonačelnik|političar|pevač|pjevač|starlet|glum[a]?c"
    "|glumic|voditelj|manekenk|fudbaler|teniser|trener|biznismen|zastupnik|poslanik|novinar|sudij|župan",
}
_ENDINGS = "(?:k|ic)?(?:a|e|i|u|y|om|em|ovi|ou)?"
_PARTIES = {
    "cs": "ANO|ODS|SPD|ČSSD|STAN|KSČM|Pirát[iůy]",
    "sr": "(?:HDZ|SDP|SDA|SNSD|SNS|SDS|PDP|SBB|SPS|DF|NiP|DP)(?:-(?:a|u|om))?|Most(?:a|u)?|Možemo",
}
_OTHERS = {
    "cs": "[Oo]na?|něj|něho|němu|ním|[Vv]lád(?:a|y|u|ě|ou)|Rusk(?:o|a|u|em)|Moskv[ayu]|Čín[ayu]|Hamás|Izrael"
    "|Spart[ayu]|Slavi[ei]|[Pp]olicie|[Oo]pozice|muž|žena|řidič|mladík",
    "sr": "(?i:ona?|njega|njemu|njoj|nju|njom|njim|vlad[aeiu]|policij[aeiu]|opozicij[aeiu]|muškarac|mladić"
    "|(?:srbij|rusij|amerik|prištin|moskv|kin|zvezd|hrvatsk)[aeiu]|partizan|nato)",
}


def stand_ins(lang: str) -> list[Pointer]:
    """Each distinct sentence and word once."""
    named = {(p.corpus, p.article, at) for p in candidates() for at in range(p.start, p.end)}
    found = (p for article in articles().values() if article.lang == lang for p in _within(article))
    return list({p.target: p for p in found if (p.corpus, p.article, p.start) not in named}.values())


@cache
def _pattern(lang: str) -> regex.Pattern[str]:
    alone = r"(?![ -](?:\p{Ll}+ ){0,2}\p{Lu}\p{Ll})"  # else it is the title of someone who is named
    listed = rf"(?:(?i:(?:{_OFFICES[lang]}){_ENDINGS})|{_PARTIES[lang]}|{_OTHERS[lang]})\b{alone}"
    return regex.compile(rf"\b(?:{listed}|(?P<given>\p{{Lu}}\p{{Ll}}{{2,}})\b(?! \p{{Lu}}))")


def _within(article: Article) -> Iterator[Pointer]:
    pack = pack_for(article.lang)
    for first, last in sentences_of(article):
        for found in _pattern(article.lang).finditer(article.text, first, last):
            if found["given"]:
                word = pack.words(found[0])[0]
                if word.key not in pack.given_names or pack.is_common(word) or pack.is_thing(word):
                    continue
            yield Pointer(article.corpus, article.number, first, last, *found.span())
