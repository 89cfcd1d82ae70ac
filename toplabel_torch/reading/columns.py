"""Decide which column holds the text, the rating, the date and the group."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from toplabel_torch.errors import InputError
from toplabel_torch.reading import names
from toplabel_torch.reading.cells import present
from toplabel_torch.reading.dates import parse_dates
from toplabel_torch.reading.ratings import parse_ratings

SAMPLE_VALUES = 1_000
PROSE_WORDS = 4


@dataclass(frozen=True)
class Columns:
    """The column for each role. None in a request means "find it"; in a result, "there is none"."""

    text: str | None = None
    rating: str | None = None
    date: str | None = None
    group: str | None = None
    title: str | None = None


def choose_columns(frame: pd.DataFrame, wanted: Columns, ratings: bool, notes: list[str]) -> Columns:
    def choose(name: str | None, usual: Sequence[str], fits: Callable[[pd.Series], bool]) -> str | None:
        if name is not None:
            return _named(frame, name)
        found = (column for known in usual for column in frame if names.plain(column) == known)
        return next((column for column in found if fits(_sample(frame[column]))), None)

    return Columns(
        text=choose(wanted.text, names.TEXT_NAMES, _has_words) or _only_prose(frame, notes),
        rating=choose(wanted.rating, names.RATING_NAMES, _has_ratings) if ratings else None,
        date=choose(wanted.date, names.DATE_NAMES, _has_dates),
        group=choose(wanted.group, names.GROUP_NAMES, lambda sample: not sample.empty),
        title=None if wanted.title is None else _named(frame, wanted.title),
    )


def _named(frame: pd.DataFrame, name: str) -> str:
    if name in frame:
        return name
    for column in frame:
        if names.plain(column) == names.plain(name):
            return column
    raise InputError(f"there is no column {name!r}. The columns are {_listed(frame.columns)}")


def _sample(values: pd.Series) -> pd.Series:
    """Values from all through the column, since an export may be sorted with its blanks first."""
    filled = np.flatnonzero(values.notna() & (values != "") if values.dtype == "string" else values.notna())
    # A mask, because taking by position first joins all of Arrow's chunks into one copy.
    chosen = np.zeros(len(values), dtype=bool)
    chosen[filled[:: len(filled) // SAMPLE_VALUES + 1]] = True
    spread = values[chosen]
    if spread.dtype == object:
        spread = spread[[not isinstance(value, dict) for value in spread]]
    return present(spread).dropna().str.slice(0, 500)


def _has_words(sample: pd.Series) -> bool:
    return any(character.isalpha() for value in sample for character in value)


def _has_ratings(sample: pd.Series) -> bool:
    return 2 * parse_ratings(sample).count() > len(sample)


def _has_dates(sample: pd.Series) -> bool:
    return bool(parse_dates(sample, day_first=True).count() or parse_dates(sample, day_first=False).count())


def _is_prose(sample: pd.Series) -> bool:
    words = sum(word[0].isalpha() for value in sample for word in value.split())
    return words >= PROSE_WORDS * len(sample) > 0


def _only_prose(frame: pd.DataFrame, notes: list[str]) -> str:
    """With no usual name, the text is the one column of sentences."""
    for column in frame:
        # Another column must not stand in for a review column that was exported blank.
        if names.plain(column) in names.TEXT_NAMES and _sample(frame[column]).empty:
            advice = f" {_advice(frame.columns)}" if len(frame.columns) > 1 else ""
            raise InputError(f"no reviews: the column {column!r} is empty.{advice}")
    prose = [column for column in frame if not names.is_aside(column) and _is_prose(_sample(frame[column]))]
    if len(prose) > 1:
        raise InputError(f"several columns could hold the reviews. {_advice(prose)}")
    if not prose:
        raise InputError(f"no column holds usable review text. {_advice(frame.columns)}")
    notes.append(f"Took the text from {prose[0]!r}, the only column of sentences.")
    return prose[0]


def _advice(columns: Sequence[str]) -> str:
    return f"Name one with --text-column: {_listed(columns)}"


def _listed(columns: Sequence[str]) -> str:
    more = f" and {len(columns) - 40} more" if len(columns) > 40 else ""
    return ", ".join(repr(column[:60]) for column in columns[:40]) + more
