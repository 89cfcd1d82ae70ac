import numpy as np
import pandas as pd
import pytest
import tomotopy
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline

import toplabel_torch as tl

TEXTS = [
    text.format(n)
    for n in range(20)
    for text in ("The battery is terrible and died on day {}.", "The sound is wonderful and clear in room {}.")
]


def with_tomotopy():
    model = tomotopy.LDAModel(k=2, seed=0)
    for words in map(CountVectorizer(stop_words="english").build_analyzer(), TEXTS):
        model.add_doc(words)
    model.train(100, workers=1)
    return model, None


def with_pipeline():
    return make_pipeline(CountVectorizer(stop_words="english"), LatentDirichletAllocation(2, random_state=0)).fit(
        TEXTS
    ), None


def with_nmf():
    vectorizer = CountVectorizer(stop_words="english")
    return NMF(2, random_state=0).fit(vectorizer.fit_transform(TEXTS)), vectorizer


def with_stems():
    return pd.DataFrame([[3, 1, 0, 0], [0, 0, 3, 1]], columns=["batteri", "terribl", "sound", "wonder"]), None


@pytest.mark.parametrize("make", [with_tomotopy, with_pipeline, with_nmf, with_stems])
def test_topics_take_their_polarity_and_label_from_their_members(make):
    model, words = make()
    table = tl.label_model(model, TEXTS, words).set_index("sentiment")
    assert table["reviews"].tolist() == [20, 20]
    assert "battery" in table["sentence"]["negative"] and "sound" in table["sentence"]["positive"]


def test_a_sentence_of_common_words_stays_with_the_topic_of_its_review():
    matrix = pd.DataFrame([[4, 4, 0, 0, 1], [0, 0, 4, 4, 2]], columns=["battery", "died", "sound", "clear", "bought"])
    table = tl.label_model(matrix, [f"{text} I bought it." for text in TEXTS])
    assert table["reviews"].tolist() == [20, 20]


@pytest.mark.parametrize(
    ("words", "cause"), [(None, "vectorizer"), (["one"], "a column for each"), (["x", "y"], "None of")]
)
def test_a_matrix_without_its_words_is_refused(words, cause):
    with pytest.raises(tl.InputError, match=cause):
        tl.label_model(np.eye(2), TEXTS, words)
