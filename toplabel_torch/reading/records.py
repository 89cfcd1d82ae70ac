"""Small tables with named fields, such as clusters and pairs, in any format that reviews come in."""

import ast
import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from toplabel_torch.errors import InputError
from toplabel_torch.reading.cells import MISSING
from toplabel_torch.reading.delimited import read_delimited
from toplabel_torch.reading.tables import READERS, kind, read_table

_NO = frozenset({*MISSING, "false", "no", "0", "0.0"})


def read_records(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> list[Mapping[str, Any]]:
    """A dict for each row, with None for what is missing. The case of a column's name does not matter."""
    table = read_table(path).rename(columns=lambda name: str(name).strip().lower())
    if READERS.get(kind(path)) is read_delimited:
        # Spreadsheets leave rows of bare separators below a table.
        filled = table.ne("").to_numpy(bool).any(axis=1).nonzero()[0]
        table = table[: filled.max(initial=-1) + 1]
    if table.empty:
        raise InputError(f"{path}: it has no rows.")
    if missing := [name for name in required if name not in table]:
        raise InputError(f"{path}: it needs the field {missing[0]!r}, and has {', '.join(map(repr, table.columns))}.")
    table = table.loc[:, ~table.columns.duplicated()].reindex(columns=[*required, *optional]).astype(object)
    return table.where(table.notna(), None).to_dict("records")


def to_strings(value: Any) -> list[str] | None:
    """A list, or one written in a spreadsheet's cell. None if it is neither."""
    if isinstance(value, str):
        value = _from_cell(value.strip())
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        return None
    items = list(value)
    if not all(map(pd.api.types.is_scalar, items)):
        return None
    return ["" if pd.isna(item) else str(item).encode(errors="ignore").decode() for item in items]


def _from_cell(cell: str) -> Any:
    """Scripts write a list as JSON, and pandas writes it as Python does."""
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return parse(cell)
    return None


def to_flag(value: Any) -> bool:
    """Anything but a blank or a no is true, such as the name of a conversation."""
    return bool(value is not None and str(value).strip().lower() not in _NO)
