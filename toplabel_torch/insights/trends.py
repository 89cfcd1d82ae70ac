"""Each topic's share of each period's reviews, and whether it is really moving."""

import numpy as np
import pandas as pd

from toplabel_torch.errors import InputError, SettingsError
from toplabel_torch.insights.counting import FALSE_ALARM, holm, mentions, tabulate, two_sided, usable
from toplabel_torch.pipeline.run import Run

PERIODS = {"day": ("D", 1), "week": ("W", 7), "month": ("M", 30.4), "quarter": ("Q", 91.3), "year": ("Y", 365.25)}
MAX_PERIODS, REVIEWS_A_PERIOD = 30, 30
MIN_CHANGE = 0.25  # Of a topic's mean share, from first review to last. A million reviews make any drift significant.


def trends(run: Run, period: str | None = None) -> pd.DataFrame:
    dates = usable(run)["date"].dropna()
    if dates.empty:
        raise InputError("These reviews have no dates. Name their column with date_column.")
    if period is None:
        days, most = (dates.max() - dates.min()).days, min(MAX_PERIODS, max(4, len(dates) // REVIEWS_A_PERIOD))
        period = next((name for name, (_, length) in PERIODS.items() if days / length <= most), "year")
    if period not in PERIODS:
        raise SettingsError(f"The period must be one of {', '.join(PERIODS)}, not {period!r}.")
    table = tabulate(run, dates.dt.to_period(PERIODS[period][0])).rename(columns={"key": "period"})
    return table.join(_directions(run, dates), on="topic")


def _directions(run: Run, dates: pd.Series) -> pd.DataFrame:
    """The Cochran-Armitage test on the ranks of the dates, so the choice of period cannot change a verdict."""
    ranks = dates.rank() / len(dates)
    ranks -= ranks.mean()
    mentioned = mentions(run)
    by_topic = pd.Series(ranks.reindex(mentioned["row"]).to_numpy()).groupby(mentioned["topic"].to_numpy())
    sums = by_topic.agg(["sum", "count"]).reindex([topic.id for topic in run.labelling.shown()], fill_value=0)
    share, spread = sums["count"] / len(dates), (ranks**2).sum()
    p_values = holm(
        two_sided((sums["sum"] / np.sqrt(share * (1 - share) * spread)).replace([np.inf, -np.inf], 0).fillna(0))
    )
    moving = (p_values < FALSE_ALARM) & (abs(sums["sum"]) >= MIN_CHANGE * share * spread)
    trend = np.select([~moving, sums["sum"] > 0], ["steady", "rising"], "falling")
    return pd.DataFrame({"trend": trend, "p_value": p_values}, sums.index)
