"""Labels for the topics of other libraries' models. None of them is imported: a model is known by its shape."""

from collections.abc import Sequence
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from toplabel_torch.errors import InputError
from toplabel_torch.jst.isolation import isolated
from toplabel_torch.labelers import labelers_for
from toplabel_torch.models.external import topics_of_matrix
from toplabel_torch.pipeline.checks import settings_for
from toplabel_torch.pipeline.intake import take_in
from toplabel_torch.pipeline.labelling import label_topics
from toplabel_torch.progress import Progress
from toplabel_torch.reading import ReviewSource


@isolated()
def label_model(
    model: Any, texts: ReviewSource, words: Any = None, config: str | PathLike[str] = "default", **settings: Any
) -> pd.DataFrame:
    """A row for each topic of `model`: id, sentiment, words, reviews, coherence, and a column for each method.

    `model` is a fitted scikit-learn, gensim, tomotopy or BERTopic model, or a (topics, words) matrix. `texts`
    are the documents to quote from. For scikit-learn or a matrix, `words` is the vectorizer or its vocabulary.
    """
    checked, progress = settings_for("label_model", config, settings), Progress(False)
    labelers_for(checked.methods)
    checked.check_files()
    weights, vocabulary, ids = _topic_words(model, words)
    corpus, _ = take_in(texts, checked, progress)
    topics, assigned = topics_of_matrix(weights, vocabulary, corpus, checked)
    members = pd.DataFrame({"topic": assigned, "row": corpus.rows, "text": corpus.texts.to_pandas()})
    reviews = members.groupby("topic")["row"].nunique()
    table = pd.DataFrame(
        {
            "id": ids[t.id],
            "sentiment": t.sentiment,
            "words": [*t.words],
            "reviews": reviews.get(t.id, 0),
            "coherence": t.coherence,
        }
        for t in topics
    )
    for method, ranked in label_topics(topics, members, checked, progress).items():
        table[method] = [labels[0].text if labels else None for labels in ranked]
    return table


def _topic_words(model: Any, words: Any) -> tuple[np.ndarray, list[str], Sequence[int]]:
    """The (topics, words) weights, the words, and the library's own id for each topic."""
    ids = None
    if hasattr(model, "steps"):  # A scikit-learn pipeline.
        model, words = model[-1], model[:-1]
    if hasattr(model, "c_tf_idf_"):  # BERTopic. Its topic -1 holds the outliers.
        all_ids = np.array(sorted(model.get_topics()))
        weights, words, ids = model.c_tf_idf_[all_ids >= 0], model.vectorizer_model, all_ids[all_ids >= 0].tolist()
    elif hasattr(model, "get_topic_word_dist"):  # tomotopy
        weights, words = [model.get_topic_word_dist(k) for k in range(model.k)], model.used_vocabs
    elif hasattr(model, "id2word"):  # gensim
        weights = model.get_topics()
        words = [model.id2word[word] for word in range(weights.shape[1])]
    else:
        weights = getattr(model, "components_", model)
        words = weights.columns if words is None and isinstance(weights, pd.DataFrame) else words
    if words is None:
        raise InputError("This model does not hold its words. Pass its vectorizer or its vocabulary as `words`.")
    if isinstance(words, dict):
        words = sorted(words, key=words.__getitem__)
    words = [*map(str, words.get_feature_names_out() if hasattr(words, "get_feature_names_out") else words)]
    try:
        weights = np.asarray(weights.toarray() if sparse.issparse(weights) else weights, np.float32)
    except (TypeError, ValueError):
        raise InputError(f"A {type(model).__name__} is neither a fitted topic model nor a matrix.") from None
    if weights.ndim != 2 or weights.shape[1] != len(words) or not np.isfinite(weights).all():
        raise InputError(
            f"The matrix must be finite, with a column for each of {len(words):,} words, not {weights.shape}."
        )
    return weights.clip(0), words, ids or range(len(weights))
