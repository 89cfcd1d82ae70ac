"""An SVM together with the features that it was trained on."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, FiniteFloat, ValidationError

from toplabel_torch.entailment import svm
from toplabel_torch.entailment.alignment import AlignmentFeatures
from toplabel_torch.entailment.features import Features, FeatureSet, Pair, as_sets, feature_table, names_of
from toplabel_torch.entailment.nli import NLIFeatures
from toplabel_torch.entailment.pairs import to_label
from toplabel_torch.entailment.paper_features import PaperFeatures
from toplabel_torch.entailment.rules import verdicts
from toplabel_torch.errors import InputError, SettingsError
from toplabel_torch.paths import user_path


def lexical_features(verbocean: Path | None = None, paraphrases: Path | None = None) -> list[FeatureSet]:
    """The sets that need no transformer."""
    return [PaperFeatures(verbocean, paraphrases), AlignmentFeatures()]


class SavedWeights(BaseModel):
    """A classifier's JSON file."""

    trained_on: str | None
    nli_model: str | None
    rules: bool
    threshold: FiniteFloat
    bias: FiniteFloat
    weights: dict[str, FiniteFloat]

    @classmethod
    def read(cls, path: str | PathLike[str]) -> Self:
        try:
            return cls.model_validate_json(user_path(path).read_bytes())
        except OSError as error:
            raise InputError(f"{path}: cannot read it: {error.strerror}.") from None
        except ValidationError:
            raise InputError(f"{path}: not entailment weights. `toplabel train entailment` makes them.") from None

    def own_features(
        self, verbocean: Path | None = None, paraphrases: Path | None = None, device: str = "auto"
    ) -> list[FeatureSet]:
        """Those of the package's sets that the weights name."""
        nli = [NLIFeatures(self.nli_model, device)] if self.nli_model else []
        sets = [*lexical_features(verbocean, paraphrases), *nli]
        return [each for each in sets if self.weights.keys() >= set(each.names)] or sets


@dataclass(frozen=True, eq=False)
class EntailmentClassifier:
    """Made by `train` or `load`. A pair is (premise, hypothesis)."""

    features: tuple[FeatureSet, ...]
    model: svm.LinearSVM
    rules: bool = True
    trained_on: str | None = None

    @classmethod
    def train(
        cls,
        pairs: Sequence[Pair],
        labels: ArrayLike,
        features: Features | None = None,
        groups: ArrayLike | None = None,
        *,
        rules: bool = True,
        trained_on: str | None = None,
    ) -> Self:
        """Choosing the threshold holds out whole `groups`. Without two or more, it holds out whole premises.

        With `rules`, plain cases such as a phrase and its own negation are settled whatever the features say.
        """
        sets = as_sets(lexical_features() if features is None else features)
        if len(set(names := names_of(sets))) < len(names):
            raise SettingsError(f"Two features are both named {max(names, key=names.count)!r}.")
        truth = np.array([to_label(label) for label in np.ravel(labels)], bool)
        premises = np.unique(np.array([premise for premise, _ in pairs], object), return_inverse=True)[1]
        keys = premises if groups is None else np.ravel(groups).astype(str)
        if not len(pairs) == len(truth) == len(keys):
            raise InputError(f"Each of the {len(pairs)} pairs needs one label, and one group if any has one.")
        model = svm.fit(feature_table(sets, pairs), truth, keys if len(set(keys)) > 1 else premises)
        return cls(sets, model, rules, trained_on)

    @classmethod
    def load(cls, path: str | PathLike[str], features: Features | None = None) -> Self:
        """The package's own feature sets are found again. Any other must be given, with the rest."""
        saved = SavedWeights.read(path)
        sets = as_sets(saved.own_features() if features is None else features)
        names = names_of(sets)
        if missing := [name for name in saved.weights if name not in names]:
            raise SettingsError(
                f"{path} was trained with features that are not given: {', '.join(missing)}. "
                "Pass its feature sets to EntailmentClassifier.load, or train again."
            )
        if extra := [name for at, name in enumerate(names) if name not in saved.weights or name in names[:at]]:
            raise SettingsError(f"{path} was trained without the features {', '.join(extra)}. Train again with them.")
        weights = np.array([saved.weights[name] for name in names])
        return cls(sets, svm.LinearSVM(weights, saved.bias, saved.threshold), saved.rules, saved.trained_on)

    @property
    def names(self) -> list[str]:
        return names_of(self.features)

    @property
    def nli_model(self) -> str | None:
        return next((each.model for each in self.features if isinstance(each, NLIFeatures)), None)

    @property
    def threshold(self) -> float:
        """A pair entails from this score up."""
        return self.model.threshold

    def scores(self, pairs: Sequence[Pair]) -> np.ndarray:
        """(pairs,) in [0, 1]."""
        scores = self.model.scores(feature_table(self.features, pairs))
        if not self.rules:
            return scores
        # Scaling puts a refused pair under the threshold and keeps the order among the refused.
        ruled = verdicts(pairs)
        return np.select([ruled > 0, ruled < 0], [1.0, 0.99 * self.threshold * scores], scores)

    def entails(self, pairs: Sequence[Pair]) -> np.ndarray:
        return self.scores(pairs) >= self.threshold

    def save(self, path: str | PathLike[str]) -> None:
        saved = SavedWeights(
            trained_on=self.trained_on,
            nli_model=self.nli_model,
            rules=self.rules,
            threshold=self.threshold,
            bias=self.model.bias,
            weights=dict(zip(self.names, self.model.weights.tolist(), strict=True)),
        )
        try:
            user_path(path).parent.mkdir(parents=True, exist_ok=True)
            user_path(path).write_text(json.dumps(saved.model_dump(), indent=1) + "\n", "utf-8")
        except OSError as error:
            raise InputError(f"{path}: cannot write it: {error.strerror}.") from None
