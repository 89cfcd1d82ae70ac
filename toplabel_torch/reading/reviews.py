"""Any source of reviews as one table, with a row for each input record."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import astuple, dataclass
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa

from toplabel_torch.errors import InputError
from toplabel_torch.reading.cells import TEXT, as_strings, blank_missing, present
from toplabel_torch.reading.columns import Columns, choose_columns
from toplabel_torch.reading.dates import DAY, AmbiguousDatesError, parse_dates
from toplabel_torch.reading.headers import unique_names
from toplabel_torch.reading.json_records import frame_from_records
from toplabel_torch.reading.limits import MAX_REVIEW_CHARACTERS
from toplabel_torch.reading.ratings import parse_ratings
from toplabel_torch.reading.streams import naming
from toplabel_torch.reading.tables import load_table, table_files

ReviewSource: TypeAlias = str | PathLike[str] | pd.DataFrame | pd.Series | Iterable[Any]


@dataclass(frozen=True)
class Reviews:
    """`table` has the columns text, pros, cons, rating, date, group and title; `notes` are for the user."""

    table: pd.DataFrame
    columns: Columns
    notes: list[str]


def read_reviews(
    source: ReviewSource,
    columns: Columns = Columns(),  # noqa: B008 (it is frozen)
    *,
    ratings: bool = True,
    day_first: bool | None = None,
) -> Reviews:
    """Read a path, a list of `Path`s, a DataFrame, a Series, or an iterable of strings or dicts.

    Rows keep their order and none is dropped. The text is as written, and "" where it is missing.
    """
    parts: list[tuple[object, Reviews]] = []
    for name, part in _parts(source):
        with naming(name):
            notes: list[str] = []
            frame = load_table(part, notes) if isinstance(part, Path) else part
            parts.append((name, _assign_roles(frame, columns, ratings, day_first, notes)))
    reviews = _join(parts)
    if reviews.table.empty:
        raise InputError(f"{', '.join(str(name) for name, _ in parts[:5])}: no reviews (it has no rows)")
    # Arrow's allocator would otherwise keep the memory of the columns that were not chosen.
    pa.default_memory_pool().release_unused()
    return reviews


def _parts(source: ReviewSource) -> Iterator[tuple[object, Path | pd.DataFrame]]:
    if isinstance(source, pd.DataFrame | Mapping):
        try:
            yield "the table", pd.DataFrame(source)
        except ValueError as error:
            raise InputError(f"the table: {error}") from None
        return
    if isinstance(source, pd.Series):
        yield "the Series", source.to_frame("text")
        return
    if isinstance(source, bytes) or not isinstance(source, PathLike | Iterable):
        raise InputError(f"reviews must be a path, a table or strings, not {type(source).__name__}")
    items = [Path(source)] if isinstance(source, str | PathLike) else list(source)
    is_path = [isinstance(item, PathLike) for item in items]
    if not any(is_path):
        yield "the list", frame_from_records(items)
        return
    if not all(is_path):
        raise InputError("the list mixes paths and reviews; make every file name a pathlib.Path")
    for item in items:
        with naming(str(item)[:300]):
            files = table_files(Path(item))
        yield from ((file, file) for file in files)


def _assign_roles(
    frame: pd.DataFrame, wanted: Columns, ratings: bool, day_first: bool | None, notes: list[str]
) -> Reviews:
    if len(frame) == 0:
        return Reviews(pd.DataFrame(), Columns(), ["It has no rows."])
    frame = frame.reset_index(drop=True).set_axis(unique_names(frame.columns), axis="columns")
    frame = _with_nested_fields(frame)
    chosen = choose_columns(frame, wanted, ratings, notes)
    nothing = pd.Series(index=frame.index, dtype=TEXT)
    table = {
        "text": _text(frame[chosen.text]),
        "pros": nothing.fillna(""),
        "cons": nothing.fillna(""),
        "rating": _ratings(frame[chosen.rating], notes) if chosen.rating else nothing.astype(float),
        "date": _dates(frame[chosen.date], day_first, notes) if chosen.date else _no_dates(frame.index),
        "group": present(frame[chosen.group]) if chosen.group else nothing,
        "title": _text(frame[chosen.title]) if chosen.title else nothing.fillna(""),
    }
    return Reviews(pd.DataFrame(table, copy=False), chosen, notes)


def _with_nested_fields(frame: pd.DataFrame) -> pd.DataFrame:
    """{"review": {"text": ...}} gains the column 'review.text'."""
    nested = [
        frame_from_records([value if isinstance(value, dict) else {} for value in values]).add_prefix(f"{name}.")
        for name, values in frame.items()
        if values.dtype == object and any(isinstance(value, dict) for value in values)
    ]
    wider = pd.concat([frame, *nested], axis="columns")
    return wider.set_axis(unique_names(wider.columns), axis="columns")


def _text(values: pd.Series) -> pd.Series:
    text = as_strings(values)
    lengths = text.str.len().fillna(0)
    if lengths.max() > MAX_REVIEW_CHARACTERS:
        raise InputError(
            f"review {lengths.idxmax() + 1:,} has {lengths.max():,} characters; the limit is {MAX_REVIEW_CHARACTERS:,}"
        )
    return blank_missing(text)


def _ratings(values: pd.Series, notes: list[str]) -> pd.Series:
    ratings = parse_ratings(values)
    _note_unusable(values, ratings, "ratings", notes)
    return ratings


def _dates(values: pd.Series, day_first: bool | None, notes: list[str]) -> pd.Series:
    try:
        dates = parse_dates(values, day_first)
    except AmbiguousDatesError as example:
        notes.append(
            f"Dates are left out: '{example}' in {values.name!r} could be day-first or month-first. "
            "Say which with --set day_first=true or --set day_first=false."
        )
        return _no_dates(values.index)
    _note_unusable(values, dates, "dates", notes)
    return dates


def _no_dates(index: pd.Index) -> pd.Series:
    return pd.Series(pd.NaT, index=index, dtype=DAY)


def _note_unusable(values: pd.Series, parsed: pd.Series, what: str, notes: list[str]) -> None:
    unusable = present(values[parsed.isna()]).dropna()
    if len(unusable):
        notes.append(
            f"{len(unusable):,} value(s) in {values.name!r} are not {what} and count as missing, "
            f"such as {unusable.iloc[0][:40]!r}."
        )


def _join(parts: list[tuple[object, Reviews]]) -> Reviews:
    filled = [(name, part) for name, part in parts if len(part.table)]
    if len(parts) == 1 or not filled:
        return parts[0][1]
    roles = zip(*(astuple(part.columns) for _, part in filled), strict=True)
    columns = Columns(*(next(filter(None, role), None) for role in roles))
    notes = [f"{name}: {note}" for name, part in parts for note in part.notes]
    for name, part in filled:
        if part.columns != columns:
            used = ", ".join(f"{role} from {column!r}" for role, column in vars(part.columns).items() if column)
            notes.append(f"{name}: Took {used}.")
    tops = pd.Series([part.table["rating"].max() for _, part in filled])
    if tops.min() <= 5 < tops.max():
        notes.append("The files may rate on different scales: some stop at 5 and others go above it.")
    return Reviews(pd.concat([part.table for _, part in filled], ignore_index=True), columns, notes)
