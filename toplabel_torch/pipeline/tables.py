"""The tables of sentences and of reviews that a run gives back."""

import numpy as np
import pandas as pd

from toplabel_torch.corpus.authorship import LeftOut
from toplabel_torch.corpus.corpus import Corpus
from toplabel_torch.corpus.triage import Status
from toplabel_torch.models.assignments import NO_TOPIC, Assignments


def sentence_table(corpus: Corpus, assignments: Assignments) -> pd.DataFrame:
    reasons = pd.array([reason.name.lower() if reason else None for reason in LeftOut], pd.StringDtype("pyarrow"))
    columns = {
        "id": np.arange(len(corpus.rows)),
        "row": corpus.rows,
        "text": pd.array(corpus.texts, dtype=pd.StringDtype("pyarrow")),
        "topic": pd.arrays.IntegerArray(assignments.topics.astype(np.int32), assignments.topics == NO_TOPIC),
        "also": _lists(assignments.also, len(corpus.rows)),
        "score": np.where(assignments.topics == NO_TOPIC, np.nan, assignments.scores).astype(np.float32),
        "opinion": assignments.expected,
        "left_out": reasons.take(corpus.left_out),
    }
    return pd.DataFrame(columns, copy=False)


def _lists(topics: np.ndarray | None, size: int) -> np.ndarray:
    """Each row's topics, or None where it has none."""
    lists = np.full(size, None, object)
    if topics is not None:
        for row in np.flatnonzero((topics != NO_TOPIC).any(1)).tolist():
            lists[row] = [topic for topic in topics[row].tolist() if topic != NO_TOPIC]
    return lists


def document_table(corpus: Corpus, assignments: Assignments) -> pd.DataFrame:
    reviews = corpus.reviews
    sentiment = pd.Series(np.where(assignments.polarity[reviews["original"]] >= 0, "positive", "negative"))
    columns = {
        "row": reviews.index,
        "status": np.array([status.name.lower() for status in Status])[reviews["status"]],
        "sentiment": sentiment.where(reviews["status"].isin([Status.OK, Status.DUPLICATE])),
    }
    return pd.DataFrame(columns).join(
        reviews[["original", "rating", "date", "group"]].astype({"date": "datetime64[ms]"})
    )
