"""Plain cases that the training pairs do not teach.

Those pairs are clauses on one subject that seldom disagree. An SVM learns from them that a short hypothesis follows
from nearly anything, and that "good" entails "not good". Keyphrases are short, and reviews do disagree.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from toplabel_torch.english.lexicon import default_lexicon
from toplabel_torch.english.polarity import polarity, sign
from toplabel_torch.english.stopwords import word_set
from toplabel_torch.entailment.alignment import nearest_cosines
from toplabel_torch.entailment.features import Pair
from toplabel_torch.entailment.relations import neighbours, related
from toplabel_torch.entailment.terms import CACHED_PHRASES, Phrase, analyse
from toplabel_torch.resources import wordnet

NEAR_COSINE = 0.4
KEYPHRASE_WORDS = 5

_LINKS = word_set("'s a an and at for in of on the with")


class _Profile(NamedTuple):
    phrase: Phrase
    content: frozenset[str]
    implied: frozenset[str]
    opposites: frozenset[str]
    denied: frozenset[str]
    sign: int  # Of its polarity.
    opinion_stems: frozenset[str]
    is_keyphrase: bool


def verdicts(pairs: Sequence[Pair]) -> np.ndarray:
    """(pairs,) int8: 1 where the pair plainly entails, -1 where it plainly does not, and 0 for the SVM to judge."""
    return np.fromiter((_verdict(*pair) for pair in pairs), np.int8, len(pairs))


def _verdict(premise_text: str, hypothesis_text: str) -> int:
    premise, hypothesis = _profile(premise_text), _profile(hypothesis_text)
    if not premise.content or not hypothesis.content:
        return -1
    if [word.norm for word in premise.phrase.words] == [word.norm for word in hypothesis.phrase.words]:
        return 1
    # A wish implies its opposite: "cheaper tickets" entails "expensive tickets".
    if premise.phrase.is_wish or hypothesis.phrase.is_wish:
        return 0
    if _contradicts(premise, hypothesis):
        return -1
    # A clause may paraphrase loosely. In a keyphrase every word counts.
    if premise.is_keyphrase and hypothesis.is_keyphrase and not hypothesis.content <= premise.implied:
        nearest = zip(hypothesis.phrase.terms, nearest_cosines(premise_text, hypothesis_text), strict=True)
        return -any(term.stem not in premise.implied and cosine < NEAR_COSINE for term, cosine in nearest)
    return 0


def _contradicts(premise: _Profile, hypothesis: _Profile) -> bool:
    """The hypothesis keeps to the premise's words, but for a negation, an antonym or praise turned to blame."""
    added = hypothesis.content - premise.content
    if premise.phrase.negated != hypothesis.phrase.negated:
        # With a word added it may agree: "not clean" and "dirty".
        return not added and not hypothesis.content.isdisjoint(premise.denied | hypothesis.denied)
    clashing = hypothesis.opinion_stems if premise.sign * hypothesis.sign < 0 else frozenset()
    return bool(added) and added - clashing <= premise.opposites


@lru_cache(CACHED_PHRASES)
def _profile(text: str) -> _Profile:
    phrase = analyse(text)
    content = frozenset(term.stem for term in phrase.terms)
    denied = frozenset(term.stem for term in phrase.terms if term.negated)
    implied = content | related(phrase, "synonyms", "hypernyms", "paraphrases")
    words = {term.word for term in phrase.terms}
    is_keyphrase = len(phrase.words) <= KEYPHRASE_WORDS and {word.norm for word in phrase.words} - _LINKS <= words
    lexicon = default_lexicon()
    opinion_stems = frozenset(term.stem for term in phrase.terms if term.word in lexicon)
    side = sign(polarity(phrase.words, lexicon))
    return _Profile(phrase, content, implied, _opposites(phrase), denied, side, opinion_stems, is_keyphrase)


def _opposites(phrase: Phrase) -> frozenset[str]:
    """By the commonest senses too, since a word or two is little context for Lesk."""
    senses = (sense for term in phrase.terms for pos in "av" for sense in wordnet.senses(term.word, pos)[:2])
    return related(phrase, "antonyms").union(*(neighbours(sense)["antonyms"] for sense in senses))
