"""Excel workbooks."""

import io
import warnings
import zipfile
from pathlib import Path
from typing import Any

import pandas as pd

from toplabel_torch.errors import InputError
from toplabel_torch.reading.headers import HEAD_ROWS, names_text, table_from_rows
from toplabel_torch.reading.limits import check_expansion, check_width
from toplabel_torch.reading.streams import byte_blocks


def read_xlsx(path: Path, notes: list[str]) -> pd.DataFrame:
    source = io.BytesIO(b"".join(byte_blocks(path)))  # Given a path, openpyxl would go by its suffix.
    try:
        with zipfile.ZipFile(source) as archive:
            check_expansion(path.stat().st_size, sum(member.file_size for member in archive.infolist()))
        sheets, hidden = _sheets(source)
    except InputError:
        raise
    except Exception:  # openpyxl passes on whatever its zip, XML and cell parsers raise
        raise InputError("it is not an xlsx workbook, or it is damaged or has a password") from None
    if not sheets:
        raise InputError("it is empty")
    shown = [name for name in sheets if name not in hidden] or sheets
    name = max(shown, key=lambda name: (any(map(names_text, sheets[name][:HEAD_ROWS])), len(sheets[name])))
    if len(sheets) > 1:
        notes.append(
            f"Read only the sheet {name!r}, one of {len(sheets)}{f' ({len(hidden)} hidden)' if hidden else ''}."
        )
    return table_from_rows(sheets[name], notes)


def _sheets(source: io.BytesIO) -> tuple[dict[str, list[list[str]]], set[str]]:
    """The rows of each sheet that has any, and the names of the hidden ones."""
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # they are about styles
        workbook = openpyxl.load_workbook(source, read_only=True, data_only=True)
        try:
            sheets = {sheet.title: rows for sheet in workbook.worksheets if (rows := _rows(sheet))}
            return sheets, {name for name in sheets if workbook[name].sheet_state != "visible"}
        finally:
            workbook.close()


def _rows(sheet: Any) -> list[list[str]]:
    # Many exporters state a wrong size, which would cut the sheet short.
    sheet.reset_dimensions()
    rows, width = [], 0
    for cells in sheet.iter_rows(values_only=True):
        row = ["" if cell is None else _unescaped(str(cell)) for cell in cells]
        while row and not row[-1]:
            row.pop()
        rows.append(row)
        width = max(width, len(row))
        check_width(width)
    while rows and not rows[-1]:
        rows.pop()
    # One stray cell far from the rest makes a huge table of a tiny file.
    check_expansion(sum(map(len, rows)) + len(rows), width * len(rows))
    return rows


def _unescaped(cell: str) -> str:
    """Excel writes a carriage return as _x000D_, and an emoji as two such halves."""
    if "_x" not in cell:
        return cell
    from openpyxl.utils.escape import unescape

    text: str = unescape(cell).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return text.replace("\r\n", "\n").replace("\r", "\n")
