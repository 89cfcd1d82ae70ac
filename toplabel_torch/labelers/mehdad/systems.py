"""Mehdad, Carenini, Ng and Joty (2013), "Towards Topic Labeling with Phrase Entailment and Aggregation".

Each labeler is a row of the paper's Table 4. The paper does not rank, so labels keep the keyphrase filter's order.
"""

from collections.abc import Iterable, Sequence

import networkx as nx

from toplabel_torch.entailment import classifier_for
from toplabel_torch.labelers.mehdad.extracting import extract
from toplabel_torch.labelers.mehdad.generalising import generalise
from toplabel_torch.labelers.mehdad.merging import merge_all
from toplabel_torch.labelers.mehdad.passages import Phrase
from toplabel_torch.labelers.mehdad.pruning import entailment_graphs, prune
from toplabel_torch.records import Cluster, Label
from toplabel_torch.settings import Settings


def mehdad(clusters: Sequence[Cluster], settings: Settings) -> list[list[Label]]:
    """Extraction+Entailment+Aggregation."""
    return _labels(map(_aggregated, _pruned(clusters, settings)))


def extraction(clusters: Sequence[Cluster], settings: Settings) -> list[list[Label]]:
    """Extraction-BL."""
    return _labels(extract(clusters, settings))


def entailment(clusters: Sequence[Cluster], settings: Settings) -> list[list[Label]]:
    """Extraction, then entailment."""
    return _labels(_pruned(clusters, settings))


def aggregation(clusters: Sequence[Cluster], settings: Settings) -> list[list[Label]]:
    """Extraction+Aggregation."""
    return _labels(map(_aggregated, extract(clusters, settings)))


def entailment_graph(cluster: Cluster, settings: Settings) -> nx.DiGraph:
    """The phrases of a cluster taken alone. Edges leave the premise, and `kept` marks the nodes that survive."""
    return entailment_graphs(extract([cluster], settings), classifier_for(settings).entails)[0]


def _pruned(clusters: Sequence[Cluster], settings: Settings) -> list[list[Phrase]]:
    return prune(extract(clusters, settings), classifier_for(settings).entails)


def _aggregated(phrases: list[Phrase]) -> list[Phrase]:
    return merge_all(generalise(phrases))


def _labels(pools: Iterable[list[Phrase]]) -> list[list[Label]]:
    return [[phrase.label() for phrase in pool] for pool in pools]
