import pickle

import numpy as np
import pytest
import torch
from scipy import sparse
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from toplabel_torch.errors import InputError, SettingsError
from toplabel_torch.jst.estimator import JST

COUNTS = np.random.default_rng(0).poisson(np.tile(np.kron(np.eye(4), np.full(5, 3)), (20, 1)))


def small(**options):
    return JST(**{"n_topics": 2, "n_sweeps": 60, "random_state": 0, "device": "cpu"} | options)


def test_components_are_sentiment_major_distributions():
    jst = small(word_labels=np.repeat([1, 1, 0, 0], 5)).fit(COUNTS)
    assert jst.components_.shape == (4, 20)
    assert jst.components_[:2, 10:].sum(1) == pytest.approx(1)
    assert jst.components_[2:, :10].sum(1) == pytest.approx(1)


def test_sparse_dense_cloned_and_pickled_all_agree():
    jst = small().fit(COUNTS)
    expected = jst.transform(COUNTS)
    assert np.array_equal(clone(jst).fit_transform(sparse.csc_matrix(COUNTS)), expected)
    assert np.array_equal(pickle.loads(pickle.dumps(jst)).transform(COUNTS.astype(float)), expected)


def test_a_prior_for_each_document_sets_its_sentiment():
    negative = np.arange(80) % 4 >= 2
    gamma = np.where(negative[:, None], [0.01, 50], [50, 0.01])
    jst = small().fit(COUNTS, gamma=gamma)
    assert np.array_equal(jst.transform(COUNTS)[:, 2:].sum(1) > 0.5, negative)


def test_it_works_in_a_pipeline_and_a_grid_search():
    texts = ["loud fan noise hum", "sharp steel knife blade"] * 20
    grid = {"jst__n_topics": [1, 2]}
    search = GridSearchCV(make_pipeline(CountVectorizer(), small(n_sentiments=1)), grid, cv=2).fit(texts)
    assert search.best_params_ == {"jst__n_topics": 2}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"n_topics": 0}, "n_topics"),
        ({"n_topics": 5000}, "limit"),
        ({"beta": 0}, "beta"),
        ({"alpha": [1, 2]}, "shape"),
        ({"gamma": -1}, "above zero"),
        ({"word_labels": [0, 1]}, "20 words"),
        ({"device": "tpu"}, "Unknown device"),
        ({"device": f"cuda:{torch.cuda.device_count()}"}, "GPU"),
        ({"kernel": "triton"}, "does not run"),
    ],
)
def test_impossible_settings_name_their_cause(options, cause):
    with pytest.raises(SettingsError, match=cause):
        small(**options).fit(COUNTS)


@pytest.mark.parametrize(("counts", "cause"), [(COUNTS / 7, "whole-number"), (COUNTS * 0, "no words")])
def test_what_is_not_word_counts_is_refused(counts, cause):
    with pytest.raises(InputError, match=cause):
        small().fit(counts)
