"""CSV and TSV: CleverCSV names the dialect from the first rows, and Arrow reads the rest."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, chain, islice
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from toplabel_torch.errors import InputError
from toplabel_torch.reading.cells import from_arrow
from toplabel_torch.reading.headers import HEAD_ROWS, find_header, names_text, table_from_rows
from toplabel_torch.reading.limits import MAX_LINE_BYTES
from toplabel_torch.reading.streams import line_blocks, text_blocks

SAMPLE_CHARACTERS = 64_000
DELIMITERS = ",;\t|"
NO_DELIMITER = "\x1f"
# CleverCSV stops at a NUL, and would try prose's apostrophes, tildes and slashes as quotes and escapes.
# A backslash before a doubled quote belongs to the cell, as when the cell holds JSON.
_DISTRACTIONS = re.compile(r"""[\0'~/]|\\(?!")|\\(?="{2}(?:[^,;\t|\n]|, ))""")


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quote: str | None
    escape: str | None

    def rows(self, lines: Iterable[str], padded: bool = False) -> Iterator[list[str]]:
        return csv.reader(
            lines,
            delimiter=self.delimiter,
            quotechar=self.quote,
            escapechar=self.escape,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            skipinitialspace=padded,
        )


def read_delimited(path: Path, notes: list[str]) -> pd.DataFrame:
    blocks = line_blocks(text_blocks(path))
    start = next(blocks, b"").decode()
    # Excel's "sep=;" line is an instruction to Excel, not a row.
    start = re.sub(r"\Asep=.\n", "", start)
    sample = start[:SAMPLE_CHARACTERS]
    dialect = _detect(sample)
    head = list(islice(dialect.rows(io.StringIO(sample)), HEAD_ROWS))
    head_notes: list[str] = []
    header = find_header(head, head_notes)
    records = _whole_records(chain([start.encode()], blocks), dialect)

    top = head[max(header.first_record - 1, 0)]
    if len(top) > 1 and all(cell.startswith(" ") for cell in top[1:]):
        return _read_padded(records, dialect, notes)
    notes += head_notes
    lines = io.StringIO(next(records).decode())
    for _ in islice(dialect.rows(lines), header.first_record):
        pass
    table = _parse(chain([lines.read().encode()], records), header.names, dialect)
    return header.describe(from_arrow(table))


def _detect(sample: str) -> Dialect:
    import clevercsv

    lines = _DISTRACTIONS.sub("", sample).split("\n")[:-1]
    # A last record cut in two would count against the right dialect.
    quotes = accumulate(line.count('"') for line in lines)
    whole = max((end for end, count in enumerate(quotes, 1) if count % 2 == 0), default=0)
    rows = "\n".join(lines[:whole] if whole > HEAD_ROWS else lines) + "\n"
    found = clevercsv.Detector().detect(rows, delimiters=list(DELIMITERS))
    if found is None:
        raise InputError("its separator and quoting are unclear; save it again as ordinary CSV")
    if found.delimiter and found.delimiter != "," and _is_one_column(lines[:HEAD_ROWS], found.delimiter):
        return Dialect(NO_DELIMITER, '"', None)
    # Quotes may first be needed after the sample. Only tab-separated files commonly do without them.
    quoted = found.delimiter != "\t" or found.quotechar == '"'
    return Dialect(found.delimiter or ",", '"' if quoted else None, "\\" if found.escapechar == "\\" else None)


def _is_one_column(lines: list[str], delimiter: str) -> bool:
    """A first line without the delimiter is the whole header, unless it is a title above another."""
    split = [line.split(delimiter) for line in lines if delimiter in line]
    if not split or delimiter in lines[0] or "," in lines[0] or any(map(names_text, split)):
        return False
    is_statement = [
        len(cell.split()) > 4 or cell.rstrip('" ').endswith((".", "!")) for cell in split[0] if "?" not in cell
    ]
    return any(is_statement) or (names_text(lines[:1]) and bool(lines[1]) and split[0][1].startswith(" "))


def _whole_records(blocks: Iterable[bytes], dialect: Dialect) -> Iterator[bytes]:
    """Blocks that end between records. A quote left open would silently swallow the rows after it."""
    if dialect.quote is None:
        yield from blocks
        return
    pattern = _records_pattern(dialect)
    held, line = b"", 1
    for block in blocks:
        held += block
        end = len(held) if dialect.quote.encode() not in held else _matched_bytes(held, pattern)
        if end:
            yield held[:end]
        held, line = held[end:], line + held.count(b"\n", 0, end)
        if len(held) > MAX_LINE_BYTES:
            break
    if held:
        raise InputError(f"line {line:,} opens a quote that is not closed, or the file is cut short")


def _records_pattern(dialect: Dialect) -> str:
    d, q, e = (rf"\x{ord(c):02x}" if c else "" for c in (dialect.delimiter, dialect.quote, dialect.escape))
    escaped = f"|{e}." if e else ""
    quoted = f"{q}(?:[^{q}{e}]|{q}{q}{escaped})*{q}"
    # Text may follow a closing quote, as in '"Quiet" it is not', unless the quotes spanned lines.
    quoted_start = f"{q}(?:[^{q}{e}\\n]|{q}{q}{escaped})*{q}"
    bare = f"(?:[^{q}{d}{e}\\n]{escaped})(?:[^{d}{e}\\n]{escaped})*"
    field = f"(?: *{quoted} *|(?:{quoted_start})?{bare})?"
    return f"(?s)^(?:{field}(?:{d}{field})*\\n)*"


def _matched_bytes(block: bytes, pattern: str) -> int:
    # Arrow's engine is several times faster than re here, and never backtracks.
    rest = pc.replace_substring_regex(pa.scalar(block), pattern, "").as_py()
    return len(block) - len(rest)


def _parse(blocks: Iterable[bytes], names: list[str], dialect: Dialect) -> pa.Table:
    ragged: list[pyarrow.csv.InvalidRow] = []

    def on_ragged(row: pyarrow.csv.InvalidRow) -> str:
        if not row.text.strip(dialect.delimiter + " \t"):
            return "skip"
        ragged.append(row)
        return "error"

    schema = pa.schema(dict.fromkeys(names, pa.large_string()))
    parsing = pyarrow.csv.ParseOptions(
        delimiter=dialect.delimiter,
        quote_char=dialect.quote or False,
        escape_char=dialect.escape or False,
        newlines_in_values=True,
        # With one column, an empty line is how a spreadsheet writes an empty cell.
        ignore_empty_lines=len(names) > 1,
        invalid_row_handler=on_ragged,
    )
    converting = pyarrow.csv.ConvertOptions(column_types=schema, check_utf8=False)
    tables = [schema.empty_table()]
    for block in filter(None, blocks):
        reading = pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(block) + 1)
        try:
            tables.append(pyarrow.csv.read_csv(pa.BufferReader(block), reading, parsing, converting))
        except pa.ArrowInvalid as error:
            if not ragged:
                raise InputError(f"it cannot be read as a table ({error})") from None
            raise _ragged(ragged[0].text, ragged[0].actual_columns, len(names)) from None
    return pa.concat_tables(tables)


def _read_padded(blocks: Iterable[bytes], dialect: Dialect, notes: list[str]) -> pd.DataFrame:
    """Arrow cannot skip a space after each separator. Such files are typed by hand, so they are small."""
    lines = (line for block in blocks for line in io.StringIO(block.decode()))
    rows = [row for row in dialect.rows(lines, padded=True) if len(row) > 1 or "".join(row).strip()]
    header = find_header(rows[:HEAD_ROWS], [])
    for row in rows[header.first_record :]:
        if len(row) != len(header.names):
            raise _ragged(dialect.delimiter.join(row), len(row), len(header.names))
    return table_from_rows(rows, notes)


def _ragged(row: str, found: int, expected: int) -> InputError:
    return InputError(f"the row starting {row[:50]!r} has {found} field(s), but the table has {expected}")
