"""Columns of any type as Arrow-backed strings."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

TEXT = pd.StringDtype("pyarrow")
# What pandas, R, databases and spreadsheets write in place of a value.
MISSING = (
    *("", "nan", "<na>", "na", "n/a", "null", "none", "\\n"),
    *("#n/a", "#name?", "#value!", "#ref!", "#div/0!", "#num!", "#error!"),
)
_LISTS = pa.ListType | pa.LargeListType | pa.FixedSizeListType | pa.ListViewType | pa.LargeListViewType
_PLAIN_TYPES = {
    "string_view": pa.large_string(),
    "binary_view": pa.large_binary(),
    "time64[ns]": pa.time64("us"),
    "duration[ns]": pa.duration("us"),
}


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
    missing = is_missing(strings)
    return strings.str.strip().mask(missing) if missing.any() else strings.str.strip()


def from_arrow(table: pa.Table) -> pd.DataFrame:
    """Whole numbers stay whole in a column with gaps."""
    table = with_plain_types(table, table.schema)
    return table.to_pandas(types_mapper={pa.string(): TEXT, pa.large_string(): TEXT}.get, integer_object_nulls=True)


def with_plain_types(table: pa.Table, declared: pa.Schema) -> pa.Table:
    schema = pa.schema(map(_plain_field, declared))
    columns = [
        # Arrow cannot cast a list view.
        pa.array(values.to_pylist(), kind) if "list_view" in str(values.type) else values.cast(kind, safe=False)
        for values, kind in zip(table.columns, schema.types, strict=True)
    ]
    return pa.Table.from_arrays(columns, names=schema.names)


def _plain_field(field: pa.Field) -> pa.Field:
    """The nearest type that pandas and Python can hold: no views, dictionaries or nanoseconds."""
    kind = field.type
    if pa.types.is_dictionary(kind) and not pa.types.is_string_view(kind.value_type):
        return _plain_field(field.with_type(kind.value_type))
    if pa.types.is_dictionary(kind):
        return field.with_type(pa.dictionary(pa.int64(), pa.large_string()))
    if pa.types.is_struct(kind):
        return field.with_type(pa.struct(map(_plain_field, kind)))
    if isinstance(kind, _LISTS):
        return field.with_type(pa.large_list(_plain_field(kind.value_field)))
    if pa.types.is_map(kind):
        return field.with_type(pa.map_(_plain_field(kind.key_field), _plain_field(kind.item_field)))
    if pa.types.is_timestamp(kind) and kind.unit == "ns":
        return field.with_type(pa.timestamp("us", kind.tz))
    return field.with_type(_PLAIN_TYPES.get(str(kind), kind))


def _written(value: object) -> str | None:
    if value is None:
        return None
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, list | np.ndarray):
        return "\n".join(_written(part) or "" for part in value)
    return str(value).encode(errors="ignore").decode()
