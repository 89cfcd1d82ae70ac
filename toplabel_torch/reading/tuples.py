"""Records without field names, such as (text, rating) pairs."""

from typing import Any

import numpy as np
import pandas as pd

from toplabel_torch.reading.headers import names_text, unique_names
from toplabel_torch.reading.samples import has_dates, has_ratings, mean_words, sample_of

_ROW = tuple | list | np.ndarray
MAX_STEPS = 11  # Of a scale from 0 to 10.


def with_field_names(records: list[Any]) -> list[Any]:
    """Rows as dicts, with each field named for what it holds. Lists of a review's sentences stay as they are."""
    if not records or not all(isinstance(record, _ROW) for record in records):
        return records
    if hasattr(records[0], "_fields"):
        return [dict(zip(records[0]._fields, record, strict=False)) for record in records]
    if len({*map(len, records)}) > 1 or len(records[0]) < 2:
        return records
    # As from csv.reader.
    if len(records) > 1 and all(isinstance(cell, str) for cell in records[0]) and _is_header(records[0]):
        return [dict(zip(unique_names(records[0]), record, strict=True)) for record in records[1:]]
    samples = [sample_of(pd.Series(values, dtype=object)) for values in zip(*records, strict=True)]
    text = max(range(len(samples)), key=lambda place: mean_words(samples[place]))
    names = [
        "text" if place == text else _role(sample) or f"column {place + 1}" for place, sample in enumerate(samples)
    ]
    if not isinstance(records[0], tuple) and {"rating", "date"}.isdisjoint(names):
        return records
    # Of two fields with one role the last wins, since an id comes first.
    return [dict(zip(names, record, strict=True)) for record in records]


def _is_header(row: list[str]) -> bool:
    return names_text(row) and all(len(cell.split()) <= 3 and not cell.isdigit() for cell in row)


def _role(sample: pd.Series) -> str | None:
    if mean_words(sample) < 3 and has_dates(sample):
        return "date"
    is_id = len(sample) > MAX_STEPS and sample.is_unique and sample.str.isdigit().all()
    return "rating" if has_ratings(sample) and not is_id else None
