"""The pandas index of the user's reviews: kept with the run, so that their other columns can be lined up with it."""

import pandas as pd

from toplabel_torch.errors import InputError


def with_index(documents: pd.DataFrame, reviews: object) -> pd.DataFrame:
    """Adds the column `index`, unless the labels are just the row numbers. As text, any label can be saved."""
    if not isinstance(reviews, pd.DataFrame | pd.Series) or reviews.index.equals(documents.index):
        return documents
    return documents.assign(index=pd.array(_as_text(reviews.index), "string[pyarrow]"))


def aligned(values: pd.Series, documents: pd.DataFrame) -> pd.Series:
    """A value for each document, found by the input's index, or else by row number."""
    labels = _as_text(values.index)
    if "index" in documents:
        wanted = pd.Index(documents["index"].tolist())
        if labels.equals(wanted):  # Even if some labels repeat.
            return values
        if labels.is_unique and wanted.isin(labels).all():
            return values.iloc[labels.get_indexer(wanted)]
    if len(values) == len(documents) and documents.index.isin(values.index).all():
        return values.reindex(documents.index)
    raise InputError(
        f"The Series needs a value for each of the {len(documents):,} input rows, under the index that they had. "
        "To match by position, pass its .to_numpy()."
    )


def _as_text(index: pd.Index) -> pd.Index:
    return pd.Index([*map(str, index)])
