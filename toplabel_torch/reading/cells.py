"""Columns of any type as Arrow-backed strings."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

TEXT = pd.StringDtype("pyarrow")
# What pandas, R, databases and spreadsheets write in place of a value.
MISSING = (
    *("", "nan", "<na>", "na", "n/a", "null", "none", "\\n"),
    *("#n/a", "#name?", "#value!", "#ref!", "#div/0!", "#num!", "#error!"),
)


def as_strings(values: pd.Series) -> pd.Series:
    """Each value as it would be written in a CSV file; nulls stay null."""
    if isinstance(values.dtype, pd.StringDtype) and values.dtype.storage == "pyarrow":
        return values.astype(TEXT)
    try:
        strings = pa.array(values, from_pandas=True).cast(pa.large_string())
    except (pa.ArrowException, UnicodeError, OverflowError, TypeError):
        # Mixed types, or half of an emoji that an export cut in two.
        objects = values.astype(object).where(values.notna(), None)
        strings = pa.array([_written(value) for value in objects], pa.large_string())
    return pd.Series(pd.arrays.ArrowStringArray(strings), index=values.index)


def is_missing(strings: pd.Series) -> pd.Series:
    # Only short cells are copied and folded, so a gigabyte of text is not.
    missing = (strings.str.len().fillna(0) <= 16).to_numpy(bool, copy=True)
    missing[missing.copy()] = strings[missing].fillna("").str.strip().str.lower().isin(MISSING)
    return pd.Series(missing, index=strings.index)


def blank_missing(strings: pd.Series) -> pd.Series:
    """Missing values become "". Batch by batch, so that batches without any are not copied."""
    batches = pa.table({"text": pa.array(strings), "missing": is_missing(strings).to_numpy()}).to_batches()
    chunks = [pc.if_else(missing, "", text) if missing.true_count else text for text, missing in batches]
    return pd.Series(pd.arrays.ArrowStringArray(pa.chunked_array(chunks, pa.large_string())), index=strings.index)


def present(values: pd.Series) -> pd.Series:
    """The values as trimmed strings, null where they are missing."""
    strings = as_strings(values)
    return strings.str.strip().mask(is_missing(strings))


def from_arrow(table: pa.Table) -> pd.DataFrame:
    """Whole numbers stay whole in a column with gaps."""
    return table.to_pandas(types_mapper={pa.string(): TEXT, pa.large_string(): TEXT}.get, integer_object_nulls=True)


def _written(value: object) -> str | None:
    if value is None:
        return None
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, list):
        return "\n".join(_written(part) or "" for part in value)
    return str(value).encode(errors="ignore").decode()
