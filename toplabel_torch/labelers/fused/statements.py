"""Cuts a sentence into the simple statements that it makes outright. What the grammar below cannot read is left."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from toplabel_torch.english.stopwords import NEGATORS, word_set
from toplabel_torch.english.tagging import Word
from toplabel_torch.labelers.fused.letters import BY_WORD, Words, spell
from toplabel_torch.records import Sentence

_NOUN = r"(?:(?:[Dda]|Q[Dd]?)?#?(?:L*J){0,2}N{1,3}|[POd])"
_PHRASES = rf"(?:[IT]{_NOUN}){{0,2}}"
_TO_DO = rf"T[vV](?:U|C[vV])?{_NOUN}?"
_ADJECTIVE = rf"n?(?:[LR]{{0,2}}(?:J|(?<=[LR])EU?|E(?=I))(?:{_TO_DO})?{_PHRASES}|m?Kt{_NOUN})"
_IDENTITY = rf"n?L?(?:a|D(?=J))(?:L*J){{0,2}}N{{1,2}}{_PHRASES}"
_VERB = r"[LR]?(?:V|H(?=[DdaQ#]|L*J*N)|Mn?[LR]?[vVH]|Hn?[LR]?E)"
_ACTION = rf"{_VERB}(?:U|G)?{_NOUN}?U?(?:L*[JR])?(?:{_TO_DO})?{_PHRASES}"
_ENDS = r"(?=\+?(?:[.,C]|b[DSPd]|$))"

# "The lid of this pan" is the lid.
_SUBJECT = re.compile(r"([Dd]?J?N{1,3}(?:IDN{1,2})?|[SPd])(?:(?<=N)IdN{0,2})?(?=\+?(?:B|[LR]?[VHM]))")
_COPULA = re.compile(r"\+?(B)")
_QUALITY = re.compile(rf"\+?({_ADJECTIVE}|{_IDENTITY}){_ENDS}")
_DEED = re.compile(rf"\+?({_ACTION}){_ENDS}")
_JOINT = re.compile(r",?C|,")
_OPENING = re.compile(r"^[,.Cb+]*(?:[RX],)?|[,.Cb]+")
_NO_COPULA = slice(0)
_SINGULAR_VERBS = word_set("is was has does 's")
_PLURAL_VERBS = word_set("are were have do 're 've")


@dataclass(frozen=True)
class Statement:
    """One thing said of one subject, in lower case. With no `copula`, the predicate holds its own verb."""

    subject: Words
    copula: Words
    predicate: Words
    shape: str  # The predicate's letters.
    tense: str
    source: int
    implied: bool = False  # The sentence left out the subject or the copula, so it cannot lend them.

    @property
    def about(self) -> Words:
        """Equal for statements whose predicates may share a subject."""
        if self.pronoun:
            return ({"this": "it", "these": "they"}.get(self.subject[0], self.subject[0]),)
        name = self.subject[self.determined :]
        # "The size of the screen" is "the screen size".
        return (*name[3:], name[0]) if name[1:3] == ("of", "the") else name

    @property
    def pronoun(self) -> bool:
        return len(self.subject) == 1 and self.determined

    @property
    def determined(self) -> bool:
        return BY_WORD.get(self.subject[0], "N") in "DdSP"

    @property
    def negated(self) -> bool:
        return not NEGATORS.isdisjoint(self.predicate)

    @property
    def gist(self) -> Words:
        """The predicate without its intensifiers: equal for statements that make the same point."""
        kept = (word for word, letter in zip(self.predicate, self.shape, strict=True) if letter != "L" or word == "too")
        return tuple("not" if word == "n't" else word for word in kept)


def statements(sentence: Sentence) -> list[Statement]:
    words, texts, letters = spell(sentence.text)
    found: list[Statement] = []
    for opening in _OPENING.finditer(letters):
        # "The noise from the street and the bar was loud" says nothing of the bar.
        stands_alone = opening.start() == 0 or re.search("[BVHM]", letters[: opening.start()])
        subject = _SUBJECT.match(letters, opening.end())
        # Late in a sentence, "it" is whatever the sentence has just named.
        if subject and subject[0] in ("P", "d", "S") and "N" in letters[: opening.start()]:
            continue
        if subject and stands_alone and NEGATORS.isdisjoint(texts[: opening.start()]):
            name = slice(*subject.span(1))
            for copula, span in predicates(letters, subject.end()):
                verb = words[copula] if copula.stop else [word for word in words[span] if word.tag[:2] in ("VB", "MD")]
                # In "It is hard to open the lid", "it" is nothing.
                if subject[0] == "P" and copula.stop and re.search("T[vV].*[NOPd]", letters[span]):
                    break
                # Out of its sentence, the "it" of "The pan made it easy" points at nothing.
                if "P" in letters[span] and subject[0] != "S":
                    break
                if verb and _agree(words[name], verb[0]):
                    found.append(
                        Statement(texts[name], texts[copula], texts[span], letters[span], verb[0].tag, sentence.id)
                    )
    return found


def predicates(letters: str, at: int, copula: slice = _NO_COPULA) -> Iterator[tuple[slice, slice]]:
    """The copula and the span of each predicate in the list that starts here."""
    while True:
        if verb := _COPULA.match(letters, at):
            copula, at = slice(*verb.span(1)), verb.end()
        found = _QUALITY.match(letters, at) if copula.stop else None
        if not found and not verb:
            copula, found = _NO_COPULA, _DEED.match(letters, at)
        # A lone verb has usually lost its object: "I washed and dried it". "But" may take the claim back.
        retraction = ",b(?![DSPd])" if copula.stop else ",b(?!D)|b[SPd]"
        if not found or len(found[1]) == 1 > copula.stop or re.match(retraction, letters[found.end() :]):
            return
        yield copula, slice(*found.span(1))
        joint = _JOINT.match(letters, found.end())
        # The reach of a negation over a list is unclear, and so is that of a phrase: "good for soup and cheap cuts".
        if not joint or re.search("[nQIT]", found[1]):
            return
        # With no "and" to come, a comma may start a fragment about something else: "The mileage is good, quiet".
        if "C" not in letters[found.end() :]:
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
