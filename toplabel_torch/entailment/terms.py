"""A phrase as stems and content words, each with its sense by simplified Lesk (Lesk 1986)."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

import Stemmer

from toplabel_torch.english.stopwords import NEGATORS, is_content, word_set
from toplabel_torch.english.tagging import tag
from toplabel_torch.resources import wordnet
from toplabel_torch.resources.wordnet import Sense

CACHED_PHRASES = 1 << 13
# Some features are quadratic in the length, and none says much about a whole page.
MAX_WORDS = 128

_WISHES = word_set("better could fewer improve less lower more must need needed needs please should wish would")

stem = lru_cache(1 << 16)(Stemmer.Stemmer("english").stemWord)


class Term(NamedTuple):
    """A content word."""

    word: str
    stem: str
    tag: str
    sense: Sense | None


class Phrase(NamedTuple):
    words: tuple[str, ...]
    stems: tuple[str, ...]
    terms: tuple[Term, ...]
    negated: bool
    is_wish: bool  # It asks for a change: "cheaper tickets", "you should serve tea".


@lru_cache(CACHED_PHRASES)
def analyse(text: str) -> Phrase:
    tagged = [(word.text.lower().replace("’", "'"), word.tag) for word in tag(text) if _is_word(word.text)][:MAX_WORDS]
    words = tuple(word for word, _ in tagged)
    stems = tuple(_root(word, penn) for word, penn in tagged)
    # A phrase of function words alone must still match itself.
    content = [at for at, word in enumerate(words) if _carries_meaning(word)] or range(len(words))
    context = {stems[at] for at in content}
    terms = (Term(words[at], stems[at], tagged[at][1], lesk(*tagged[at], context - {stems[at]})) for at in content)
    is_wish = any(word in _WISHES or penn in ("JJR", "RBR") for word, penn in tagged)
    return Phrase(words, stems, tuple(terms), not NEGATORS.isdisjoint(words), is_wish)


def lesk(word: str, penn: str, context: set[str]) -> Sense | None:
    """The sense whose gloss holds most of the context's stems. The most frequent wins a tie."""
    senses = wordnet.senses(word, wordnet.part_of_speech(penn)) or wordnet.senses(word)
    if not context:
        return next(iter(senses), None)
    return max(senses, key=lambda sense: len(context & _signature(sense)), default=None)


@cache
def _signature(sense: Sense) -> frozenset[str]:
    words = re.findall(r"[a-z]+", " ".join([sense.gloss, *sense.lemmas]).lower())
    return frozenset(map(stem, filter(is_content, words)))


def _root(word: str, penn: str) -> str:
    """The stemmer alone would keep "mice" from "mouse". "Better" stays apart from "good"."""
    pos = wordnet.part_of_speech(penn)
    return stem(wordnet.lemma(word, pos) if pos in ("n", "v") else word)


def _is_word(token: str) -> bool:
    return any(map(str.isalnum, token))


def _carries_meaning(word: str) -> bool:
    return (is_content(word) and word[0] != "'") or word[0].isdigit()
