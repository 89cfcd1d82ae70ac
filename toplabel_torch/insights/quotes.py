"""What customers said under a topic, in the reviews where they said it."""

import numpy as np
import pandas as pd

from toplabel_torch.pipeline.run import Run

QUOTE_CHARACTERS = (25, 200)


def evidence(run: Run, topic: int, count: int | None = None) -> pd.DataFrame:
    """Best first. With `count`, each review is quoted once and no two quotes are the same."""
    members = run.sentences.iloc[run.memberships().query("topic == @topic")["id"]]
    # A sentence's score is for its first topic, so it ranks lower under another.
    members = members.assign(score=members["score"].where(members["topic"] == topic, members["score"] / 2))
    if count is not None:
        members = members.nlargest(20 * count, "score")
    readable = members["text"].str.len().between(*QUOTE_CHARACTERS)
    quotes = members.iloc[np.lexsort([-members["score"], ~readable.to_numpy(bool)])][["id", "row", "text"]]
    if count is not None:
        quotes = quotes.drop_duplicates("row").drop_duplicates("text")[:count]
    quotes = quotes.join(run.documents[["rating", "date", "group"]], on="row").reset_index(drop=True)
    return quotes.assign(review=[" ".join(texts) for texts in _reviews(run, quotes["row"])])


def in_its_review(run: Run, sentence: int) -> tuple[str, str, str]:
    """The text before a sentence, the sentence, and the text after it."""
    rows, texts = run.sentences["row"].to_numpy(), run.sentences["text"]
    first, last = rows.searchsorted([rows[sentence], rows[sentence] + 1])
    return " ".join(texts.iloc[first:sentence]), texts.iloc[sentence], " ".join(texts.iloc[sentence + 1 : last])


def most_relevant_reviews(run: Run) -> pd.DataFrame:
    """For each topic, the row and text of the review with the highest p(d | l, z).

    That is the review's part of all the text that is filed under the topic.
    """
    filed = run.sentences[["topic", "row"]].assign(size=run.sentences["text"].str.len()).dropna()
    sizes = filed.groupby(["topic", "row"], sort=False, as_index=False)["size"].sum()
    best = sizes.loc[sizes.groupby("topic")["size"].idxmax()].set_index("topic")[["row"]]
    return best.assign(review=[" ".join(texts) for texts in _reviews(run, best["row"])])


def _reviews(run: Run, rows: pd.Series) -> list[list[str]]:
    starts, ends = (run.sentences["row"].to_numpy().searchsorted(rows.to_numpy(), side) for side in ("left", "right"))
    texts = run.sentences["text"].array
    return [texts[start:end].tolist() for start, end in zip(starts, ends, strict=True)]
