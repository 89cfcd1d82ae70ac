"""The entailment graph and its three rules (Mehdad et al. 2013, section 2.2)."""

from collections.abc import Sequence
from itertools import compress

import networkx as nx

from toplabel_torch.labelers.mehdad.passages import Phrase
from toplabel_torch.labelers.mehdad.related import Entails, related_pairs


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
