"""R-f1 and semantic R-f1, on the stems of content words."""

import re
from collections.abc import Sequence
from functools import cache
from statistics import fmean, harmonic_mean

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from toplabel_torch.english.stems import stem
from toplabel_torch.resources.wordnet import Sense, senses

# With these counted, a constant "discussion of the" beats every real method on meetings.
IGNORED = ENGLISH_STOP_WORDS - {"no", "not", "never"} | {"s", "t", "discuss", "discussion", "discussions", "discussing"}


def r_f1(candidates: str | Sequence[str], reference: str, semantic: bool = False) -> float:
    """The harmonic mean of precision and recall, each averaged over the candidates, from 0 to 1.

    A word matches once at most. With `semantic`, it also matches a WordNet synonym, hypernym, hyponym or
    entailed verb. A string is one candidate.
    """
    candidates = [candidates] if isinstance(candidates, str) else candidates
    wanted, found = _content(reference), [words for words in map(_content, candidates) if words]
    if not (wanted and found):
        return 0.0
    shared = [_overlap(words, wanted, semantic) for words in found]
    precision = fmean(count / len(words) for count, words in zip(shared, found, strict=True))
    return harmonic_mean([precision, fmean(shared) / len(wanted)])


def _content(text: str) -> list[str]:
    """The measure defines its own words, so that scores stay comparable whatever the tokeniser does."""
    return [word for word in re.findall(r"[a-z0-9]+", text.lower()) if word not in IGNORED]


def _overlap(words: list[str], wanted: list[str], semantic: bool) -> int:
    alike = np.array([[stem(a) == stem(b) or (semantic and _related(a, b)) for b in wanted] for a in words])
    return int(alike[linear_sum_assignment(alike, maximize=True)].sum())


def _related(first: str, second: str) -> bool:
    return not (_above(first).isdisjoint(senses(second)) and _above(second).isdisjoint(senses(first)))


@cache
def _above(word: str) -> frozenset[Sense]:
    return frozenset(near for sense in senses(word) for near in (sense, *sense.hypernyms, *sense.entailments))
