"""Shares of reviews. The base is always the usable reviews, so copies count once."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr

from toplabel_torch.pipeline.run import Run

Z_95 = 1.96
FALSE_ALARM = 0.01  # The chance of any false flag in a whole table of tests.


def usable(run: Run) -> pd.DataFrame:
    return run.documents[run.documents["status"] == "ok"]


def mentions(run: Run) -> pd.DataFrame:
    """The columns topic and row, once for each topic that a review speaks of."""
    return run.memberships()[["topic", "row"]].drop_duplicates()


def overview(run: Run) -> pd.DataFrame:
    """A row for each topic: its summary, its share of reviews with an interval, its mean rating, its labels."""
    summaries = run.summaries()
    table = pd.DataFrame(summaries).drop(columns="labels").set_index("id", drop=False).rename_axis(None)
    table = table.assign(**shares(table["reviews"], len(usable(run))))
    mentioned = mentions(run)
    table["rating"] = (
        pd.Series(run.documents["rating"].to_numpy()[mentioned["row"]]).groupby(mentioned["topic"].to_numpy()).mean()
    )
    for method in run.labelling.labels:
        table[method] = [summary["labels"].get(method, {}).get("text") for summary in summaries]
    return table


def tabulate(run: Run, keys: pd.Series) -> pd.DataFrame:
    """For each topic and each value of `keys`, which is indexed by row: reviews, total, share, low, high."""
    mentioned, totals = mentions(run), keys.value_counts().sort_index()
    counts = mentioned.assign(key=keys.reindex(mentioned["row"]).array).groupby(["topic", "key"]).size()
    every = pd.MultiIndex.from_product(
        [[topic.id for topic in run.labelling.shown()], totals.index], names=["topic", "key"]
    )
    table = counts.reindex(every, fill_value=0).rename("reviews").reset_index()
    table.insert(1, "title", table["topic"].map({t.id: run.labelling.title(t.id) for t in run.labelling.shown()}))
    table["total"] = totals.reindex(table["key"]).to_numpy()
    return table.assign(**shares(table["reviews"], table["total"]))


def shares(count: pd.Series, total: pd.Series | int) -> dict[str, pd.Series]:
    """With Wilson's 95% interval."""
    centre = (count + Z_95**2 / 2) / (total + Z_95**2)
    half = Z_95 * np.sqrt(count * (total - count) / total + Z_95**2 / 4) / (total + Z_95**2)
    return {"share": count / total, "low": (centre - half).clip(lower=0), "high": (centre + half).clip(upper=1)}


def two_sided(z: ArrayLike) -> np.ndarray:
    return 2 * ndtr(-np.abs(z))


def holm(p_values: ArrayLike) -> np.ndarray:
    """Each p-value, corrected for the number of tests."""
    p = np.asarray(p_values, float)
    order = p.argsort()
    return np.minimum(1, np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)))[order.argsort()]
