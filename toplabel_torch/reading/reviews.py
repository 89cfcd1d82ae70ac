"""Any source of reviews as one table, with a row for each input record."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass
from functools import reduce

import pandas as pd
import pyarrow as pa

from toplabel_torch.errors import InputError
from toplabel_torch.reading import names
from toplabel_torch.reading.cells import as_strings, blank_missing, present
from toplabel_torch.reading.columns import Columns, choose_columns
from toplabel_torch.reading.dates import DAY, AmbiguousDatesError, parse_dates
from toplabel_torch.reading.headers import QUESTIONS, unique_names
from toplabel_torch.reading.headings import heading_polarity
from toplabel_torch.reading.json_records import frame_from_records
from toplabel_torch.reading.limits import MAX_REVIEW_CHARACTERS
from toplabel_torch.reading.ratings import parse_ratings, placeholders
from toplabel_torch.reading.samples import is_filled, sample_of, spread
from toplabel_torch.reading.sources import Part, ReviewSource, parts_of
from toplabel_torch.reading.streams import naming
from toplabel_torch.reading.text_columns import NoTextError, advice

SIDES = {"text": 0, "pros": 1, "cons": -1}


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
    """Read a path, an open file, a list of either, a table, a Series, or an iterable of strings, dicts or pairs.

    Rows keep their order and none is dropped. The text is as written, and "" where it is missing.
    Ratings are always read; without `ratings`, a rating column that is named and absent is no error.
    """
    parts = [each for group in parts_of(source) for each in _read_group(group, columns, ratings, day_first)]
    reviews = _join(parts)
    if reviews.table.empty:
        raise InputError(f"{_some([name for name, _ in parts])}: no reviews (it has no rows)")
    _drop_placeholders(reviews)
    # Arrow's allocator would otherwise keep the memory of the columns that were not chosen.
    pa.default_memory_pool().release_unused()
    return reviews


def _read_group(
    group: list[Part], wanted: Columns, ratings: bool, day_first: bool | None
) -> list[tuple[object, Reviews]]:
    """One input, or the files of one folder. Those that hold something else than reviews are passed over."""
    read: dict[object, Reviews] = {}
    refused: dict[object, InputError] = {}
    for part in group:
        with naming(part.name):
            notes: list[str] = []
            try:
                read[part.name] = _assign_roles(part.load(notes), wanted, ratings, day_first, notes, len(group) == 1)
            except NoTextError as error:
                refused[part.name] = error
    filled = {name: reviews.columns for name, reviews in read.items() if len(reviews.table)}
    if refused and not filled:
        name, cause = next(iter(refused.items()))
        raise InputError(f"{name}: {cause}")
    catalogues = {name for name, columns in filled.items() if not wanted.text and _may_be_catalogue(columns)}
    if len(catalogues) < len(filled):
        refused |= dict.fromkeys(catalogues, InputError("its text does not look like reviews."))
    for name, cause in refused.items():
        read[name] = Reviews(pd.DataFrame(), Columns(), [f"Passed over, since {cause}"])
    return [(part.name, read[part.name]) for part in group]


def _may_be_catalogue(columns: Columns) -> bool:
    if all(map(names.is_description, columns.texts)):
        return True
    is_named = any(names.asks_for_words(name) or heading_polarity(name) for name in columns.texts)
    return not (is_named or (columns.rating and columns.date))


def _assign_roles(
    frame: pd.DataFrame, wanted: Columns, ratings: bool, day_first: bool | None, notes: list[str], alone: bool
) -> Reviews:
    if len(frame) == 0:
        return Reviews(pd.DataFrame(), Columns(), ["It has no rows."])
    questions: Mapping[str, str] = frame.attrs.get(QUESTIONS, {})
    frame = frame.reset_index(drop=True).set_axis(unique_names(frame.columns), axis="columns")
    frame.attrs = {}  # pandas would copy them at every step.
    frame = _with_nested_fields(frame)
    headings = {column: questions.get(column, column) for column in frame}
    chosen = choose_columns(frame, wanted, headings, ratings, notes)
    if alone and not wanted.text and isinstance(chosen.text, str) and sample_of(frame[chosen.text]).empty:
        others = f" {advice(frame.columns)}" if len(frame.columns) > 1 else ""
        raise InputError(f"no reviews: the column {chosen.text!r} is empty.{others}")
    nothing = pd.Series(pd.arrays.ArrowStringArray(pa.nulls(len(frame), pa.large_string())))
    blank = nothing.fillna("")
    table = dict.fromkeys(SIDES, blank)
    for side, polarity in SIDES.items():
        if texts := [_text(frame[name]) for name in chosen.texts if heading_polarity(headings[name]) == polarity]:
            table[side] = reduce(_paragraphs, texts)
    table |= {
        "rating": _ratings(frame[chosen.rating], notes) if chosen.rating else pd.Series(index=frame.index, dtype=float),
        "date": _dates(frame[chosen.date], day_first, notes) if chosen.date else _no_dates(frame.index),
        "group": present(frame[chosen.group]) if chosen.group else nothing,
        "title": _text(frame[chosen.title]) if chosen.title else blank,
    }
    return Reviews(pd.DataFrame(table, copy=False), chosen, notes)


def _paragraphs(first: pd.Series, second: pd.Series) -> pd.Series:
    return first.mask((first != "") & (second != ""), first + "\n\n") + second


def _drop_placeholders(reviews: Reviews) -> None:
    """Judged on all files together, since one of them may hold a single rating."""
    ratings = reviews.table["rating"]
    if found := placeholders(ratings):
        is_placeholder = ratings.isin(found)
        reviews.table["rating"] = ratings.mask(is_placeholder)
        reviews.notes.append(
            f"{is_placeholder.sum():,} rating(s) of {' or '.join(f'{value:g}' for value in found[:5])} in "
            f"{reviews.columns.rating!r} are off the scale of the others and count as missing."
        )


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
    # pandas.read_excel leaves Excel's escape in, and so it gets into any format. A sample spares large files a pass.
    if text[spread(is_filled(text))].str.contains("_x000D_", regex=False).any():
        text = text.str.replace("_x000D_\n?", "\n", regex=True)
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


def _some(files: list[object]) -> str:
    return ", ".join(map(str, files[:5])) + (f" and {len(files) - 5:,} more" if files[5:] else "")


def _join(parts: list[tuple[object, Reviews]]) -> Reviews:
    filled = [(name, part) for name, part in parts if len(part.table)]
    if len(parts) == 1 or not filled:
        return parts[0][1]
    roles = zip(*(astuple(part.columns) for _, part in filled), strict=True)
    columns = Columns(*(next(filter(None, role), None) for role in roles))
    said: dict[str, list[object]] = {}
    for name, part in parts:
        for note in part.notes:
            said.setdefault(note, []).append(name)
    notes = [f"{_some(files)}: {note}" for note, files in said.items()]
    for name, part in filled:
        if part.columns != columns:
            notes.append(f"{name}: Took {part.columns}.")
    table = pd.concat([part.table for _, part in filled], ignore_index=True)
    off_scale = placeholders(table["rating"])
    ratings = [part.table["rating"][~part.table["rating"].isin(off_scale)] for _, part in filled]
    tops = pd.Series([each.max() for each in ratings if each.nunique() > 1], dtype=float)
    if tops.min() <= 5 < tops.max():
        notes.append("The files may rate on different scales: some stop at 5 and others go above it.")
    return Reviews(table, columns, notes)
