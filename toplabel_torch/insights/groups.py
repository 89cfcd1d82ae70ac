"""Each topic's share of each group's reviews, and which groups stand out."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from toplabel_torch.errors import InputError
from toplabel_torch.insights.counting import FALSE_ALARM, holm, tabulate, usable
from toplabel_torch.pipeline.indexes import aligned
from toplabel_torch.pipeline.run import Run


def compare(run: Run, by: str | Sequence[Any] | pd.Series = "group", largest: int | None = None) -> pd.DataFrame:
    """`largest` keeps that many groups. Each is still set against all the other reviews that have a group."""
    from scipy.stats import hypergeom

    keys = _keys(run, by)[usable(run).index].dropna()
    if keys.empty:
        raise InputError("These reviews have no groups. Name their column with group_column, or pass the values.")
    table = tabulate(run, keys[keys.isin(keys.value_counts().index[:largest])]).rename(columns={"key": "group"})
    overall = tabulate(run, pd.Series(0, keys.index)).set_index("topic")["reviews"][table["topic"]].to_numpy()
    # Fisher's exact test, since many groups are small.
    chance = hypergeom(len(keys), overall, table["total"])
    above, below = chance.sf(table["reviews"] - 1), chance.cdf(table["reviews"])
    p_values = holm(2 * np.minimum(above, below))
    verdict = np.select([p_values >= FALSE_ALARM, above < below], ["typical", "higher"], "lower")
    return table.assign(verdict=verdict, p_value=p_values)


def _keys(run: Run, by: str | Sequence[Any] | pd.Series) -> pd.Series:
    if isinstance(by, pd.Series):
        by = aligned(by, run.documents)
    if not isinstance(by, str):
        if len(by) != len(run.documents):
            raise InputError(f"`by` needs a value for each of the {len(run.documents):,} input rows, not {len(by):,}.")
        return pd.Series([*by])
    names = {name: role for role, name in run.columns.items()} | {"product": "group"}
    if (column := by if by in run.documents else names.get(by)) not in run.documents:
        raise InputError(f"The run kept no column {by!r}. Use group, rating or sentiment, or pass the column's values.")
    return run.documents[column]
