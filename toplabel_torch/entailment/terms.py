"""A phrase as stems and content words, each with its sense by simplified Lesk (Lesk 1986)."""

from functools import cache, lru_cache
from typing import NamedTuple

from toplabel_torch.english.moods import Mood, moods
from toplabel_torch.english.stems import stem
from toplabel_torch.english.stopwords import is_content
from toplabel_torch.english.tokens import is_word, norms
from toplabel_torch.english.words import Word, Words, read_all
from toplabel_torch.resources import wordnet
from toplabel_torch.resources.wordnet import Sense

CACHED_PHRASES = 1 << 13
# Some features are quadratic in the length, and none says much about a whole page.
MAX_WORDS = 128


class Term(NamedTuple):
    """A content word."""

    word: str
    stem: str
    sense: Sense | None
    negated: bool


class Phrase(NamedTuple):
    words: Words
    stems: tuple[str, ...]
    terms: tuple[Term, ...]
    negated: bool
    is_wish: bool  # It asks for a change: "cheaper tickets", "you should serve tea".


@lru_cache(CACHED_PHRASES)
def analyse(text: str) -> Phrase:
    tokens, _, [marked] = read_all([" ".join(text.split()[:MAX_WORDS])])
    words = tuple(word for word in marked if is_word(word.norm))[:MAX_WORDS]
    stems = tuple(map(_root, words))
    # A phrase of function words alone must still match itself.
    content = [pair for pair in zip(words, stems, strict=True) if _has_meaning(pair[0])] or [
        *zip(words, stems, strict=True)
    ]
    context = {root for _, root in content}
    terms = (Term(word.norm, root, lesk(word.norm, word.tag, context - {root}), word.negated) for word, root in content)
    is_wish = Mood.WISHED in moods(tokens) or stem("improve") in stems or any(w.tag in ("JJR", "RBR") for w in words)
    return Phrase(words, stems, tuple(terms), any(word.negated for word in words), is_wish)


def lesk(word: str, penn: str, context: set[str]) -> Sense | None:
    """The sense whose gloss holds most of the context's stems. The most frequent wins a tie."""
    senses = wordnet.senses(word, wordnet.part_of_speech(penn)) or wordnet.senses(word)
    if not context:
        return next(iter(senses), None)
    return max(senses, key=lambda sense: len(context & _signature(sense)), default=None)


@cache
def _signature(sense: Sense) -> frozenset[str]:
    return frozenset(map(stem, filter(is_content, norms(" ".join([sense.gloss, *sense.lemmas])))))


def _root(word: Word) -> str:
    """The stemmer alone would keep "mice" from "mouse". "Better" stays apart from "good"."""
    pos = wordnet.part_of_speech(word.tag)
    return stem(wordnet.lemma(word.norm, pos) if pos in ("n", "v") else word.norm)


def _has_meaning(word: Word) -> bool:
    return is_content(word.norm) or word.norm[0].isdigit()
