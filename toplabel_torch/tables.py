"""The tables of sentences and of reviews that a run gives back."""

import numpy as np
import pandas as pd

from toplabel_torch.corpus.corpus import Corpus
from toplabel_torch.models.filing import NO_TOPIC, Filing
from toplabel_torch.text.triage import Status


def sentence_table(corpus: Corpus, filing: Filing) -> pd.DataFrame:
    columns = {
        "id": np.arange(len(corpus.rows)),
        "row": corpus.rows,
        "text": pd.array(corpus.texts, dtype=pd.StringDtype("pyarrow")),
        "topic": pd.arrays.IntegerArray(filing.topics.astype(np.int32), filing.topics == NO_TOPIC),
        "score": np.where(filing.topics == NO_TOPIC, np.nan, filing.scores).astype(np.float32),
        "opinion": filing.expected,
    }
    return pd.DataFrame(columns, copy=False)


def document_table(corpus: Corpus, filing: Filing) -> pd.DataFrame:
    reviews = corpus.reviews
    sentiment = pd.Series(np.where(filing.polarity[reviews["original"]] >= 0, "positive", "negative"))
    columns = {
        "row": reviews.index,
        "status": np.array([status.name.lower() for status in Status])[reviews["status"]],
        "sentiment": sentiment.where(reviews["status"].isin([Status.OK, Status.DUPLICATE])),
    }
    return pd.DataFrame(columns).join(
        reviews[["original", "rating", "date", "group"]].astype({"date": "datetime64[ms]"})
    )
