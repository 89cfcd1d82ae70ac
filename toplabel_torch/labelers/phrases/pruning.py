"""The entailment graph and its three rules (Mehdad et al. 2013, section 2.2)."""

from collections.abc import Callable, Iterable, Sequence
from itertools import compress, permutations

import networkx as nx

from toplabel_torch.labelers.phrases.phrase import Phrase, says_something
from toplabel_torch.text.wordnet import Sense, part_of_speech, senses

Entails = Callable[[list[tuple[str, str]]], Iterable[bool]]


def entailment_graphs(pools: Sequence[Sequence[Phrase]], entails: Entails) -> list[nx.DiGraph]:
    """A graph a pool, from one batch of pairs. Nodes are texts with `score` and `kept`; edges leave the premise."""
    asked = [related_pairs(pool) for pool in pools]
    pairs = list(dict.fromkeys(pair for own in asked for pair in own))
    edges = set(compress(pairs, entails(pairs))) if pairs else set()
    graphs = []
    for pool, own in zip(pools, asked, strict=True):
        graph = nx.DiGraph()
        graph.add_nodes_from((phrase.text, {"score": phrase.score}) for phrase in pool)
        graph.add_edges_from(pair for pair in own if pair in edges)
        kept = survivors(graph)
        nx.set_node_attributes(graph, {text: text in kept for text in graph}, "kept")
        graphs.append(graph)
    return graphs


def prune(pools: Sequence[Sequence[Phrase]], entails: Entails) -> list[list[Phrase]]:
    """Each pool without the phrases that another entails."""
    graphs = zip(pools, entailment_graphs(pools, entails), strict=True)
    return [[phrase for phrase in pool if graph.nodes[phrase.text]["kept"]] for pool, graph in graphs]


def survivors(graph: nx.DiGraph) -> set[str]:
    """Rules 1-3. As written they delete a whole cycle, so a cycle counts as one set of equivalent phrases."""

    def strength(text: str) -> tuple[int, int, float, str]:
        mutual = sum(graph.has_edge(other, text) for other in graph[text])
        return mutual, graph.out_degree(text), graph.nodes[text].get("score", 0.0), text

    components = nx.condensation(graph)
    roots = (component for component, incoming in components.in_degree if not incoming)  # Rules 1 and 3.
    return {max(components.nodes[root]["members"], key=strength) for root in roots}  # Rule 2.


def related_pairs(pool: Sequence[Phrase]) -> list[tuple[str, str]]:
    """The (premise, hypothesis) pairs worth a classifier's time: they share a word or concept, and agree on "not"."""
    about = [(phrase, _concepts(phrase, 1), _concepts(phrase, 0)) for phrase in pool]
    return [
        (premise.text, hypothesis.text)
        for (premise, implied, _), (hypothesis, _, named) in permutations(about, 2)
        if premise.negated == hypothesis.negated and (premise.content & hypothesis.content or implied & named)
    ]


def _concepts(phrase: Phrase, steps_up: int) -> set[Sense]:
    words = filter(says_something, phrase.words)
    named = {sense for word in words for sense in senses(word.text.lower(), part_of_speech(word.tag))[:1]}
    return {above for sense in named for above, steps in sense.ancestors.items() if steps <= steps_up}
