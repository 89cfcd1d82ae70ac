"""Spells a sentence with one letter a word, so that a grammar can be a few regular expressions."""

import re
from functools import lru_cache
from typing import NamedTuple

from toplabel_torch.english.tagging import Word, tag

MAX_WORDS = 45

# A sentence that asks, supposes, reports or makes an exception does not assert its clauses.
_HEDGED = re.compile(
    r"\?|\b(?:if|unless|until|till|when|whenever|once|except|provided|assuming|as long as|whether|whilst|wish|hope[ds]?"
    r"|thought|said|says?|told|claim(?:s|ed)?|heard|supposed(?:ly)?|expect(?:ed)?|doubt|maybe|perhaps|otherwise"
    r"|at first|initially|sometimes)\b",
    re.IGNORECASE,
)

BY_WORD = {
    word: letter
    for letter, words in {
        "D": "the my our its their your",
        "d": "this these",
        "a": "a an",
        "Q": "no every any all some",
        "S": "i we they",
        "P": "it",
        "O": "me us everything anything nothing anyone everyone",
        "B": "is are was were am 're 'm",
        "H": "has have had 've",
        "M": "do does did can ca will wo would",
        "n": "not n't never",
        "T": "to",
        "I": "of in on at for with from after within without during into by",
        "C": "and",
        "b": "but though although yet however",
        "+": "also",
        ".": "; because which",
        "t": "than",
        "m": "much far",
        "L": "very really extremely quite pretty super too so absolutely truly fairly incredibly always highly",
        # These lean on something outside the clause.
        "X": "other another same such either neither then there here again still even only else more less as that those"
        " he she them him her his you one ones former latter latest first second last next instead now rest"
        " be been being",
    }.items()
    for word in words.split()
}
_BY_TAG = {"NN": "N", "NNS": "N", "NNP": "N", "NNPS": "N", "JJ": "J", "JJS": "J", "RB": "R", "CD": "#", "RP": "U"}
_BY_TAG |= {
    "VBZ": "V",
    "VBP": "V",
    "VBD": "V",
    "VB": "v",
    "VBN": "E",
    "VBG": "G",
    "JJR": "K",
    "RBR": "K",
    ",": ",",
    ".": ".",
}

_IN_CONTEXT = (
    (re.compile(r"(?<=D)J(?=[BH.]|$)"), "N"),  # "The exterior is".
    (re.compile(r"(?<=[JN])L(?=[.,]|$)"), "+"),  # "It is quiet too".
    (re.compile(r"(?<=[,JN])L(?=[SPD])"), "."),  # "It is quiet, so we slept".
)

Words = tuple[str, ...]


class Spelling(NamedTuple):
    words: tuple[Word, ...]
    texts: Words  # In lower case.
    letters: str


@lru_cache(maxsize=1024)
def spell(text: str) -> Spelling:
    """Empty for a sentence that is too long to trust, or that does not assert its clauses."""
    words = () if len(text.split()) > MAX_WORDS or _HEDGED.search(text) else tuple(tag(text))
    texts = tuple(word.text.lower().replace("’", "'") for word in words)
    letters = "".join(map(_letter, texts, words))
    for pattern, letter in _IN_CONTEXT:
        letters = pattern.sub(letter, letters)
    return Spelling(words, texts, letters)


def _letter(text: str, word: Word) -> str:
    if text == "'s":
        return "B" if word.tag == "VBZ" else "X"
    return BY_WORD.get(text) or _BY_TAG.get(word.tag, "X")
