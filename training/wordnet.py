"""Rebuild the bundled WordNet tables.

    python training/wordnet.py WordNet-3.0/dict

It keeps every synset, lemma and irregular form, and the pointers that `Sense` follows. The source's format is in
WordNet's manual page wndb(5WN), and the tables' is in toplabel_torch/resources/wordnet.py.
"""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from toplabel_torch.resources.wordnet import PARTS_OF_SPEECH, TABLES

FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
POINTERS = {"@", "@i", "~", "~i", "%p", "%m", "%s", "!", "*", ">", "$", "&", "+", "\\"}
POSITION_MARK = re.compile(r"\((?:a|p|ip)\)$")

Rows = dict[tuple[str, str], int]  # A synset's row, by its part of speech and its offset as written.


def entries(path: Path) -> list[str]:
    """A file's lines, after the licence that is indented at its top."""
    return [line for line in path.read_text("latin-1").splitlines() if not line.startswith(" ")]


def spaced(name: str) -> str:
    return name.replace("_", " ")


def synsets(folder: Path, pos: str, rows: Rows) -> Iterator[dict]:
    for line in entries(folder / f"data.{FILES[pos]}"):
        head, _, gloss = line.partition("|")
        fields = head.split()
        end = 4 + 2 * int(fields[3], 16)
        pointers = (fields[start : start + 3] for start in range(end + 1, end + 1 + 4 * int(fields[end]), 4))
        yield {
            "offset": int(fields[0]),
            "lemmas": [spaced(POSITION_MARK.sub("", name)) for name in fields[4:end:2]],
            "gloss": gloss.strip(),
            "pointers": " ".join(
                f"{symbol} {part} {rows[part, offset]}" for symbol, offset, part in pointers if symbol in POINTERS
            ),
        }


def lemmas(folder: Path, pos: str, rows: Rows) -> Iterator[dict]:
    for fields in map(str.split, entries(folder / f"index.{FILES[pos]}")):
        attested, *offsets = fields[-int(fields[2]) - 1 :]
        yield {"form": spaced(fields[0]), "attested": int(attested), "rows": [rows[pos, offset] for offset in offsets]}


def irregular(folder: Path, pos: str) -> Iterator[dict]:
    for line in entries(folder / f"{FILES[pos]}.exc"):
        form, *bases = map(spaced, line.split())
        yield {"form": form, "bases": bases}


def write(path: Path, groups: list[Iterator[dict]], encodings: dict[str, str]) -> None:
    """`encodings` names the sorted columns, whose differences take far less room than their values."""
    tables = [pa.Table.from_pylist(list(group)) for group in groups]
    options = {"compression": "zstd", "compression_level": 19, "use_dictionary": False, "data_page_size": 2**24}
    with pq.ParquetWriter(path, tables[0].schema, column_encoding=encodings, **options) as writer:
        for table in tables:
            writer.write_table(table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="WordNet 3.0's dict folder")
    parser.add_argument("--output", type=Path, default=TABLES)
    arguments = parser.parse_args()
    folder, output = arguments.folder, arguments.output
    rows = {
        (pos, line.partition(" ")[0]): row
        for pos in PARTS_OF_SPEECH
        for row, line in enumerate(entries(folder / f"data.{FILES[pos]}"))
    }
    by_offset, by_form = {"offset": "DELTA_BINARY_PACKED"}, {"form": "DELTA_BYTE_ARRAY"}
    write(output / "synsets.parquet", [synsets(folder, pos, rows) for pos in PARTS_OF_SPEECH], by_offset)
    write(output / "lemmas.parquet", [lemmas(folder, pos, rows) for pos in PARTS_OF_SPEECH], by_form)
    write(output / "irregular.parquet", [irregular(folder, pos) for pos in PARTS_OF_SPEECH], by_form)


if __name__ == "__main__":
    main()
