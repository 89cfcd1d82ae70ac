"""Which words of a conversation name its subject: a log-linear model over features that hold in any domain."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from toplabel_torch.corpus.conversation import spoken_text
from toplabel_torch.english.stopwords import NEGATORS, word_set
from toplabel_torch.english.tagging import Word
from toplabel_torch.english.word_classes import usual_tag
from toplabel_torch.labelers.mehdad.passages import says_something
from toplabel_torch.records import Cluster
from toplabel_torch.resources import wordnet
from toplabel_torch.resources.vectors import unit, word_vectors

WEIGHTS = Path(__file__).parents[2] / "data" / "phrase_ranker.json"

_TOKEN = re.compile(r"\w+(?:[-'’]\w+)*|[^\w\s]")
_DETERMINERS = word_set("a an the my your his her our their")
_COURTESIES = word_set("dear goodbye hello hey hi madam miss mr mrs ms sir")
_LETTERS = {"NN": "n", "JJ": "j", "VB": "v"}
_CLASSES = ("abstraction", "act", "artifact", "communication", "location", "measure", "person")
FEATURES = (
    *("count", "once", "turns", "both sides", "first place", "opening", "contrast", "shared", "centrality", "kin"),
    *("weight", "letters", "noun", "adjective", "name", "determined", "compound", "about", "has noun sense"),
    *("senses", "has verb sense", *_CLASSES),
)


class Turn(NamedTuple):
    """`shape` has a letter a word: noun, adjective (j), verb, determiner, "of", negator (x), or a dot."""

    id: int
    words: list[str]
    terms: list[str]  # Base forms; empty for a function word.
    shape: str


@dataclass(frozen=True)
class Talk:
    turns: list[Turn]
    counts: Counter[str]

    @classmethod
    def of(cls, cluster: Cluster) -> "Talk":
        turns = [read_turn(turn.id, spoken_text(turn.text)) for turn in cluster.sentences]
        return cls(turns, Counter(term for turn in turns for term in turn.terms if term))


def read_turn(id: int, text: str) -> Turn:
    """Usual tags with two repairs. The full tagger would take most of the time, and speech defeats its rules."""
    words = _TOKEN.findall(text)
    entries = [_entry(word) for word in words]
    shape = re.sub("(?<=[dj])b|(?<=n)g", "n", "".join(letter for _, letter in entries))
    shape = re.sub("(?<=[do])g", "n", shape).replace("b", "v").replace("g", "v")
    return Turn(id, words, [term for term, _ in entries], shape)


@lru_cache(maxsize=1 << 16)
def _entry(word: str) -> tuple[str, str]:
    """Its term and letter. "b" is a verb that can also be a noun, and "g" a gerund."""
    lower = word.lower().replace("’", "'")
    tag = usual_tag(word, capital_counts=False)
    if not says_something(Word(word, tag, True)) or lower in _COURTESIES or "'" in lower or "_" in lower:
        return "", "d" if lower in _DETERMINERS else "o" if lower == "of" else "x" if lower in NEGATORS else "."
    letter = _LETTERS.get(tag[:2], ".")
    if letter == "v":
        noun = tag in ("VB", "VBP", "VBZ") and wordnet.senses(lower, "n")
        return wordnet.lemma(lower, "v"), "g" if tag == "VBG" else "b" if noun else "v"
    return "" if letter == "." else wordnet.lemma(lower, "n") if letter == "n" else lower, letter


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
        shape = f".{turn.shape}."
        for at, term in enumerate(turn.terms):
            if term:
                before, letter, after = shape[at], shape[at + 1], shape[at + 2]
                name = at > 0 and turn.words[at].istitle() and turn.words[at - 1] not in ".?!"
                about = not {"about", "for", "on"}.isdisjoint(turn.words[max(at - 3, 0) : at])
                compound = letter == "n" and "n" in (before, after)
                uses[term].append((number, place, letter == "n", letter == "j", name, before == "d", compound, about))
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
