"""The polarity of a few words, by a lexicon. Whole clauses of a corpus are the judge's job, in models/."""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

import numpy as np

from toplabel_torch.english.lexicon import default_lexicon
from toplabel_torch.english.stopwords import is_content, word_set
from toplabel_torch.english.words import Word
from toplabel_torch.resources.vectors import unit, word_vectors

CLEAR = 0.2  # A polarity this strong leaves no doubt.
FAINT = CLEAR / 2

# Praise and blame that say nothing more.
VERDICTS = word_set(
    """
    amazing awesome awful bad best brilliant decent disappointing excellent exceptional fabulous fantastic fine good
    great horrible ideal incredible lovely nice ok okay outstanding perfect perfectly phenomenal poor superb terrible
    terrific unbelievable well wonderful worst
    """
)
# How far a word's polarity is the writer's own: "a dead battery" is a complaint, and "kill people" a plot.
_TRUST = {"NN": 0.4, "VB": 0.7}


def polarity(words: Iterable[Word], lexicon: Mapping[str, float]) -> float:
    """Above zero for praise. Negation reverses a word, and "too" makes a complaint of it.

    Where the lexicon knows no word, their vectors give a guess. A denial of something plain is a faint complaint.
    """
    known = guessed = 0.0
    denial = excess = False
    for word in words:
        if is_content(word.norm):
            weight = _TRUST.get(word.tag[:2], 1.0) * (-1 if word.negated else 1)
            if excess:
                known -= CLEAR * weight
            elif word.norm in lexicon:
                known += lexicon[word.norm] * weight
            elif word.tag[:2] in ("JJ", "VB", "RB"):
                guessed += _leaning(word.norm) * weight
            denial |= word.negated
        excess = word.norm == "too"
    return known or (-FAINT if denial and abs(guessed) < FAINT else guessed)


def sign(value: float) -> int:
    """1, -1, or 0 for a polarity too faint to trust."""
    return int(value >= FAINT) - int(value <= -FAINT)


@lru_cache(1 << 14)
def _leaning(norm: str) -> float:
    return float(unit(word_vectors([norm]))[0] @ _praise_direction())


@cache
def _praise_direction() -> np.ndarray:
    """From the default lexicon's bad words to its good ones."""
    scores = np.array([*default_lexicon().values()])
    return unit((scores - scores.mean()) @ unit(word_vectors([*default_lexicon()])))
