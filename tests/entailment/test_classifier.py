import json
import subprocess
import sys

import numpy as np
import pytest

from toplabel_torch.entailment import (
    EntailmentClassifier,
    NLIFeatures,
    PaperFeatures,
    classifier_for,
    lexical_features,
    read_pairs,
    train_file,
)
from toplabel_torch.entailment.svm import best_threshold
from toplabel_torch.errors import InputError, SettingsError
from toplabel_torch.settings import load_settings

NOUNS = ["room", "pool", "lobby", "towel", "carpet", "kitchen", "garden", "table"]
PAIRS = [(f"the {first} was very dirty", f"the {second} was dirty") for first in NOUNS for second in NOUNS]
LABELS = [first == second for first in NOUNS for second in NOUNS]


class SmallerNumber:
    names = ("smaller_number",)

    def score(self, pairs):
        return [[self.number(hypothesis) <= self.number(premise)] for premise, hypothesis in pairs]

    def number(self, text):
        return max((int(word) for word in text.split() if word.isdigit()), default=0)


def waits(minutes):
    cases = [(first, second) for first in minutes for second in minutes]
    pairs = [(f"we waited {first} minutes", f"we waited at least {second} minutes") for first, second in cases]
    return pairs, [second <= first for first, second in cases]


@pytest.mark.parametrize(
    ("premise", "hypothesis", "expected"),
    [
        ("remote control design", "remote control", True),
        ("awful food", "terrible food", True),
        ("the staff were very rude", "rude staff", True),
        ("rats giggle", "Rats giggle.", True),
        ("remote control", "remote control design", False),
        ("battery life", "price", False),
        ("clean room", "dirty room", False),
        ("the food was good", "the food was not good", False),
        ("the food was not good", "the food was good", False),
        ("the staff were friendly", "the staff were rude", False),
        ("tickets should be cheaper", "tickets are expensive", True),
        ("food", "", False),
    ],
)
def test_the_shipped_weights_get_plain_cases_right(premise, hypothesis, expected):
    assert classifier_for(load_settings()).entails([(premise, hypothesis)]).tolist() == [expected]


def test_no_pairs_give_no_scores():
    assert classifier_for(load_settings()).scores([]).shape == (0,)


def test_lexical_prediction_imports_no_heavy_library():
    code = """
import sys
from toplabel_torch.entailment import classifier_for
from toplabel_torch.settings import load_settings
classifier_for(load_settings()).scores([("hot food", "food")])
assert not {"sklearn", "torch", "nltk"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_real_nli_model_tells_entailment_from_contradiction():
    pairs = [("the blender died after a week", f"the blender {end}") for end in ("stopped working", "still works")]
    classifier = classifier_for(load_settings(neural=True, device="cpu"))
    assert classifier.entails(pairs).tolist() == [True, False]
    assert classifier.features[-1].score(pairs)[:, :2].argmax(1).tolist() == [0, 1]


def test_the_shipped_weights_take_another_nli_model():
    assert classifier_for(load_settings(neural=True, nli_model="my/model")).nli_model == "my/model"


def test_a_feature_set_of_ten_lines_is_learned_saved_and_required(tmp_path):
    features = [*lexical_features(), SmallerNumber()]
    EntailmentClassifier.train(*waits(range(10, 30)), features=features).save(path := tmp_path / "mine.json")
    pairs, labels = waits([35, 50, 75])
    assert EntailmentClassifier.load(path, features).entails(pairs).tolist() == labels
    with pytest.raises(SettingsError, match="smaller_number"):
        EntailmentClassifier.load(path)


def test_saved_weights_score_the_same_and_refuse_further_features(tmp_path):
    trained = EntailmentClassifier.train(PAIRS, LABELS, PaperFeatures())
    trained.save(path := tmp_path / "paper.json")
    assert np.array_equal(EntailmentClassifier.load(path).scores(PAIRS), trained.scores(PAIRS))
    with pytest.raises(SettingsError, match="nli_entailment"):
        EntailmentClassifier.load(path, [PaperFeatures(), NLIFeatures()])


def test_a_feature_set_of_the_wrong_shape_is_named():
    features = SmallerNumber()
    features.names = ("one", "two")
    with pytest.raises(SettingsError, match=r"SmallerNumber\.score gave the shape"):
        EntailmentClassifier.train(PAIRS, LABELS, features)


def test_training_needs_both_classes():
    with pytest.raises(InputError, match="both"):
        EntailmentClassifier.train(PAIRS, [True] * len(PAIRS))


def test_the_threshold_has_the_best_f1():
    assert best_threshold(np.array([0.9, 0.8, 0.6, 0.4, 0.1]), np.array([1, 0, 1, 0, 0], bool)) == 0.5


def test_weights_trained_from_a_file_are_used_by_the_setting(tmp_path):
    rows = [{"premise": p, "hypothesis": h, "label": label} for (p, h), label in zip(PAIRS, LABELS, strict=True)]
    (data := tmp_path / "pairs.jsonl").write_text("\n".join(map(json.dumps, rows)))
    train_file(data, output := tmp_path / "weights.json", load_settings())
    classifier = classifier_for(load_settings(entailment_weights=output))
    assert classifier.trained_on == "pairs.jsonl"
    assert classifier.entails(PAIRS).tolist() == LABELS
    with pytest.raises(InputError, match="not entailment weights"):
        EntailmentClassifier.load(data)


def test_every_row_gives_a_pair_in_order(tmp_path):
    (path := tmp_path / "pairs.csv").write_text("Premise,Hypothesis,Label\na,b,Entailment\nc,,0\na,b,neutral\n")
    assert read_pairs(path, labelled=True) == ([("a", "b"), ("c", ""), ("a", "b")], [True, False, False], None)


def test_an_unknown_label_is_reported_with_its_row(tmp_path):
    (path := tmp_path / "pairs.csv").write_text("premise,hypothesis,label\na,b,yes\nc,d,perhaps\n")
    with pytest.raises(InputError, match=r"row 2.*'perhaps'"):
        read_pairs(path, labelled=True)
