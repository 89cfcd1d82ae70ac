"""Find the header among the first rows of a spreadsheet or delimited file."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import pandas as pd

from toplabel_torch.errors import InputError
from toplabel_torch.reading.cells import TEXT
from toplabel_torch.reading.limits import check_width
from toplabel_torch.reading.names import PROS_AND_CONS, RATING_NAMES, TEXT_NAMES, plain

HEAD_ROWS = 30
QUESTIONS = "survey questions"
Row = Sequence[str]


@dataclass(frozen=True)
class Header:
    names: list[str]
    first_record: int  # index of the first row of data
    questions: Row = ()  # what a survey asked, for each column

    def describe(self, frame: pd.DataFrame) -> pd.DataFrame:
        frame.attrs[QUESTIONS] = {name: asked for name, asked in zip(self.names, self.questions, strict=False) if asked}
        return frame


def find_header(rows: Sequence[Row], notes: list[str]) -> Header:
    """Pass over titles and export details. A table with no header gets "column 1", "column 2", ..."""
    top = _top_row(rows)
    check_width(len(rows[top]))
    if titles := sum(_filled(row) > 0 for row in rows[:top]):
        notes.append(f"Passed over {titles} row(s) above the table.")
    under = enumerate(rows[top + 1 : top + 3], top + 1)
    below = 1 + max((index for index, row in under if _is_survey_header(row, rows[top])), default=top)
    if below == top + 1 and _is_record(rows[top], rows[below:]):
        notes.append("There is no header, so the first row is read as data.")
        return Header(unique_names([""] * len(rows[top])), top)
    asks = below > top + 1 and not {"Open-Ended Response", '{"ImportId"'} & {c.split(":")[0] for c in rows[top + 1]}
    return Header(unique_names(rows[top]), below, rows[top + 1] if asks else ())


def table_from_rows(rows: Sequence[Row], notes: list[str]) -> pd.DataFrame:
    header = find_header(rows[:HEAD_ROWS], notes)
    columns = list(zip_longest(header.names, *rows[header.first_record :], fillvalue=""))
    names = unique_names([column[0] for column in columns])
    cells = {name: pd.array(column[1:], dtype=TEXT) for name, column in zip(names, columns, strict=True)}
    return header.describe(pd.DataFrame(cells))


def unique_names(cells: Iterable[object]) -> list[str]:
    names: dict[str, None] = {}
    for position, cell in enumerate(cells, 1):
        name = str(cell).strip("\ufeff \t\n\xa0") or f"column {position}"
        while name in names:
            name += f" ({position})"
        names[name] = None
    return list(names)


def names_text(row: Iterable[object]) -> bool:
    return any(plain(cell) in TEXT_NAMES + PROS_AND_CONS for cell in row)


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _top_row(rows: Sequence[Row]) -> int:
    filled = [_filled(row) for row in rows]
    if not any(filled):
        raise InputError("it is empty")
    # pandas leaves the index column unnamed.
    widths = [n + (n > 0 and not row[0].strip()) for n, row in zip(filled, rows, strict=True)]
    wide = [index for index, width in enumerate(widths) if 2 * width > max(filled)]
    for index in wide:
        # "Exported on, 5 May" can be wide too, but then a gap or a wider row starts the table.
        starts_table = index == wide[0] or not filled[index - 1] or widths[index] > max(widths[:index])
        has_ratings = any(plain(cell) in RATING_NAMES for cell in rows[index])
        if (starts_table or has_ratings) and names_text(rows[index]):
            return index
    first = next(index for index, count in enumerate(filled) if count)
    return first if filled[first] == 1 and _is_record(rows[first], []) else wide[0]


def _is_record(row: Row, below: Sequence[Row]) -> bool:
    if names_text(row) or list(row) == [str(number) for number in range(len(row))]:
        return False
    has_number = any(re.fullmatch(r"\s*[-+]?\d+([.,]\d+)?\s*", cell) for cell in row)
    recurs = any(cell.strip() and cell == other for r in below for cell, other in zip(row, r, strict=False))
    # A survey's question is a column name; a statement is a review.
    is_statement = len(row) == 1 and (len(row[0].split()) > 6 or row[0].rstrip().endswith((".", "!")))
    return has_number or recurs or (is_statement and "?" not in row[0])


def _is_survey_header(row: Row, names: Row) -> bool:
    """Qualtrics and SurveyMonkey put questions and import ids below the column names."""
    repeats = sum(plain(cell) == plain(name) != "" for cell, name in zip(row, names, strict=False))
    return repeats >= 2 or any(cell.startswith('{"ImportId"') or cell == "Open-Ended Response" for cell in row)
