"""Rebuild the weights that rank a conversation's words for the `phrase` label.

    python training/phrases.py DATA/clusters/qmsum_train.jsonl.gz

It learns from the topic labels of QMSum's training split (Zhong et al. 2021, MIT licence).
"""

import argparse
import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from toplabel_torch.english.words import read
from toplabel_torch.labelers.phrase.salience import FEATURES, WEIGHTS, Talk, all_features, term_of
from toplabel_torch.pipeline.clusters import read_clusters
from toplabel_torch.reading.records import read_records

PENALTY = 0.01
EXCERPT_TERMS = 50
STEM_LETTERS = 6  # "Evaluate" in a meeting counts for "evaluation" in its label.


def excerpt(talk: Talk) -> Talk:
    """Its first turns. Meetings are long, and the ranker must also serve a chat of a few lines."""
    sizes = np.cumsum([sum(map(bool, turn.terms)) for turn in talk.turns])
    turns = talk.turns[: np.searchsorted(sizes, EXCERPT_TERMS) + 1]
    return Talk(turns, Counter(term for turn in turns for term in turn.terms if term))


def examples(talks: Sequence[Talk], references: Sequence[str]) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each talk's features, and the share of its label that each of its terms makes up."""
    found = []
    for talk, rows, reference in zip(talks, all_features(talks), references, strict=True):
        wanted = {term[:STEM_LETTERS] for term in map(term_of, read(reference)) if term} - {"discus"}
        hits = np.array([term[:STEM_LETTERS] in wanted for term in talk.counts])
        if hits.any():
            found.append((rows, hits / len(wanted)))
    return found


def fit(data: Sequence[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """Minimise the cross entropy of a softmax over each talk's terms."""
    scale = np.vstack([rows for rows, _ in data]).std(0)
    scaled = [(rows / scale, target) for rows, target in data]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = PENALTY * weights @ weights, 2 * PENALTY * weights
        for rows, target in scaled:
            log_shares = log_softmax(rows @ weights)
            value -= target @ log_shares / len(data)
            gradient += (target.sum() * np.exp(log_shares) - target) @ rows / len(data)
        return value, gradient

    return minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", tol=1e-6).x / scale


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clusters", type=Path)
    path = parser.parse_args().clusters
    references = [" ".join(record["references"]) for record in read_records(path, ["references"], [])]
    talks = [Talk.of(cluster) for cluster in read_clusters(path)]
    weights = fit(examples(talks, references) + examples([*map(excerpt, talks)], references))
    WEIGHTS.write_text(json.dumps(dict(zip(FEATURES, weights.round(4).tolist(), strict=True)), indent=1) + "\n")


if __name__ == "__main__":
    main()
