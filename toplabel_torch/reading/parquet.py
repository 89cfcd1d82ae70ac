"""Parquet. It stores a repeated value once, so its real size shows only as it is read."""

from collections.abc import Iterator
from io import BytesIO
from itertools import chain
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from toplabel_torch.errors import InputError
from toplabel_torch.reading.cells import from_arrow, with_plain_types
from toplabel_torch.reading.limits import allowed_bytes, check_expansion, check_width
from toplabel_torch.reading.streams import seekable

CELL_BYTES = 8
BATCH_ROWS = 20_000


def read_parquet(path: Path, notes: list[str]) -> pd.DataFrame:
    source = seekable(path)
    try:
        # Without pandas' metadata, a saved index comes back as an ordinary column.
        schema = pq.read_schema(source)
        parts = (pa.Table.from_batches([batch]) for batch in _batches(source, path.stat().st_size))
        return from_arrow(
            pa.concat_tables(with_plain_types(part, schema) for part in chain([schema.empty_table()], parts))
        )
    except (pa.ArrowException, OSError, UnicodeError):
        raise InputError("it is not a Parquet file, or it is damaged or cut short") from None


def _batches(source: Path | BytesIO, packed: int) -> Iterator[pa.RecordBatch]:
    """Repeated strings stay in their dictionaries, so that they are measured before they are spelled out."""
    metadata = pq.read_metadata(source)
    check_width(metadata.num_columns)
    groups = [*map(metadata.row_group, range(metadata.num_row_groups))]
    chunks = [group.column(column) for group in groups for column in range(group.num_columns)]
    check_expansion(packed, sum(chunk.total_uncompressed_size + CELL_BYTES * chunk.num_values for chunk in chunks))
    # Strings that share prefixes have no dictionary. None is longer than its chunk, so a few at a time are safe.
    prefixed = [chunk for chunk in chunks if "DELTA_BYTE_ARRAY" in chunk.encodings]
    rows = min([BATCH_ROWS, *(1 + allowed_bytes(packed) // (1 + chunk.total_uncompressed_size) for chunk in prefixed)])
    shared = {c.path_in_schema for c in chunks if c.has_dictionary_page} - {c.path_in_schema for c in prefixed}
    unpacked = 0
    with pq.ParquetFile(source, metadata=metadata, read_dictionary=shared) as file:
        for group in range(len(groups)):
            for batch in file.iter_batches(rows, [group]):
                unpacked += sum(map(_spelled_out_bytes, batch.columns))
                check_expansion(packed, unpacked)
                yield batch


def _spelled_out_bytes(values: pa.Array) -> int:
    if pa.types.is_dictionary(values.type):
        return pc.sum(pc.binary_length(values.dictionary).take(values.indices), min_count=0).as_py()
    if pa.types.is_struct(values.type):
        return sum(map(_spelled_out_bytes, values.flatten()))
    return _spelled_out_bytes(values.values) if pa.types.is_nested(values.type) else values.nbytes
