"""Keyphrase (Barawi et al., section 3.4.2), after Boudin and Morin's keyphrase reranking (NAACL 2013)."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations, groupby

import networkx as nx

from toplabel_torch.english.stopwords import is_content
from toplabel_torch.labelers.barawi.paths import Path, fuse
from toplabel_torch.labelers.barawi.word_graph import Key, WordGraph, key_of
from toplabel_torch.records import Label, Topic
from toplabel_torch.settings import Settings

DAMPING = 0.85


def keyphrase(topics: Sequence[Topic], settings: Settings) -> list[list[Label]]:
    """PathGraph's candidates, reranked by the keyphrases that they hold."""
    return [fuse(topic, _scoring) for topic in topics]


def text_rank(sentences: Sequence[Sequence[Key]]) -> dict[Key, float]:
    """The salience of nouns and adjectives, linked once for each sentence that they share. Its mean is one."""
    words = [sorted({*filter(_can_be_key, sentence)}) for sentence in sentences]
    links = Counter(pair for sentence in words for pair in combinations(sentence, 2))
    graph: nx.Graph[Key] = nx.Graph()
    graph.add_nodes_from(word for sentence in words for word in sentence)
    graph.add_weighted_edges_from((*pair, count) for pair, count in links.items())
    # PageRank sums to one. On that scale the 1 in Eq. 13 would drown the keyphrases.
    return {word: rank * len(graph) for word, rank in nx.pagerank(graph, DAMPING, max_iter=200).items()}


def keyphrase_scores(sentences: Sequence[Sequence[Key]]) -> dict[tuple[Key, ...], float]:
    """Eq. 12."""
    salience = text_rank(sentences)
    phrases = (phrase for sentence in sentences for phrase in _phrases(sentence))
    return {phrase: sum(salience[word] for word in phrase) / (len(phrase) + 1) for phrase in phrases}


def path_score(path: Path, scores: Mapping[tuple[Key, ...], float]) -> float:
    """Eq. 13; lower is better. One is added to the sum, which is zero for a path with no keyphrase."""
    spans = dict.fromkeys(path.keys[start:stop] for start, stop in combinations(range(len(path.keys) + 1), 2))
    return path.weight / (len(path.keys) * (1 + sum(scores.get(span, 0.0) for span in spans)))


def _scoring(graph: WordGraph) -> Callable[[Path], float]:
    return partial(path_score, scores=keyphrase_scores([[*map(key_of, words)] for words in graph.sentences]))


def _can_be_key(key: Key) -> bool:
    return key[1].startswith(("NN", "JJ")) and is_content(key[0])


def _phrases(sentence: Sequence[Key]) -> Iterator[tuple[Key, ...]]:
    """The longest runs of adjectives and nouns that end in a noun."""
    for wanted, group in groupby(sentence, _can_be_key):
        run = [*group]
        if wanted and (nouns := [at for at, (_, tag) in enumerate(run) if tag.startswith("NN")]):
            yield tuple(run[: nouns[-1] + 1])
