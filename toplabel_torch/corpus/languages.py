"""Evidence of a word's language. Telling English from the rest needs only each language's commonest words."""

import re

from toplabel_torch.english.stopwords import STOP_WORDS, word_set

# Common in another language, and neither English words nor usual in the names of things.
FOREIGN = word_set(
    """
    que muy pero por una unos unas está están estaba esta este esto estos fue más también todo todos porque
    cuando tiene tienen había nos sólo aunque desde hasta bueno buena buen excelente
    producto calidad precio recomiendo gusta gustó encanta funciona llegó habitación habitaciones

    und ist nicht sehr das ein eine einen einem einer ich wir sind auch aber für auf sich nach noch nur wie
    bei zum zur zu dem sie wird wurde kann schon oder wenn dass alles kein keine leider waren habe
    haben schlecht gutes gute guter produkt qualität zimmer

    très une nous avec dans pas qui sont mais je ce cette aux été était c'est j'ai n'est d'un
    d'une qu'il vous tout peu trop aussi chambre chambres produit qualité mauvais l'hôtel

    che molto è sono anche nel nella alla delle degli gli più questo questa abbiamo siamo tutto tutti
    ottimo ottima buono buona prodotto qualità consiglio

    não muito uma foi são você também ótimo ótima produto qualidade gostei recomendo quartos isso
    muita pelo pela

    het een niet zijn voor ook maar heel erg zeer goed goede wij ik naar aan bij dat deze geen wel kamer
    kamers hebben mooi

    och är att det inte mycket på för som jag ett från också og ikke jeg meget veldig har
    fra godt dårlig dålig hotellet ja ei että oli hyvä mutta erittäin
    """
)

# As common, but also met in English text: "La Quinta", "a la carte", "pro and con", "die".
BORROWED = word_set(
    """
    al au av af bien bom bon com con da de dei del della den der des di die dit dos du e el em en er es
    est et gut ha hat il la las le les lo los ma med met mi mit mucho na nada ne non o op os ou par
    para plus pour se si sin su sur sus te til um un van var vi von war y à é
    """
)

# English function words that the other languages here do not share.
ENGLISH = STOP_WORDS - word_set(
    "a all also am an as at be by do even for had has have he her i in is me mine my no of on once over per "
    "re so till to under ve via was we will"
)

_BEYOND_WESTERN_LATIN = re.compile("[\u0100-\u024f\u1e00-\u1effß]")
_OTHER_SCRIPT = re.compile("[\u0370-\u1dff\u1f00-\u1fff\u2e80-\ud7ff]")
_DENSE_SCRIPT = re.compile("[\u0e00-\u0eff\u2e80-\ud7ff]")


def foreignness(word: str) -> float:
    """1 for a word that marks another language in Latin script, a half for one that only hints at it."""
    if word in BORROWED:
        return 0.5
    if word in FOREIGN:
        return 1.0
    if word.isascii() or not word.isalpha():
        return 0.0
    return 1.0 if _BEYOND_WESTERN_LATIN.search(word) else 0.5


def words_in_other_script(word: str) -> float:
    """How many words of a non-Latin script a token holds. Chinese and Thai put no spaces between them."""
    if word.isascii():
        return 0.0
    return len(_DENSE_SCRIPT.findall(word)) / 2 or float(len(_OTHER_SCRIPT.findall(word)) > 1)
