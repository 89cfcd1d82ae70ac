"""Mei, Shen and Zhai (2007), "Automatic labeling of multinomial topic models": first-order relevance of bigrams."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import TypeAlias

import numpy as np
import pyarrow as pa
from nltk.metrics import BigramAssocMeasures

from toplabel_torch.english.negation import with_negations
from toplabel_torch.english.stems import stem
from toplabel_torch.english.stopwords import NEGATORS, is_content
from toplabel_torch.english.tokens import tokenize
from toplabel_torch.records import Label, Topic
from toplabel_torch.settings import Settings

N_LABELS = 3
CRITICAL_T = 1.645  # One-sided, at 5%.
DISCRIMINATION = 0.7

Bigram: TypeAlias = tuple[str, str]


def mei(topics: Sequence[Topic], settings: Settings) -> list[list[Label]]:
    """The context collection is the sentences of all these topics. A label must occur with one of its topic's words."""
    # Sentences go by their text, since each cluster may number its own from zero.
    texts = list(dict.fromkeys(sentence.text for topic in topics for sentence in topic.sentences))
    if not texts:
        return [[] for _ in topics]
    tokens = tokenize(pa.array(texts, pa.large_string()))
    plain, marked = [*tokens], [*with_negations(tokens)]
    with_word: dict[str, set[str]] = defaultdict(set)
    with_bigram: dict[Bigram, set[str]] = defaultdict(set)
    for text, words, negated in zip(texts, plain, marked, strict=True):
        # A top word is "work" under one model and "not work" under another, and stands for all forms of its stem.
        for word in {*words, *negated}:
            with_word[stem(word)].add(text)
        for bigram in _bigrams(words, negated):
            with_bigram[bigram].add(text)

    t = t_scores({bigram: len(holders) for bigram, holders in with_bigram.items()}, Counter(chain(*plain)))
    # A small collection has too few significant bigrams to go round.
    enough = max(sum(score > CRITICAL_T for score in t.values()), N_LABELS * len(topics))
    candidates = sorted(t, key=lambda bigram: -t[bigram])[:enough]
    holders = [with_bigram[bigram] for bigram in candidates]
    relevance = np.zeros((len(topics), len(candidates)))
    for row, topic in zip(relevance, topics, strict=True):
        for word, phi in topic.words.items():
            row += phi * pmi(with_word[stem(word)], holders, len(texts))

    labels = []
    for topic, own, scores in zip(topics, relevance, discriminated(relevance), strict=True):
        best = [at for at in np.argsort(-scores, kind="stable") if own[at] > 0][:N_LABELS]
        labels.append([_label(candidates[at], holders[at], topic) for at in best])
    return labels


def t_scores(bigrams: dict[Bigram, int], words: Counter[str]) -> dict[Bigram, float]:
    """Student's t for each bigram's count, against what independent words would give."""
    total = words.total()
    return {(a, b): BigramAssocMeasures.student_t(n, (words[a], words[b]), total) for (a, b), n in bigrams.items()}


def pmi(word: set[str], candidates: Sequence[set[str]], n_sentences: int) -> np.ndarray:
    """(candidates,), from the sentences that hold each. A pair that never meets counts as independent."""
    ratios = [n_sentences * len(word & held) / max(len(word) * len(held), 1) for held in candidates]
    return np.log([ratio or 1.0 for ratio in ratios])


def discriminated(relevance: np.ndarray) -> np.ndarray:
    """(topics, candidates): each score, less a share of the candidate's mean score in the other topics."""
    return relevance - DISCRIMINATION * (relevance.sum(0) - relevance) / max(len(relevance) - 1, 1)


def _bigrams(words: list[str], negated: list[str]) -> list[Bigram]:
    """Neighbours that keep their meaning alone: "not work well" gives "not work", and never "work well"."""
    return [
        (first, second)
        for (first, second), marked in zip(pairwise(words), pairwise(negated), strict=True)
        if is_content(second) and (first in NEGATORS or (is_content(first) and marked == (first, second)))
    ]


def _label(bigram: Bigram, holders: set[str], topic: Topic) -> Label:
    sources = tuple(sentence.id for sentence in topic.sentences if sentence.text in holders)
    return Label(" ".join(bigram), sources, "phrase")
