"""Whether one phrase entails another: feature sets, and the SVM over them (Mehdad et al. 2013, section 2.2)."""

from toplabel_torch.entailment.alignment import AlignmentFeatures
from toplabel_torch.entailment.classifier import EntailmentClassifier, lexical_features
from toplabel_torch.entailment.configured import classifier_for, features_for, train_file
from toplabel_torch.entailment.features import FeatureSet, Pair
from toplabel_torch.entailment.nli import NLIFeatures
from toplabel_torch.entailment.pairs import PairTable, read_pairs
from toplabel_torch.entailment.paper_features import PaperFeatures

__all__ = [
    "AlignmentFeatures",
    "EntailmentClassifier",
    "FeatureSet",
    "NLIFeatures",
    "Pair",
    "PairTable",
    "PaperFeatures",
    "classifier_for",
    "features_for",
    "lexical_features",
    "read_pairs",
    "train_file",
]
