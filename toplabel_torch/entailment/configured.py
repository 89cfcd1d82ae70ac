"""The classifier that a run's settings ask for, and training one from a file."""

from functools import lru_cache
from pathlib import Path

from toplabel_torch.entailment.classifier import EntailmentClassifier, SavedWeights, lexical_features
from toplabel_torch.entailment.features import FeatureSet
from toplabel_torch.entailment.nli import NLIFeatures
from toplabel_torch.entailment.pairs import read_pairs
from toplabel_torch.settings import Settings

DATA = Path(__file__).parent.parent / "data"


def features_for(settings: Settings) -> list[FeatureSet]:
    nli = [NLIFeatures(settings.nli_model, settings.device)] if settings.neural else []
    return [*lexical_features(settings.verbocean, settings.paraphrases), *nli]


def classifier_for(settings: Settings) -> EntailmentClassifier:
    """The user's classifier, or their weights with the features that those name, or else the shipped ones."""
    if settings.entailment is not None:
        return settings.entailment
    if path := settings.entailment_weights:
        features = SavedWeights.read(path).own_features(settings.verbocean, settings.paraphrases, settings.device)
        return EntailmentClassifier.load(path, features)
    return _shipped(settings)


def train_file(data: Path, output: Path, settings: Settings) -> None:
    pairs, labels, groups = read_pairs(data, labelled=True)
    EntailmentClassifier.train(pairs, labels, features_for(settings), groups, trained_on=data.name).save(output)


@lru_cache(2)
def _shipped(settings: Settings) -> EntailmentClassifier:
    """Kept, so that the methods of a run share what its feature sets have worked out."""
    name = "entailment_nli.json" if settings.neural else "entailment.json"
    return EntailmentClassifier.load(DATA / name, features_for(settings))
