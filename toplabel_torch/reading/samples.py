"""What a column holds, judged from a sample of its values."""

import numpy as np
import pandas as pd
import pyarrow as pa

from toplabel_torch.reading.cells import MISSING, TEXT, as_strings
from toplabel_torch.reading.dates import parse_dates
from toplabel_torch.reading.ratings import parse_ratings

SAMPLE_VALUES = 1_000
SAMPLE_CHARACTERS = 500
PROSE_WORDS = 4
MAX_OPTIONS = 10  # Of a closed question.


def spread(filled: np.ndarray) -> np.ndarray:
    """Rows from all through the table, since an export may be sorted with its blanks first."""
    rows = np.flatnonzero(filled)
    # A mask, because taking by position first joins all of Arrow's chunks into one copy.
    chosen = np.zeros(len(filled), dtype=bool)
    chosen[rows[:: len(rows) // SAMPLE_VALUES + 1]] = True
    return chosen


def is_filled(values: pd.Series) -> np.ndarray:
    return (values != "").to_numpy(bool, na_value=False) if values.dtype == "string" else values.notna().to_numpy()


def sample_of(values: pd.Series) -> pd.Series:
    some = values[spread(is_filled(values))]
    if some.dtype == object:
        some = some[np.array([not isinstance(value, dict) for value in some], bool)]
    # In Python, since Arrow would pay at each step for every block of the file.
    written = (value.strip()[:SAMPLE_CHARACTERS] for value in pa.array(as_strings(some)).to_pylist() if value)
    return pd.Series([value for value in written if value.lower() not in MISSING], dtype=TEXT)


def has_words(sample: pd.Series) -> bool:
    return any(character.isalpha() for value in sample for character in value)


def has_ratings(sample: pd.Series) -> bool:
    return 2 * parse_ratings(sample).count() > len(sample)


def has_dates(sample: pd.Series) -> bool:
    return bool(parse_dates(sample, day_first=True).count() or parse_dates(sample, day_first=False).count())


def mean_words(sample: pd.Series) -> float:
    return float(sample.str.count(r"(?:^|\s)[^\s!-@\[-`{-~]").sum()) / max(len(sample), 1)


def is_prose(sample: pd.Series) -> bool:
    return mean_words(sample) >= PROSE_WORDS


def is_varied(sample: pd.Series) -> bool:
    return sample.nunique() > min(len(sample) / 2, MAX_OPTIONS)
