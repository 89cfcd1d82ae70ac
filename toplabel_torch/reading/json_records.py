"""JSON, JSON Lines, and the Python literals that older Amazon releases hold instead."""

import ast
import json
import re
from collections.abc import Iterable
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import orjson
import pandas as pd
from pandas.api.types import infer_dtype

from toplabel_torch.errors import InputError
from toplabel_torch.reading.cells import as_strings
from toplabel_torch.reading.limits import check_width
from toplabel_torch.reading.streams import line_blocks, text_blocks
from toplabel_torch.reading.tuples import with_field_names

# Python objects exist for one batch at a time.
BATCH_RECORDS = 20_000
_TWO_RECORDS = re.compile(rb'\s*[{"][^\n]*[}"][ \t,]*\n\s*[{"]')
_ARRAY_OR_INDENTED = re.compile(rb"\s*(\[|\{\s*\n)")
_DIGITS_AND_GAPS = bytes.maketrans(b"-123456789:,[\t\n", b"0" * 10 + b" " * 5)


def read_json(path: Path, notes: list[str]) -> pd.DataFrame:
    """The content decides between one document and one record a line: '.json' is used for both."""
    blocks = text_blocks(path)
    start = next(blocks)
    named_lines = not {".jsonl", ".ndjson"}.isdisjoint(map(str.lower, path.suffixes))
    if _TWO_RECORDS.match(start) or (named_lines and not _ARRAY_OR_INDENTED.match(start)):
        return _read_lines(line_blocks(chain([start], blocks)))
    document = b"".join(chain([start], blocks))
    return _unwrap(_parse(document, 1, _has_long_number(document)), notes) if document.strip() else pd.DataFrame()


def frame_from_records(records: list[Any]) -> pd.DataFrame:
    """A row for each record. A bare value is a record's text."""
    rows = [record if isinstance(record, dict) else {"text": record} for record in with_field_names(records)]
    keys = dict.fromkeys(chain.from_iterable(rows))
    check_width(len(keys))
    columns = {key: _compact([row.get(key) for row in rows]) for key in keys}
    return pd.DataFrame(columns, index=pd.RangeIndex(len(rows)), copy=False)


def _compact(values: list[Any]) -> pd.Series:
    column = pd.Series(values, dtype=object)
    holds = infer_dtype(column)
    if holds == "string":
        return as_strings(column)
    # A gap would turn whole numbers, such as ids, into floats. So would joining a batch of huge ones to another.
    is_fragile = holds == "integer" and (column.hasnans or max(map(abs, values)) > 2**53)
    return column if is_fragile else column.infer_objects()


def _has_long_number(source: bytes) -> bool:
    """orjson would round a whole number past 64 bits to a float."""
    return b" " + b"0" * 20 in source.translate(_DIGITS_AND_GAPS)


def _read_lines(blocks: Iterable[bytes]) -> pd.DataFrame:
    frames, batch = [], []
    lines = chain.from_iterable(zip(block.splitlines(), repeat(_has_long_number(block))) for block in blocks)
    for number, (line, exact) in enumerate(lines, 1):
        if line and not line.isspace():
            batch.append(_parse(line.rstrip(b", "), number, exact))
        if len(batch) == BATCH_RECORDS:
            frames.append(frame_from_records(batch))
            batch = []
    if batch or not frames:
        frames.append(frame_from_records(batch))
    return pd.concat(frames, ignore_index=True)


def _parse(source: bytes, line: int, exact: bool) -> Any:
    try:
        if not exact:
            return orjson.loads(source)
    except orjson.JSONDecodeError:
        pass
    # The standard parser is slower, and also takes NaN, raw tabs and half an emoji.
    try:
        return json.loads(source.decode(), strict=False)
    except (ValueError, RecursionError) as error:
        line += getattr(error, "lineno", 1) - 1
    if re.match(rb"[\s\[]*\{\s*u?'|\s*\{.*,\s*\}$", source):
        try:
            return ast.literal_eval(source.decode().strip())
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            pass
    raise InputError(f"line {line:,} is not valid JSON, or the file is cut short there")


def _unwrap(document: Any, notes: list[str]) -> pd.DataFrame:
    """The records of an array, of an API response around one, or of a table that pandas wrote."""
    if isinstance(document, list):
        return frame_from_records(document)
    if not isinstance(document, dict) or not document:
        raise InputError("it holds no records")
    if arrays := _record_arrays(document):
        name = max(arrays, key=lambda name: len(arrays[name]))
        if len(arrays) > 1:
            notes.append(f"Read only {name!r}, the longest of {len(arrays)} lists of records.")
        return frame_from_records(arrays[name])
    values = list(document.values())
    if all(isinstance(value, dict) for value in values):
        if not all(str(key).isdigit() for key in values[0]):
            return frame_from_records(values)
        labels = dict.fromkeys(chain.from_iterable(values))
        return frame_from_records([{name: document[name].get(row) for name in document} for row in labels])
    if all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        rows = zip(*values, strict=True)
        return frame_from_records([dict(zip(document, row, strict=True)) for row in rows])
    return frame_from_records([document])


def _record_arrays(document: dict[str, Any], depth: int = 3) -> dict[str, list[Any]]:
    arrays = {}
    for key, value in document.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            arrays[key] = value
        elif isinstance(value, dict) and depth:
            arrays |= {f"{key}.{name}": array for name, array in _record_arrays(value, depth - 1).items()}
    return arrays
