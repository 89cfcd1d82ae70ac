"""What the paper's two fusion methods share: the sentences to fuse, the valid paths, and their text."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra, yen

from toplabel_torch.english.similarity import text_vectors
from toplabel_torch.english.stopwords import word_set
from toplabel_torch.english.tokens import is_word, norms
from toplabel_torch.english.words import join, read_all, spelt_out
from toplabel_torch.labelers.barawi.word_graph import END, START, Key, WordGraph
from toplabel_torch.labelers.quoting import LABELS, quote
from toplabel_torch.records import Label, Sentence, Topic

SENTENCES = 150
TOPIC_WORDS = 15
MIN_WORDS = 8
CANDIDATES = 50
# These bound the work by steps, so that a slow machine gives the same labels.
POOL = 1000
MAX_SENTENCE_WORDS = 80
SEARCHED_NODES = 150
SEARCHED_PATHS = (200, 800)

_FINITE = word_set("VBZ VBP VBD MD")
_OPENERS = {")": "(", "]": "[", "}": "{"}


@dataclass(frozen=True)
class Path:
    """`nodes` runs from START to END. `keys` are the tokens between them, and `weight` sums Eq. 10."""

    nodes: tuple[int, ...]
    keys: tuple[Key, ...]
    weight: float

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(text for text, _ in self.keys if is_word(text))


# Given a graph, a score for its paths. Lower is better.
Scoring: TypeAlias = Callable[[WordGraph], Callable[[Path], float]]


def fuse(topic: Topic, scoring: Scoring) -> list[Label]:
    """The best few paths that differ in their words, or extracted sentences if no path is valid."""
    sentences = related_sentences(topic)
    graph = WordGraph(read_all(sentence.text for sentence in sentences).texts)
    paths = valid_paths(graph, [*topic.words][:TOPIC_WORDS])
    if not paths:
        return quote(topic.covering or topic.sentences)
    distinct: dict[tuple[str, ...], Path] = {}
    for path in sorted(paths, key=scoring(graph)):
        distinct.setdefault(path.words, path)
    return [_label(graph, path, sentences) for path in [*distinct.values()][:LABELS]]


def related_sentences(topic: Topic) -> list[Sentence]:
    """Distinct members, nearest their mean first. Of a large cluster, only the most relevant are compared."""
    rank = {sentence.id: at for at, sentence in enumerate(topic.covering + topic.relevant)}
    distinct: dict[str, Sentence] = {}
    for sentence in sorted(topic.sentences, key=lambda sentence: rank.get(sentence.id, np.inf)):
        if 0 < len(words := [*filter(is_word, norms(sentence.text))]) <= MAX_SENTENCE_WORDS:
            distinct.setdefault(" ".join(words), sentence)
        if len(distinct) == POOL:
            break
    if not distinct:
        return []
    pool, vectors = [*distinct.values()], text_vectors(distinct)
    return [pool[at] for at in np.argsort(-vectors @ vectors.mean(0), kind="stable")[:SENTENCES]]


def valid_paths(graph: WordGraph, topic_words: Collection[str]) -> list[Path]:
    """The lightest loop-free paths that meet the constraints, lightest first."""
    if not graph.edges:
        return []
    nodes, weights = _lightest_part(graph)
    valid: list[Path] = []
    for count in SEARCHED_PATHS:
        totals, predecessors = yen(weights, START, END, count, return_predecessors=True)
        valid = []
        for total, previous in zip(totals.tolist(), predecessors.tolist(), strict=True):
            route = tuple(nodes[at] for at in _route(previous))
            path = Path(route, tuple(graph.nodes[node].key for node in route[1:-1]), total)
            if is_valid(path, topic_words):
                valid.append(path)
        if len(valid) >= CANDIDATES or len(totals) < count:
            break
    return valid[:CANDIDATES]


def is_valid(path: Path, topic_words: Collection[str]) -> bool:
    return (
        len(words := path.words) >= MIN_WORDS
        and any(tag in _FINITE for _, tag in path.keys)
        and any(word in topic_words for word in words)
        and _is_balanced([text for text, _ in path.keys])
    )


def _is_balanced(tokens: Sequence[str]) -> bool:
    opened = []
    for token in tokens:
        if token in _OPENERS.values():
            opened.append(token)
        elif token in _OPENERS and (not opened or opened.pop() != _OPENERS[token]):
            return False
    return not opened and tokens.count('"') % 2 == 0


def _lightest_part(graph: WordGraph) -> tuple[list[int], csr_array]:
    """The nodes that lie on the lightest paths, and the weights among them. Yen's time grows with the graph."""
    edges = np.array([*graph.edges], np.int32)
    weights = csr_array(([graph.weight(*edge) for edge in graph.edges], edges.T), (len(graph.nodes),) * 2)
    through = dijkstra(weights, indices=START) + dijkstra(weights.T, indices=END)
    # The nodes of one path tie but for rounding, and must be kept together.
    nodes = np.flatnonzero(through <= np.sort(through)[:SEARCHED_NODES][-1] + 1e-9)
    return nodes.tolist(), weights[nodes][:, nodes]


def _route(previous: Sequence[int]) -> list[int]:
    route = [END]
    while route[-1] != START:
        route.append(previous[route[-1]])
    return route[::-1]


def _label(graph: WordGraph, path: Path, sentences: Sequence[Sentence]) -> Label:
    """Each word is spelt and spaced as in the source that gives the path the most edges, of those with its own."""
    edges = [*pairwise(path.nodes)]
    shared = Counter(sentence for edge in edges for sentence in graph.edges[edge])
    givers = [max(graph.edges[edge], key=lambda sentence: (shared[sentence], -sentence)) for edge in edges]
    words = zip(givers, path.nodes[1:-1], strict=False)
    found = [graph.sentences[giver][graph.nodes[node].places[giver]] for giver, node in words]
    text = join(map(spelt_out, found))
    sources = sorted({*givers}, key=lambda sentence: (-shared[sentence], sentence))
    return Label(text[0].upper() + text[1:], tuple(sentences[source].id for source in sources), "fused")
