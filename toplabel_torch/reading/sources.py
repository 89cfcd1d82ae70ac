"""Whatever the user passes as reviews, as tables that are yet to be loaded."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from os import PathLike
from pathlib import Path
from typing import IO, Any, NamedTuple, Protocol, TypeAlias

import pandas as pd
import pyarrow as pa

from toplabel_torch.errors import InputError
from toplabel_torch.paths import user_path
from toplabel_torch.reading.cells import from_arrow
from toplabel_torch.reading.json_records import frame_from_records
from toplabel_torch.reading.streams import BLOCK_BYTES, naming
from toplabel_torch.reading.tables import kind, load_table, partition_values, table_files


class ArrowTable(Protocol):
    """A table or column of polars, Arrow, DuckDB and others."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


ReviewSource: TypeAlias = str | PathLike[str] | IO[Any] | pd.DataFrame | pd.Series | ArrowTable | Iterable[Any]


class Part(NamedTuple):
    name: object
    load: Callable[[list[str]], pd.DataFrame]  # It adds to the notes that it is given.


def has_columns(source: ReviewSource) -> bool:
    """False for bare reviews and pairs, in which a column's name means nothing."""
    if isinstance(source, list | tuple):
        return any(isinstance(item, Mapping) or _is_file(item) or hasattr(item, "_fields") for item in source)
    is_table = any(hasattr(type(source), name) for name in ("columns", "schema"))
    return is_table or isinstance(source, str | Mapping) or _is_file(source)


def parts_of(source: Any) -> Iterator[list[Part]]:
    """A list for each input. Only a folder's has several parts."""
    if hasattr(type(source), "collect_schema") and hasattr(source, "collect"):  # A lazy frame of polars.
        source = source.collect()
    if isinstance(source, pd.Series):
        yield [Part("the Series", lambda _: source.to_frame("text"))]
    elif isinstance(source, pd.DataFrame | Mapping | pa.Array) or hasattr(source, "__arrow_c_stream__"):
        yield [Part("the table", lambda _: _frame(source))]
    elif isinstance(source, str) or _is_file(source):
        yield _files(source)
    elif isinstance(source, bytes) or not isinstance(source, Iterable):
        raise InputError(f"reviews must be a path, an open file, a table or strings, not {type(source).__name__}")
    else:
        items = list(source)
        if not any(map(_is_file, items)):
            yield [Part("the list", lambda _: frame_from_records(items))]
        elif all(map(_is_file, items)):
            yield from map(_files, items)
        else:
            raise InputError("the list mixes paths and reviews; make every file name a pathlib.Path")


def _is_file(item: object) -> bool:
    return not isinstance(item, str) and (isinstance(item, PathLike) or callable(getattr(item, "read", None)))


def _files(item: Any) -> list[Part]:
    if not isinstance(item, str | PathLike):
        name = name if isinstance(name := getattr(item, "name", None), str) else f"the {type(item).__name__}"
        return [Part(name, partial(_load_open_file, item, kind(Path(name))))]
    with naming(str(item)[:300]):
        return [Part(file, partial(_load_file, file)) for file in table_files(user_path(item))]


def _load_file(path: Path, notes: list[str]) -> pd.DataFrame:
    frame = load_table(path, notes)
    for name, value in partition_values(path).items():
        if name not in frame:
            frame[name] = value
    return frame


def _load_open_file(file: IO[Any], suffix: str, notes: list[str]) -> pd.DataFrame:
    """By way of a copy on disk, since the readers go over the start of a file twice."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"reviews{suffix}")
        with path.open("wb") as copy:
            try:
                while block := file.read(BLOCK_BYTES):
                    copy.write(block.encode(errors="ignore") if isinstance(block, str) else block)
            except UnicodeError as error:
                raise InputError(f"it was opened with the wrong encoding ({error}); open it with 'rb'") from None
            except ValueError as error:
                raise InputError(f"it cannot be read ({error})") from None
        if not path.stat().st_size:
            raise InputError("it is empty, or has been read to its end; rewind it with seek(0)")
        return load_table(path, notes)


def _frame(source: Any) -> pd.DataFrame:
    try:
        if isinstance(source, pd.DataFrame | Mapping):
            return pd.DataFrame(source)
        values = pa.chunked_array([source] if isinstance(source, pa.Array) else source)
        is_table = pa.types.is_struct(values.type)
        columns = (
            zip((field.name for field in values.type), values.flatten(), strict=True)
            if is_table
            else [("text", values)]
        )
        return from_arrow(pa.table(dict(columns)))
    except (ValueError, pa.ArrowException) as error:
        raise InputError(str(error)) from None
