"""Flat noun, verb and adjective phrases, found by regular expressions over Penn Treebank tags."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from toplabel_torch.english.stopwords import NEGATORS
from toplabel_torch.english.tagging import Word


class Chunk(NamedTuple):
    """`words[start:end]`. `kind` is "NP", "VP" or "ADJP"."""

    start: int
    end: int
    kind: str


# One letter a word, so that a match's span is a span of words. A negator is "x", and any other word ".".
_TAGS = {
    "d": "DT PDT PRP$",
    "c": "CD",
    "j": "JJ JJR JJS",
    "n": "NN NNS NNP NNPS",
    "s": "POS",
    "r": "RB RBR RBS",
    "v": "VB VBD VBP VBZ MD",
    "g": "VBG VBN",
    "p": "RP",
    "t": "TO",
}
_LETTERS = {tag: letter for letter, tags in _TAGS.items() for tag in tags.split()}
# A participle modifies a noun only after a determiner or adjective: "a broken lid", but "stopped making coffee".
_NOUN_PHRASE = r"(?:r*xr*)? (?:d{1,2} (?:r*g)?)? (?:r*jg?|c)* n+ (?:s[jc]*n+)* (?:c(?![jn]))?"
_NOUNLESS_PHRASE = r"(?:r*xr*)? d{1,2} r* j+"  # "not the best"
_ADJECTIVE_PHRASE = r"[rx]* j+"
# A negator after the verb goes to the phrase that it negates, if one follows: "is | not very loud".
_VERB_PHRASE = r"[rx]* [vg] (?:[rx]* t? [vg])* p? (?:[rx]++ (?![dcjn]))?"
_CHUNK = re.compile(
    f"(?P<NP>{_NOUN_PHRASE}|{_NOUNLESS_PHRASE}) | (?P<ADJP>{_ADJECTIVE_PHRASE}) | (?P<VP>{_VERB_PHRASE})", re.VERBOSE
)


def chunks(words: Sequence[Word]) -> list[Chunk]:
    """A sentence's phrases, in order and without overlap. Pronouns, prepositions and marks belong to none."""
    # After a negator these words are adverbs: "not that good", "not as loud".
    letters = re.sub("(?<=x)a(?=r*j)", "r", "".join(map(_letter, words)))
    return [Chunk(*match.span(), str(match.lastgroup)) for match in _CHUNK.finditer(letters)]


def _letter(word: Word) -> str:
    text = word.text.lower().replace("’", "'")
    if text in NEGATORS and word.tag[:2] not in ("NN", "MD", "VB"):
        return "x"
    return "a" if text in ("as", "so", "that") and word.tag == "IN" else _LETTERS.get(word.tag, ".")
