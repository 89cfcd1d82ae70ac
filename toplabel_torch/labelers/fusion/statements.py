"""Cuts a sentence into the simple statements that it makes outright. What the grammar below cannot read is left."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from toplabel_torch.records import Sentence
from toplabel_torch.text.stopwords import NEGATORS, word_set
from toplabel_torch.text.tagging import Word, tag

MAX_WORDS = 45

# A sentence that asks, supposes, reports or makes an exception does not assert its clauses.
_HEDGED = re.compile(
    r"\?|\b(?:if|unless|until|till|when|whenever|once|except|provided|assuming|as long as|whether|whilst|wish|hope[ds]?"
    r"|thought|said|says?|told|claim(?:s|ed)?|heard|supposed(?:ly)?|expect(?:ed)?|doubt|maybe|perhaps|otherwise"
    r"|at first|initially|sometimes)\b",
    re.IGNORECASE,
)

# Each word becomes one letter, so that the grammar is a few regular expressions.
_BY_WORD = {
    word: letter
    for letter, words in {
        "D": "the my our its their your",
        "d": "this these",
        "a": "a an",
        "Q": "no every any all some",
        "S": "i we they",
        "P": "it",
        "O": "them me us everything anything nothing anyone everyone",
        "B": "is are was were am 're 'm",
        "H": "has have had 've",
        "M": "do does did can ca will wo would",
        "n": "not n't never",
        "T": "to",
        "I": "of in on at for with from after within without during into by",
        "C": "and",
        "b": "but though although yet however",
        "+": "also",
        ".": "; because",
        "t": "than",
        "m": "much far",
        "L": "very really extremely quite pretty super too so fairly incredibly always highly",
        # These lean on something outside the clause.
        "X": "other another same such either neither then there here again still even only else more less as that those"
        " he she him her his you one ones former latter latest first second last next instead now rest be been being",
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

_NOUN = r"(?:(?:[Dda]|Q[Dd]?)?#?(?:L*J){0,2}N{1,3}|[POd])"
_PHRASES = rf"(?:[IT]{_NOUN}){{0,2}}"
_TO_DO = rf"T[vV](?:U|C[vV])?{_NOUN}?"
_ADJECTIVE = rf"n?(?:[LR]{{0,2}}(?:J|(?<=[LR])E|E(?=I))(?:{_TO_DO})?{_PHRASES}|m?Kt{_NOUN})"
_IDENTITY = rf"n?L?(?:a|D(?=J))(?:L*J){{0,2}}N{{1,2}}{_PHRASES}"
_VERB = r"[LR]?(?:V|H(?=[DdaQ#]|L*J*N)|Mn?[LR]?[vVH]|Hn?[LR]?E)"
_ACTION = rf"{_VERB}(?:U|G)?{_NOUN}?U?(?:L*[JR])?(?:{_TO_DO})?{_PHRASES}"
_ENDS = r"(?=\+?(?:[.,C]|b[DSPd]|$))"

_NOUN_IN_DISGUISE = re.compile(r"(?<=D)J(?=[BH.]|$)")  # "The exterior is".
_SUBJECT = re.compile(r"(?:[Dd]?J?N{1,3}(?:IDN{1,2})?|[SPd])(?=\+?(?:B|[LR]?[VHM]))")
_COPULA = re.compile(r"\+?(B)")
_QUALITY = re.compile(rf"\+?({_ADJECTIVE}|{_IDENTITY}){_ENDS}")
_DEED = re.compile(rf"\+?({_ACTION}){_ENDS}")
_JOINT = re.compile(r",?C|,")
_OPENING = re.compile(r"^[,.Cb+]*(?:R,)?|[,.Cb]+")
_SINGULAR_VERBS = word_set("is was has does 's")
_PLURAL_VERBS = word_set("are were have do 're 've")

Words = tuple[str, ...]


@dataclass(frozen=True)
class Statement:
    """One thing said of one subject, in lower case. With no `copula`, the predicate holds its own verb."""

    subject: Words
    copula: Words
    predicate: Words
    shape: str  # The predicate's letters.
    tense: str
    source: int

    @property
    def about(self) -> Words:
        """Equal for statements whose predicates may share a subject."""
        if self.pronoun:
            return ({"this": "it", "these": "they"}.get(self.subject[0], self.subject[0]),)
        return self.subject[self.determined :]

    @property
    def pronoun(self) -> bool:
        return len(self.subject) == 1 and self.determined

    @property
    def determined(self) -> bool:
        return _BY_WORD.get(self.subject[0], "N") in "DdSP"

    @property
    def negated(self) -> bool:
        return not NEGATORS.isdisjoint(self.predicate)

    @property
    def gist(self) -> Words:
        """The predicate without its intensifiers: equal for statements that make the same point."""
        kept = (word for word, letter in zip(self.predicate, self.shape, strict=True) if letter != "L" or word == "too")
        return tuple("not" if word == "n't" else word for word in kept)


def statements(sentence: Sentence) -> list[Statement]:
    if len(sentence.text.split()) > MAX_WORDS or _HEDGED.search(sentence.text):
        return []
    words = tag(sentence.text)
    texts = tuple(word.text.lower().replace("’", "'") for word in words)
    letters = _NOUN_IN_DISGUISE.sub("N", "".join(map(_letter, texts, words)))
    found: list[Statement] = []
    for opening in _OPENING.finditer(letters):
        # "The noise from the street and the bar was loud" says nothing of the bar.
        stands_alone = opening.start() == 0 or re.search("[BVHM]", letters[: opening.start()])
        subject = _SUBJECT.match(letters, opening.end())
        # Late in a sentence, "it" is whatever the sentence has just named.
        if subject and subject[0] in ("P", "d", "S") and "N" in letters[: opening.start()]:
            continue
        if subject and stands_alone and NEGATORS.isdisjoint(texts[: opening.start()]):
            for copula, span in _predicates(letters, subject.end()):
                verb = words[copula] if copula.stop else [word for word in words[span] if word.tag[:2] in ("VB", "MD")]
                # In "It is hard to open the lid", "it" is nothing.
                if subject[0] == "P" and copula.stop and re.search("T[vV].*[NOPd]", letters[span]):
                    break
                if verb and _agree(words[subject.start() : subject.end()], verb[0]):
                    subject_words, tense = texts[subject.start() : subject.end()], verb[0].tag
                    found.append(
                        Statement(subject_words, texts[copula], texts[span], letters[span], tense, sentence.id)
                    )
    return found


def _letter(text: str, word: Word) -> str:
    if text == "'s":
        return "B" if word.tag == "VBZ" else "X"
    return _BY_WORD.get(text) or _BY_TAG.get(word.tag, "X")


def _predicates(letters: str, at: int) -> Iterator[tuple[slice, slice]]:
    """The copula and the span of each predicate in the list that starts here."""
    copula = slice(0)
    while True:
        if verb := _COPULA.match(letters, at):
            copula, at = slice(*verb.span(1)), verb.end()
        found = _QUALITY.match(letters, at) if copula.stop else None
        if not found and not verb:
            copula, found = slice(0), _DEED.match(letters, at)
        # A lone verb has usually lost its object: "I washed and dried it". "But" may take the claim back.
        if not found or len(found[1]) == 1 > copula.stop or re.match(",b(?![DSPd])|,?b[SPd]", letters[found.end() :]):
            return
        yield copula, slice(*found.span(1))
        joint = _JOINT.match(letters, found.end())
        # The reach of a negation over a list is unclear, and so is that of a phrase: "good for soup and cheap cuts".
        if not joint or re.search("[nQIT]", found[1]):
            return
        at = joint.end()


def _agree(subject: Sequence[Word], verb: Word) -> bool:
    head = next((before for before, word in pairwise(subject) if word.tag == "IN"), subject[-1])
    noun, text = head.text.lower(), verb.text.lower().replace("’", "'")
    if noun == "i":
        return verb.tag != "VBZ" and text not in ("are", "were")
    plural = head.tag in ("NNS", "NNPS") or noun in ("we", "they", "these")
    if verb.tag == "VBZ" or text in _SINGULAR_VERBS:
        return not plural
    return plural or not (verb.tag in ("VBP", "VB") or text in _PLURAL_VERBS)
