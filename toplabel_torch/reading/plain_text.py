"""Reviews in plain text: one a line, one a file, or in Blitzer's pseudo-XML."""

import re
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from toplabel_torch.errors import InputError
from toplabel_torch.reading.cells import TEXT, from_arrow
from toplabel_torch.reading.json_records import frame_from_records
from toplabel_torch.reading.streams import line_blocks, naming, text_blocks, whole_text

_BLITZER_FIELD = re.compile(r"^<(\w+)>\n(.*?)\n?^</\1>$", re.DOTALL | re.MULTILINE)


def read_lines(path: Path, notes: list[str]) -> pd.DataFrame:
    """A blank line keeps its row, so that rows and line numbers agree."""
    chunks = [
        pc.split_pattern(pa.array([block[:-1]], pa.large_string()), "\n").flatten()
        for block in line_blocks(text_blocks(path))
    ]
    lines = pa.chunked_array(chunks, pa.large_string())
    filled = pc.match_substring_regex(lines, r"\S").to_numpy().nonzero()[0]
    return from_arrow(pa.table({"text": lines[: filled[-1] + 1 if len(filled) else 0]}))


def read_text_files(folder: Path, files: list[Path]) -> pd.DataFrame:
    names = [file.relative_to(folder) for file in files]
    texts = []
    for name in names:
        with naming(name):
            texts.append(whole_text(folder / name).strip())
    return pd.DataFrame({"text": texts, "folder": [name.parent.as_posix() for name in names]}, dtype=TEXT)


def read_blitzer(path: Path, notes: list[str]) -> pd.DataFrame:
    """The Multi-Domain Sentiment Dataset. Nothing in it is escaped, so it is not XML."""
    preface, *reviews = re.split(r"^<review>$", whole_text(path), flags=re.MULTILINE)
    if preface.strip():
        raise InputError("it does not start with <review>; the processed word counts hold no sentences")
    for number, review in enumerate(reviews, 1):
        if "</review>" not in review:
            raise InputError(f"review {number:,} has no </review>; the file may be cut short")
    return frame_from_records([dict(_BLITZER_FIELD.findall(review)) for review in reviews])
