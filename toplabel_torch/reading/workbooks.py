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
from toplabel_torch.reading.streams import seekable


def read_xlsx(path: Path, notes: list[str]) -> pd.DataFrame:
    source = seekable(path)
    try:
        with zipfile.ZipFile(source) as archive:
            check_expansion(path.stat().st_size, sum(member.file_size for member in archive.infolist()))
        sheets = _sheets(source)
    except InputError:
        raise
    except Exception:  # openpyxl passes on whatever its zip, XML and cell parsers raise
        raise InputError("it is not an xlsx workbook, or it is damaged or has a password") from None
    if not sheets:
        raise InputError("it is empty")
    name = max(sheets, key=lambda name: (any(map(names_text, sheets[name][:HEAD_ROWS])), len(sheets[name])))
    if len(sheets) > 1:
        notes.append(f"Read only the sheet {name!r}, one of {len(sheets)}.")
    return table_from_rows(sheets[name], notes)


def _sheets(source: Path | io.BytesIO) -> dict[str, list[list[str]]]:
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # they are about styles
        workbook = openpyxl.load_workbook(source, read_only=True, data_only=True)
        try:
            return {sheet.title: rows for sheet in workbook.worksheets if (rows := _rows(sheet))}
        finally:
            workbook.close()


def _rows(sheet: Any) -> list[list[str]]:
    # Many exporters state a wrong size, which would cut the sheet short.
    sheet.reset_dimensions()
    rows, width = [], 0
    for cells in sheet.iter_rows(values_only=True):
        row = ["" if cell is None else str(cell) for cell in cells]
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
