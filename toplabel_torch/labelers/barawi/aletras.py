"""Aletras and Stevenson (2014), "Labelling topics using unsupervised graph-based methods", with no network.

The original searches Wikipedia and the web, and ranks the chunks of the titles by PageRank over the words of the
results. This searches a local collection, and ranks them by the likeness of their vectors to the topic's words.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy.sparse import csc_array, csr_array

from toplabel_torch.english.negation import NEGATED
from toplabel_torch.english.stems import stem
from toplabel_torch.english.stopwords import is_content
from toplabel_torch.english.tokens import tokenize
from toplabel_torch.english.words import join, read
from toplabel_torch.labelers.chunking import chunks
from toplabel_torch.reading.records import read_records
from toplabel_torch.records import Label, Topic
from toplabel_torch.resources.vectors import unit, word_vectors
from toplabel_torch.resources.wordnet import all_senses
from toplabel_torch.settings import Settings

N_LABELS = 3
QUERY_WORDS = 10
N_RESULTS = 30
SATURATION, LENGTH_SHARE = 1.2, 0.75  # BM25's usual k1 and b.


@dataclass(frozen=True)
class Collection:
    """Titled texts, indexed for BM25. `weights` is (texts, stems)."""

    titles: Sequence[str]
    columns: dict[str, int]
    weights: csc_array

    @classmethod
    def of(cls, entries: Sequence[tuple[str, str]]) -> "Collection":
        tokens = tokenize(pa.array([f"{title} {text}" for title, text in entries], pa.large_string()))
        columns: dict[str, int] = {}
        stems = np.array([columns.setdefault(stem(word), len(columns)) for word in tokens.words], np.int64)
        by_text = csr_array((np.ones(len(tokens.ids)), stems[tokens.ids], tokens.offsets), (len(entries), len(columns)))
        weights = by_text.tocsc()
        weights.sum_duplicates()
        lengths, holders = np.diff(tokens.offsets), np.diff(weights.indptr)
        rarity = np.log1p((len(entries) - holders + 0.5) / (holders + 0.5))
        damping = SATURATION * (1 - LENGTH_SHARE + LENGTH_SHARE * lengths[weights.indices] / lengths.mean())
        weights.data *= rarity.repeat(holders) / (weights.data + damping)
        return cls([title for title, _ in entries], columns, weights)

    def search(self, query: dict[str, float]) -> list[str]:
        """The titles of the texts that best match these weighted words, best first."""
        known = [pair for pair in zip(map(stem, query), query.values(), strict=True) if pair[0] in self.columns]
        scores = self.weights[:, [self.columns[root] for root, _ in known]] @ np.array([weight for _, weight in known])
        found = np.flatnonzero(scores)
        return [self.titles[at] for at in found[np.argsort(-scores[found], kind="stable")[:N_RESULTS]]]


def aletras(topics: Sequence[Topic], settings: Settings) -> list[list[Label]]:
    """A topic none of whose top words is in the collection gets no label."""
    collection = _read_collection(settings.collection) if settings.collection else _wordnet()
    return [_labels(topic, collection) for topic in topics]


def _labels(topic: Topic, collection: Collection) -> list[Label]:
    query: dict[str, float] = {}
    for word, phi in list(topic.words.items())[:QUERY_WORDS]:
        # A text about working is as near as a search comes to "not work".
        query.setdefault(word.removeprefix(NEGATED), phi)
    phrases = [phrase for title in collection.search(query) for phrase in _noun_phrases(title)]
    if not phrases:
        return []
    centre = np.array(list(query.values())) @ unit(word_vectors(list(query)))
    distinct: dict[tuple[str, ...], str] = {}
    for at in np.argsort(-unit(word_vectors(phrases)) @ centre, kind="stable"):
        distinct.setdefault(tuple(map(stem, re.split(r"[- ]", phrases[at]))), phrases[at])
    return [Label(phrase, _sources(phrase, topic), "phrase") for phrase in list(distinct.values())[:N_LABELS]]


def _noun_phrases(title: str) -> list[str]:
    words = read(title)
    spans = (words[start:end] for start, end, kind in chunks(words) if kind == "NP")
    phrases = (re.sub(r"^(?:an?|the) ", "", join(span).lower()) for span in spans)
    return list(filter(is_content, phrases))


def _sources(phrase: str, topic: Topic) -> tuple[int, ...]:
    pattern = re.compile(rf"(?<!\w){re.escape(phrase)}(?!\w)", re.IGNORECASE)
    return tuple(sentence.id for sentence in topic.sentences if pattern.search(sentence.text))


def _read_collection(path: Path) -> Collection:
    rows = read_records(path, ["title", "text"])
    return Collection.of([(str(row["title"] or ""), str(row["text"] or "")) for row in rows])


@cache
def _wordnet() -> Collection:
    """Only nouns, since only their entries are noun phrases."""
    return Collection.of([(", ".join(sense.lemmas), sense.gloss) for sense in all_senses("n")])
