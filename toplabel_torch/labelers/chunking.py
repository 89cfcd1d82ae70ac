"""Flat noun, verb and adjective phrases by NLTK's chunker, for the methods of both papers."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from toplabel_torch.english.stopwords import NEGATORS
from toplabel_torch.english.words import Word

# A negator has the tag NOT. A participle modifies a noun only after a determiner: "a broken lid", not "making coffee".
# The stages run in order, so a negator after a verb goes to the phrase that follows: "is | not very loud".
_GRAMMAR = r"""
NP:   {(<RB.*>*<NOT><RB.*>*)?(<P?DT|PRP\$>+(<RB.*>*<VB[GN]>)?)?(<RB.*>*<JJ.*>|<CD>)*<NN.*>+(<POS><JJ.*|CD>*<NN.*>+)*}
      {(<RB.*>*<NOT><RB.*>*)?<P?DT|PRP\$>+<RB.*>*<JJ.*>+}
ADJP: {<RB.*|NOT>*<JJ.*>+}
VP:   {<RB.*|NOT>*<VB.*|MD>(<RB.*|NOT>*<TO>?<VB.*>)*<RP>?<RB.*|NOT>*}
"""


class Chunk(NamedTuple):
    """`words[start:end]`. `kind` is "NP", "VP" or "ADJP"."""

    start: int
    end: int
    kind: str


def chunks(words: Sequence[Word]) -> list[Chunk]:
    """A sentence's phrases, in order and without overlap. Pronouns, prepositions and marks belong to none."""
    tagged = [(place, "NOT" if word.norm in NEGATORS else word.tag) for place, word in enumerate(words)]
    phrases = [node for node in _chunker().parse(tagged) if not isinstance(node, tuple)] if words else []
    return [Chunk(phrase[0][0], phrase[-1][0] + 1, phrase.label()) for phrase in phrases]


@cache
def _chunker() -> Any:
    from nltk import RegexpParser  # It takes a second to import, which the default labels need not pay.

    return RegexpParser(_GRAMMAR)
