"""Decide which column holds the text, the rating, the date and the group."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from toplabel_torch.errors import InputError
from toplabel_torch.reading import names
from toplabel_torch.reading.samples import has_dates, has_ratings, is_prose, sample_of
from toplabel_torch.reading.text_columns import NoTextError, find_text


@dataclass(frozen=True)
class Columns:
    """The column for each role. None in a request means "find it"; in a result, "there is none"."""

    text: str | tuple[str, ...] | None = None
    rating: str | None = None
    date: str | None = None
    group: str | None = None
    title: str | None = None

    @property
    def texts(self) -> tuple[str, ...]:
        return (self.text,) if isinstance(self.text, str) else tuple(self.text or ())

    def __str__(self) -> str:
        roles = {role: self.texts if role == "text" else [name] for role, name in vars(self).items() if name}
        return ", ".join(f"{role} from {' and '.join(map(repr, each))}" for role, each in roles.items())


def choose_columns(
    frame: pd.DataFrame, wanted: Columns, headings: Mapping[str, str], needs_ratings: bool, notes: list[str]
) -> Columns:
    """`headings` has each column's name, or the survey question that it stands for."""
    samples = {column: sample_of(values) for column, values in frame.items()}

    def choose(name: str | None, usual: Sequence[str], fits: Callable[[pd.Series], bool]) -> str | None:
        if name is not None:
            return _named(frame, name)
        return next((column for column in names.matching(frame, usual) if fits(samples[column])), None)

    texts = [*dict.fromkeys(_named(frame, name, NoTextError) for name in wanted.texts)]
    if not texts:
        free = {column: sample for column, sample in samples.items() if not _is_named(column, wanted)}
        texts = find_text(frame, free, headings, notes)
    try:
        rating = choose(wanted.rating, names.RATING_NAMES, has_ratings)
    except InputError:
        if needs_ratings:
            raise
        rating = None
        notes.append(f"No ratings are shown: there is no column {wanted.rating!r}.")
    if wanted.rating is None and rating in texts:
        rating = None
    date = choose(wanted.date, names.DATE_NAMES, has_dates)
    group = choose(wanted.group, names.GROUP_NAMES, lambda sample: not sample.empty)
    title = None if wanted.title is None else _named(frame, wanted.title)
    used = {*texts, rating, date, group, title}
    if unread := [column for column, sample in samples.items() if column not in used and is_prose(sample)]:
        notes.append(
            f"These columns of sentences were not read: {names.listed(unread)}. "
            "To read several columns, give --text-column for each."
        )
    return Columns(texts[0] if len(texts) == 1 else tuple(texts), rating, date, group, title)


def _is_named(column: str, wanted: Columns) -> bool:
    others = (wanted.rating, wanted.date, wanted.group, wanted.title)
    return names.plain(column) in {names.plain(name) for name in others if name}


def _named(frame: pd.DataFrame, name: str, error: type[InputError] = InputError) -> str:
    if name in frame:
        return name
    for column in frame:
        if names.plain(column) == names.plain(name):
            return column
    raise error(f"there is no column {name!r}. The columns are {names.listed(frame.columns)}")
