"""Choose the reader for a file or folder."""

import csv
import io
import re
from collections.abc import Callable
from itertools import islice, takewhile
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pandas as pd

from toplabel_torch.errors import InputError
from toplabel_torch.paths import user_path
from toplabel_torch.reading.delimited import DELIMITERS, read_delimited
from toplabel_torch.reading.headers import HEAD_ROWS, names_text
from toplabel_torch.reading.json_records import read_json
from toplabel_torch.reading.parquet import read_parquet
from toplabel_torch.reading.plain_text import read_blitzer, read_lines, read_text_files
from toplabel_torch.reading.streams import byte_blocks, naming, text_blocks
from toplabel_torch.reading.workbooks import read_xlsx

Reader = Callable[[Path, list[str]], pd.DataFrame]
READERS: dict[str, Reader] = {
    **dict.fromkeys((".csv", ".tsv", ".tab", ".psv"), read_delimited),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), read_json),
    **dict.fromkeys((".parquet", ".pq"), read_parquet),
    **dict.fromkeys((".xlsx", ".xlsm"), read_xlsx),
    ".review": read_blitzer,
}
_SIGNATURES: dict[bytes, Reader] = {b"PAR1": read_parquet, b"PK\3\4": read_xlsx}
UNSUPPORTED = (".xls", ".ods", ".numbers", ".doc", ".docx", ".rtf", ".pdf", ".html", ".htm", ".xml")
ARCHIVES = (".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst", ".7z", ".rar")


def read_table(path: str | Path) -> pd.DataFrame:
    """Any supported file, a row for each record. Cells of CSV and xlsx files are strings."""
    with naming(path):
        frame = load_table(user_path(path), [])
    # Parquet gives arrays where JSON gives lists.
    for name in frame.columns[frame.dtypes == np.dtype(object)]:
        values = [value.tolist() if isinstance(value, np.ndarray) else value for value in frame[name]]
        frame[name] = pd.Series(values, dtype=object)
    return frame


def load_table(path: Path, notes: list[str]) -> pd.DataFrame:
    if path.is_dir():
        return _read_folder(path, notes)
    if path.stat() and not path.is_file():
        raise InputError("it is a pipe or a device; save the data to a file first")
    if kind(path) in UNSUPPORTED:
        raise InputError(f"{kind(path)} files are not supported; save it as CSV or xlsx")
    if kind(path) in ARCHIVES:
        raise InputError("it is an archive; unpack it first")
    try:
        return (READERS.get(kind(path)) or _reader_by_content(path))(path, notes)
    except csv.Error as error:
        raise InputError(f"it cannot be read as a table ({error})") from None


def kind(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def table_files(path: Path) -> list[Path]:
    """A folder of exports stands for those files. Anything else stands for itself."""
    files = _visible_files(path) if path.is_dir() else []
    tables = [file for file in files if kind(file) in READERS]
    texts = sum(kind(file) == ".txt" for file in files)
    return tables if tables and len(tables) >= texts else [path]


def partition_values(file: Path) -> dict[str, str | None]:
    """Spark and Arrow keep a partition's columns in its path only: rating=5/part-0.parquet."""
    folders = takewhile(lambda name: "=" in name[1:], reversed(file.parent.parts))
    pairs = (map(unquote, name.split("=", 1)) for name in folders)
    return {key: None if value == "__HIVE_DEFAULT_PARTITION__" else value for key, value in pairs}


def _visible_files(folder: Path) -> list[Path]:
    def hidden(file: Path) -> bool:
        return any(
            part.startswith((".", "~$", "__MACOSX", "_delta_log", "_temporary"))
            for part in file.relative_to(folder).parts
        )

    return sorted(file for file in folder.rglob("*") if file.is_file() and not hidden(file))


def _read_folder(folder: Path, notes: list[str]) -> pd.DataFrame:
    files = _visible_files(folder)
    texts = [file for file in files if kind(file) == ".txt"] or [file for file in files if not kind(file)]
    if not texts:
        raise InputError("the folder has no text files")
    if len(texts) < len(files):
        notes.append(f"Passed over {len(files) - len(texts):,} file(s) that are not text files.")
    return read_text_files(folder, texts)


def _reader_by_content(path: Path) -> Reader:
    """'.txt' is also what Excel calls a tab-separated table."""
    if reader := _SIGNATURES.get(next(byte_blocks(path), b"")[:4]):
        return reader
    start = next(text_blocks(path)).decode().lstrip()
    lines = [line for line in start.split("\n", HEAD_ROWS)[:HEAD_ROWS] if line.strip()]
    if re.match(r"""[\[\s]*\{\s*["']""", start):
        return read_json
    if start.startswith("<review>"):
        return read_blitzer
    first = re.split(f"[{DELIMITERS}]", lines[0]) if lines else []
    is_header = names_text(first) and all(len(cell.split()) <= 3 for cell in first)
    is_tabbed = len(lines) > 1 and all("\t" in line.strip() for line in lines)
    is_even = any(_has_even_rows(start, delimiter) for delimiter in ",;")
    return read_delimited if is_header or is_tabbed or is_even else read_lines


def _has_even_rows(start: str, delimiter: str) -> bool:
    """As many cells in every row, and a sign that the separators are not those of prose."""
    try:
        rows = [*islice(filter(None, csv.reader(io.StringIO(start), delimiter=delimiter)), HEAD_ROWS)]
    except csv.Error:
        return False
    if len(rows) < 3 or len(rows[0]) == 1 or any(len(row) != len(rows[0]) for row in rows):
        return False
    spaced = [any(cell.startswith(" ") for cell in row) for row in rows]
    if spaced[0] or 2 * sum(spaced) > len(rows):
        return False
    is_quoted = any(delimiter in cell for row in rows for cell in row)
    is_named = all(re.fullmatch(r"[\w.]*", cell) for cell in rows[0]) and all(" " in "".join(row) for row in rows[1:])
    return is_quoted or is_named or any(map(_holds_values, zip(*rows[1:], strict=True)))


def _holds_values(column: tuple[str, ...]) -> bool:
    """Numbers, dates, ids or a few labels, which the halves of sentences are not."""
    has_digits = all(not cell or (re.search(r"\d", cell) and cell.count(" ") <= 2) for cell in column)
    return has_digits or all(" " not in cell for cell in column) or 3 * len({*column}) <= len(column)
