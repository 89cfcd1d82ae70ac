"""English function words. Words that reviews use for content ("well", "back", "top") are left out."""

from functools import lru_cache

from toplabel_torch.english.tokens import is_address


def word_set(text: str) -> frozenset[str]:
    """A word list written as running text."""
    return frozenset(text.split())


NEGATORS = word_set("barely hardly neither never no nobody none nor not nothing nowhere rarely scarcely without")

STOP_WORDS = NEGATORS | word_set(
    """
    a an the this that these those all another any both each either every few many more most much other
    others own same several some such

    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself she
    her hers herself it its itself they them their theirs themselves one ones anybody anyone anything
    everybody everyone everything somebody someone something

    how what whatever when whenever where whereas wherever whether which whichever who whoever whom whose why

    am is are was were be been being have has had having do does did doing can could may might must ought
    shall should will would 's

    about above across after against along among amongst around as at before behind below beneath beside
    besides between beyond by despite down during except for from in into of off on onto out over per
    since than through throughout thru till to toward towards under until unto up upon versus via vs with
    within

    although and because but if or so though unless while whilst yet

    again almost already also always anyhow anyway anyways anywhere else elsewhere etc even ever everywhere
    furthermore hence here however indeed instead just maybe meanwhile moreover nevertheless nonetheless
    now often once only otherwise perhaps quite rather really somehow sometimes somewhat somewhere still
    then there thereafter thereby therefore thus too very
    """
)


@lru_cache(2**16)
def is_content(word: str) -> bool:
    """Whether a norm can say what a text is about."""
    return len(word) > 1 and word not in STOP_WORDS and any(map(str.isalpha, word)) and not is_address(word)
