"""Which words of a conversation name its subject: a log-linear model over features that hold in any domain."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from toplabel_torch.corpus.conversation import spoken_text
from toplabel_torch.english.stopwords import word_set
from toplabel_torch.english.words import Word, Words, read_all
from toplabel_torch.labelers.mehdad.passages import says_something
from toplabel_torch.records import Cluster
from toplabel_torch.resources import wordnet
from toplabel_torch.resources.vectors import unit, word_vectors

WEIGHTS = Path(__file__).parents[2] / "data" / "phrase_ranker.json"

_COURTESIES = word_set("dear goodbye hello hey hi madam miss mr mrs ms sir")
_CLASSES = ("abstraction", "act", "artifact", "communication", "location", "measure", "person")
FEATURES = (
    *("count", "once", "turns", "both sides", "first place", "opening", "contrast", "shared", "centrality", "kin"),
    *("weight", "letters", "noun", "adjective", "name", "determined", "compound", "about", "has noun sense"),
    *("senses", "has verb sense", *_CLASSES),
)


class Turn(NamedTuple):
    id: int
    words: Words
    terms: list[str]  # Base forms; empty for a word that cannot be part of a label.


@dataclass(frozen=True)
class Talk:
    turns: list[Turn]
    counts: Counter[str]

    @classmethod
    def of(cls, cluster: Cluster) -> "Talk":
        texts = read_all(spoken_text(turn.text) for turn in cluster.sentences).texts
        turns = [
            Turn(turn.id, words, [*map(term_of, words)]) for turn, words in zip(cluster.sentences, texts, strict=True)
        ]
        return cls(turns, Counter(term for turn in turns for term in turn.terms if term))


@lru_cache(maxsize=1 << 16)
def term_of(word: Word) -> str:
    pos = wordnet.part_of_speech(word.tag)
    if not says_something(word) or word.norm in _COURTESIES or pos in (None, "r"):
        return ""
    return word.norm if pos == "a" else wordnet.lemma(word.norm, pos)


@lru_cache(maxsize=1 << 16)
def _dictionary_features(term: str) -> tuple[float, ...]:
    nouns = wordnet.senses(term, "n")
    above = [{parent.lemmas[0] for parent in sense.ancestors} for sense in nouns[:2]]
    classes = (sum(name in names for names in above) / max(len(above), 1) for name in _CLASSES)
    return (bool(nouns), np.log1p(len(nouns)), bool(wordnet.senses(term, "v")), *classes)


def features(talk: Talk, spread: Counter[str], n_talks: int) -> np.ndarray:
    """(terms, FEATURES), in the order of `talk.counts`. `spread` is how many of the `n_talks` hold each term."""
    uses = defaultdict(list)
    place = 0
    for number, turn in enumerate(talk.turns):
        tags = ["", *(word.tag[:2] for word in turn.words), ""]
        for at, term in enumerate(turn.terms):
            if term:
                before, own, after = tags[at : at + 3]
                name = turn.words[at].tag.startswith("NNP")
                about = any(word.norm in ("about", "for", "on") for word in turn.words[max(at - 3, 0) : at])
                compound = own == "NN" and "NN" in (before, after)
                uses[term].append(
                    (number, place, own == "NN", own == "JJ", name, before in ("DT", "PR"), compound, about)
                )
                place += 1

    terms, counts = [*talk.counts], np.array([*talk.counts.values()])
    turns = [{use[0] for use in uses[term]} for term in terms]
    first = np.array([uses[term][0][1] for term in terms])
    roles = np.add.reduceat([use[2:] for term in terms for use in uses[term]], counts.cumsum() - counts, dtype=float)
    others = np.array([spread[term] - 1 for term in terms])
    vectors = word_vectors(terms)
    weight, directions = np.linalg.norm(vectors, axis=1), unit(vectors)
    # A term is no evidence for itself, so each is compared with the rest.
    parts = vectors * np.sqrt(counts)[:, None]
    frequent = np.argsort(-counts * weight, kind="stable")[:60]
    cosines = directions @ directions[frequent].T
    cosines[frequent, np.arange(len(frequent))] = 0
    columns = [
        np.log(counts),
        counts == 1,
        np.log([*map(len, turns)]),
        [len({number % 2 for number in numbers}) > 1 for numbers in turns],
        first / place,
        np.log1p(first),
        np.log((others + 1) / n_talks).clip(-4),
        others / n_talks,
        (directions * unit(parts.sum(0) - parts)).sum(1),
        np.log1p(np.maximum(cosines - 0.2, 0) @ counts[frequent]),
        np.log1p(weight),
        np.log([*map(len, terms)]),
    ]
    return np.column_stack([*columns, roles / counts[:, None], [*map(_dictionary_features, terms)]])


def all_features(talks: Sequence[Talk]) -> list[np.ndarray]:
    spread = Counter(term for talk in talks for term in talk.counts)
    return [features(talk, spread, len(talks)) if talk.counts else np.zeros((0, len(FEATURES))) for talk in talks]


@cache
def bundled_weights() -> np.ndarray:
    weights = json.loads(WEIGHTS.read_text("utf-8"))
    return np.array([weights[name] for name in FEATURES])


def shares(talks: Sequence[Talk]) -> list[dict[str, float]]:
    """For each conversation, each term's expected share of the words in a person's label."""
    return [
        dict(zip(talk.counts, softmax(rows @ bundled_weights()).tolist(), strict=True)) if talk.counts else {}
        for talk, rows in zip(talks, all_features(talks), strict=True)
    ]
