"""F1 and average precision of pooled out-of-fold predictions, from five folds grouped by cluster.

    python benchmarks/entailment.py DATA [--nli [MODEL]]

DATA has premise, hypothesis, label and cluster. Each fold's threshold is chosen inside its training data.
"""

import argparse
import time
from collections.abc import Sequence

import numpy as np
from sklearn.metrics import average_precision_score, f1_score
from sklearn.model_selection import GroupKFold

from toplabel_torch.entailment import (
    AlignmentFeatures,
    EntailmentClassifier,
    FeatureSet,
    NLIFeatures,
    Pair,
    PairTable,
    PaperFeatures,
    read_pairs,
)


class Scored:
    """A feature set that has scored every pair once. No set learns from labels, so nothing leaks between folds."""

    def __init__(self, features: FeatureSet, pairs: Sequence[Pair]) -> None:
        start = time.process_time()
        self.names, self.table = features.names, np.asarray(features.score(pairs))
        self.rows = {pair: row for row, pair in enumerate(pairs)}
        print(f"{type(features).__name__}: {(time.process_time() - start) / len(pairs) * 1e6:.0f} CPU us a pair")

    def score(self, pairs: Sequence[Pair]) -> np.ndarray:
        return self.table[[self.rows[pair] for pair in pairs]]


def out_of_fold(data: PairTable, features: Sequence[FeatureSet], rules: bool) -> tuple[float, float]:
    labels, groups = np.array(data.labels), np.array(data.groups)
    scores, entails = np.zeros(len(labels)), np.zeros(len(labels), bool)
    for train, test in GroupKFold(5).split(labels, labels, groups):
        pairs = [data.pairs[row] for row in train]
        classifier = EntailmentClassifier.train(pairs, labels[train], features, groups[train], rules=rules)
        scores[test] = classifier.scores([data.pairs[row] for row in test])
        entails[test] = scores[test] >= classifier.threshold
    return f1_score(labels, entails), average_precision_score(labels, scores)


def report(data: PairTable, nli: NLIFeatures | None) -> None:
    paper, alignment = Scored(PaperFeatures(), data.pairs), Scored(AlignmentFeatures(), data.pairs)
    systems = {
        "The paper's 18 features": ([paper], False),
        "Lexical, without the rules": ([paper, alignment], False),
        "Lexical": ([paper, alignment], True),
    }
    if nli:
        neural = Scored(nli, data.pairs)
        systems["NLI features alone"] = ([neural], False)
        systems["Lexical and NLI, without the rules"] = ([paper, alignment, neural], False)
        systems["Lexical and NLI"] = ([paper, alignment, neural], True)
    print("\n| Classifier | F1 | Average precision |\n|---|---|---|")
    for name, (features, rules) in systems.items():
        f1, precision = out_of_fold(data, features, rules)
        print(f"| {name} | {f1:.3f} | {precision:.3f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    parser.add_argument("--nli", nargs="?", const=NLIFeatures().model, metavar="MODEL", help="add the NLI features")
    arguments = parser.parse_args()
    data = read_pairs(arguments.data, labelled=True)
    if len(set(data.groups or ())) < 5:
        parser.error("DATA needs a cluster column with five clusters or more.")
    report(data, NLIFeatures(arguments.nli) if arguments.nli else None)


if __name__ == "__main__":
    main()
