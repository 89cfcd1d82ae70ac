"""A linear SVM over a table of features. Only fitting needs scikit-learn."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from toplabel_torch.errors import InputError

COST = 0.01
FOLDS = 5


class LinearSVM(NamedTuple):
    weights: np.ndarray
    bias: float
    threshold: float = 0.5

    def scores(self, table: np.ndarray) -> np.ndarray:
        """The margin, squeezed into [0, 1]."""
        return expit(2 * (table @ self.weights + self.bias))


def fit(table: np.ndarray, labels: np.ndarray, groups: np.ndarray) -> LinearSVM:
    """The threshold has the best F1 on held-out groups, or is 0.5 if the groups are too few to hold any out."""
    from sklearn.model_selection import GroupKFold

    if labels.all() or not labels.any():
        raise InputError("Training needs both pairs that entail and pairs that do not.")
    held_out, folds = np.full(len(labels), np.nan), min(FOLDS, len(np.unique(groups)))
    for train, test in GroupKFold(folds).split(table, labels, groups) if folds > 1 else ():
        if labels[train].any() and not labels[train].all():
            held_out[test] = _fit_margin(table[train], labels[train]).scores(table[test])
    scored = ~np.isnan(held_out)
    return _fit_margin(table, labels)._replace(threshold=best_threshold(held_out[scored], labels[scored]))


def best_threshold(scores: np.ndarray, labels: np.ndarray) -> float:
    """Midway between the two scores at which F1 peaks."""
    order = np.argsort(-scores, kind="stable")
    ranked, hits = scores[order], labels[order].cumsum()
    cuts = np.flatnonzero(ranked[:-1] > ranked[1:])
    if not len(cuts) or not labels.any():
        return 0.5
    best = cuts[np.argmax(hits[cuts] / (cuts + 1 + hits[-1]))]
    return float(ranked[best : best + 2].mean())


def _fit_margin(table: np.ndarray, labels: np.ndarray) -> LinearSVM:
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import LinearSVC

    scaler = StandardScaler().fit(table)
    svm = LinearSVC(C=COST, class_weight="balanced", dual=False, random_state=0).fit(scaler.transform(table), labels)
    weights = svm.coef_[0] / scaler.scale_
    return LinearSVM(weights, float(svm.intercept_[0] - weights @ scaler.mean_))
