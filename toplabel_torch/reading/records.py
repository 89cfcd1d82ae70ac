"""Small tables with named fields, such as clusters and pairs, in any format that reviews come in."""

import ast
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from toplabel_torch.errors import InputError
from toplabel_torch.reading.tables import read_table


def read_records(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> list[Mapping[str, Any]]:
    """A dict for each row, with None for what is missing. The case of a column's name does not matter."""
    table = read_table(path).rename(columns=lambda name: str(name).strip().lower())
    if table.empty:
        raise InputError(f"{path}: it has no rows.")
    if missing := [name for name in required if name not in table]:
        raise InputError(f"{path}: it needs the field {missing[0]!r}, and has {', '.join(map(repr, table.columns))}.")
    table = table.loc[:, ~table.columns.duplicated()].reindex(columns=[*required, *optional]).astype(object)
    return table.where(table.notna(), None).to_dict("records")


def to_strings(value: Any) -> list[str] | None:
    """A list, or one written in a spreadsheet's cell. None if it is neither."""
    if isinstance(value, str):
        try:
            value = ast.literal_eval(value.strip())
        except (ValueError, SyntaxError):
            return None
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        return None
    items = list(value)
    return ["" if pd.isna(item) else str(item) for item in items] if all(map(pd.api.types.is_scalar, items)) else None


def to_flag(value: Any) -> bool:
    return str(value).strip().lower() in ("true", "yes", "1", "1.0")
