import contextlib

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from toplabel_torch.errors import InputError
from toplabel_torch.reading import Columns, read_lexicon, read_reviews

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)
# A backslash just before a quote is left out: in a few rows, it can be read as an escape.
pieces = st.sampled_from([*",;|\t\n\"'/ é’👍", "\\,", "good", "It broke.", "5", ", "])
reviews = st.lists(st.lists(pieces, max_size=8).map("".join), min_size=1, max_size=12)
cells = st.one_of(st.none(), st.booleans(), st.integers(), st.floats(), st.text(), st.dates(), st.binary())
WRITERS = {
    "commas.csv": lambda frame, path: frame.to_csv(path, index=False),
    "semicolons.csv": lambda frame, path: frame.to_csv(path, index=False, sep=";"),
    "tabs.tsv": lambda frame, path: frame.to_csv(path, index=False, sep="\t"),
    "lines.jsonl.gz": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "table.parquet": lambda frame, path: frame.to_parquet(path),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


@pytest.mark.parametrize("name", WRITERS)
@seeded
@given(reviews)
def test_saved_reviews_come_back_whole_and_in_order(folder, name, texts):
    texts = [f"{text}review {number}{text}" for number, text in enumerate(texts)]
    WRITERS[name](pd.DataFrame({"text": texts, "rating": range(1, len(texts) + 1)}), folder / name)
    table = read_reviews(folder / name).table
    assert table.text.tolist() == texts
    assert table.rating.tolist() == list(range(1, len(texts) + 1))


@seeded
@given(st.lists(cells, min_size=1))
def test_any_cells_give_one_row_each(values):
    frame = pd.DataFrame({"cell": pd.Series(values, dtype=object)})
    table = read_reviews(frame, Columns(*["cell"] * 5)).table
    assert len(table) == len(values)
    for value, text in zip(values, table.text, strict=True):
        assert isinstance(text, str)
        assert not isinstance(value, str) or text in (value, "")


@pytest.mark.parametrize("suffix", ["csv", "txt", "json", "jsonl", "review", "xlsx", "parquet"])
@seeded
@given(
    st.binary()
    | st.lists(st.sampled_from([*',\t\n"{}[]:1\\\0é ', "text", '"text"', "null"])).map("".join).map(str.encode)
)
def test_any_bytes_raise_no_error_but_ours(folder, suffix, content):
    path = folder / f"noise.{suffix}"
    path.write_bytes(content)
    for read in read_reviews, read_lexicon:
        with contextlib.suppress(InputError):
            read(path)
