"""Dates in any usual spelling, as the day that was written. Times of day are dropped."""

import numpy as np
import pandas as pd

from toplabel_torch.reading.cells import present

DAY = "datetime64[s]"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"\b(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_ORDINAL = r"\b(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>\d{4}|\d\d)\b"
_EITHER_ORDER = rf"^(?P<day>\d\d?)[-/.] ?(?P<month>\d\d?)[-/.] ?{_YEAR}"
_SPELLINGS = (
    r"^(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    r"^(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)(?:$|t)",
    r"^(?P<month>\d\d) (?P<day>\d\d?), (?P<year>\d{4})$",  # Amazon's reviewTime
    rf"{_MONTH} {_ORDINAL},? (?:[\d:]{{8}} (?:\S+ )?)?(?P<year>\d{{4}})\b",
    rf"{_ORDINAL}[- /](?:of )?{_MONTH},?[- /]{_YEAR}",
    rf"{_MONTH},? (?P<year>\d{{4}})(?P<day>)$",
    r"^(?P<year>\d{4})-(?P<month>\d\d)(?P<day>)$",
)


class AmbiguousDatesError(Exception):
    """Nothing in the column says whether the day or the month comes first. Holds an example."""


def parse_dates(values: pd.Series, day_first: bool | None) -> pd.Series:
    """NaT where a value is not a date, or is what a database writes for none: 0001-01-01, 1970-01-01, 9999-12-31."""
    days = _days(values, day_first)
    return days.where(days.between("1900-01-02", "2199-12-31") & (days != "1970-01-01"))


def _days(values: pd.Series, day_first: bool | None) -> pd.Series:
    if pd.api.types.is_datetime64_any_dtype(values):
        return values.dt.tz_localize(None).dt.normalize().astype(DAY)
    codes, spellings = pd.factorize(present(values))
    written = pd.Series(spellings).str.lower()
    days = _from_numbers(written)
    for spelling in _SPELLINGS:
        if days.hasnans:
            days = days.fillna(_from_parts(_extract(written[days.isna()], spelling)))
    if days.hasnans:
        days = days.fillna(_from_either_order(written[days.isna()], day_first))
    # A missing value has the code -1, and so takes the last entry.
    return pd.Series(np.append(days.to_numpy(DAY), np.datetime64("NaT", "s"))[codes], index=values.index)


def _extract(written: pd.Series, pattern: str) -> pd.DataFrame:
    # With an Arrow dtype, pandas hands the whole column to Arrow's regular expressions.
    return written.astype("large_string[pyarrow]").str.extract(pattern).dropna()


def _from_parts(parts: pd.DataFrame) -> pd.Series:
    months = {name: str(number) for number, name in enumerate(_MONTHS, 1)}
    year = parts["year"].astype(int)
    year = year.where(parts["year"].str.len().astype(int) > 2, year + np.where(year < 70, 2000, 1900))
    numbers = {
        "year": year.where(year.between(1900, 2199), 0),
        "month": parts["month"].replace(months).astype(int),
        "day": parts["day"].replace("", "1").astype(int),
    }
    return pd.to_datetime(pd.DataFrame(numbers)[numbers["year"] > 0], errors="coerce").astype(DAY).reindex(parts.index)


def _from_either_order(written: pd.Series, day_first: bool | None) -> pd.Series:
    parts = _extract(written, _EITHER_ORDER)
    as_day_first = _from_parts(parts)
    as_month_first = _from_parts(parts.rename(columns={"day": "month", "month": "day"}))
    if day_first is None:
        day_first = bool((as_day_first.notna() & as_month_first.isna()).any())
        month_first = bool((as_month_first.notna() & as_day_first.isna()).any())
        differ = (as_day_first != as_month_first) & as_day_first.notna() & as_month_first.notna()
        if day_first == month_first and differ.any():
            raise AmbiguousDatesError(written[differ.idxmax()])
    return as_day_first if day_first else as_month_first


def _from_numbers(written: pd.Series) -> pd.Series:
    """Unix time in any unit, and Excel's count of days. For real dates their ranges do not overlap."""
    numbers = written.where(written.str.fullmatch(r"[0-9]+(\.[0-9]+)?(e\+?[0-9]+)?")).astype(float)
    days = (numbers - 25_569).where(numbers.between(30_000, 70_000))
    for unit in (1, 1e3, 1e6, 1e9):
        days = days.fillna((numbers / unit / 86_400).where(numbers.between(1e8 * unit, 5e9 * unit)))
    # Not `pd.to_datetime`: given NaN and a unit, pandas 2.2 raises an overflow now and then.
    return pd.Series(np.floor(days.to_numpy()).astype("datetime64[D]").astype(DAY), index=written.index)
