"""What a feature set is, and how several make one table."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from toplabel_torch.errors import SettingsError

Pair = tuple[str, str]


class FeatureSet(Protocol):
    """Any object that names its columns and scores a batch of (premise, hypothesis)."""

    @property
    def names(self) -> Sequence[str]: ...

    def score(self, pairs: Sequence[Pair]) -> ArrayLike:
        """(pairs, names)."""


Features = FeatureSet | Sequence[FeatureSet]


def as_sets(features: Features) -> tuple[FeatureSet, ...]:
    sets = tuple(features) if isinstance(features, Sequence) else (features,)
    if not sets or not all(hasattr(each, "names") and hasattr(each, "score") for each in sets):
        raise SettingsError("Give one or more feature sets, each an object with `names` and `score(pairs)`.")
    return sets


def names_of(sets: Sequence[FeatureSet]) -> list[str]:
    return [name for each in sets for name in each.names]


def feature_table(sets: Sequence[FeatureSet], pairs: Sequence[Pair]) -> np.ndarray:
    """(pairs, all the names)."""
    return np.hstack([_checked(each, pairs) for each in sets])


def _checked(features: FeatureSet, pairs: Sequence[Pair]) -> np.ndarray:
    name, shape = type(features).__name__, (len(pairs), len(features.names))
    values = np.asarray(features.score(pairs), float) if len(pairs) else np.empty(shape)
    if values.shape != shape:
        raise SettingsError(f"{name}.score gave the shape {values.shape}. Expected {shape}: (pairs, names).")
    if not np.isfinite(values).all():
        raise SettingsError(f"{name}.score gave a value that is not finite.")
    return values
