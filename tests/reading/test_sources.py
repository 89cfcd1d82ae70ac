import datetime
import gzip
import io
import json
from collections import namedtuple

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from toplabel_torch.errors import InputError
from toplabel_torch.reading import Columns, has_columns, json_records, read_reviews

TEXTS = ["The café grinder broke, twice.", "It works really well and feels solid.", "Far too loud for a small flat."]
STARS = [1, 5, 2]
FRAME = pd.DataFrame({"text": TEXTS, "rating": STARS})
CSV = FRAME.to_csv(index=False)


def xlsx():
    FRAME.to_excel(buffer := io.BytesIO(), index=False)
    return buffer.getvalue()


def polars():
    return pytest.importorskip("polars").DataFrame(FRAME.to_dict("list"))


TABLES = {
    "StringIO": lambda: io.StringIO(CSV),
    "unusual names": lambda: io.StringIO(CSV.replace("text", "said", 1)),
    "BytesIO": lambda: io.BytesIO(CSV.encode("utf-16")),
    "gzip": lambda: io.BytesIO(gzip.compress(CSV.encode())),
    "JSON": lambda: io.StringIO(FRAME.to_json(orient="records")),
    "Parquet": lambda: io.BytesIO(FRAME.to_parquet()),
    "xlsx": lambda: io.BytesIO(xlsx()),
    "Arrow": lambda: pa.table(FRAME),
    "polars": polars,
    "polars categories": lambda: polars().cast({"text": pytest.importorskip("polars").Categorical}),
    "lazy polars": lambda: polars().lazy(),
    "named tuples": lambda: [*map(namedtuple("Row", "rating text"), STARS, TEXTS)],
}
PAIRS = {
    "pairs": lambda: [*zip(TEXTS, STARS, strict=True)],
    "reversed": lambda: zip(STARS, TEXTS, strict=True),
    "lists": lambda: FRAME.to_numpy().tolist(),
    "array": FRAME.to_numpy,
}


@pytest.mark.parametrize("name", TABLES | PAIRS)
def test_every_python_source_gives_the_same_reviews(name):
    source = (TABLES | PAIRS)[name]()
    assert has_columns(source) == (name in TABLES)
    table = read_reviews(source).table
    assert (table.text.tolist(), table.rating.tolist()) == (TEXTS, STARS)


@pytest.mark.parametrize("mode", ["r", "rb"])
def test_open_file_is_read_as_its_path_would_be(tmp_path, mode):
    (tmp_path / "r.csv").write_text(CSV, "utf-8")
    with (tmp_path / "r.csv").open(mode, encoding=None if "b" in mode else "utf-8") as file:
        assert read_reviews(file).table.text.tolist() == TEXTS
        with pytest.raises(InputError, match=r"r\.csv: .*seek\(0\)"):
            read_reviews(file)
    with pytest.raises(InputError, match="closed"):
        read_reviews(file)


def test_lines_and_single_columns_are_reviews():
    for source in io.StringIO("\n".join(TEXTS)), pa.array(TEXTS), pa.chunked_array([TEXTS]):
        assert read_reviews(source).table.text.tolist() == TEXTS


@pytest.mark.parametrize("header", ["text", "What did you think?"])
@pytest.mark.parametrize("mark", [" | ", "|", "; ", "\t"])
def test_one_column_keeps_the_separators_in_its_cells(tmp_path, header, mark):
    texts = [f"Verified{mark}{text}" for text in TEXTS[1:] * 20 + TEXTS]
    pd.DataFrame({header: texts}).to_csv(tmp_path / "r.csv", index=False)
    assert read_reviews(tmp_path / "r.csv").table.text.tolist() == texts


@pytest.mark.parametrize("other", [{"description": TEXTS[::-1]}, {"pitch": TEXTS[::-1]}, {"price": STARS}])
@pytest.mark.parametrize("text", [None, "text"])
def test_catalogue_beside_the_reviews_is_passed_over(tmp_path, other, text):
    FRAME.to_csv(tmp_path / "reviews.csv")
    pd.DataFrame({"rating": 4.5} | other).to_csv(tmp_path / "products.csv", index=False)
    reviews = read_reviews(tmp_path, Columns(text))
    assert reviews.table.text.tolist() == TEXTS
    assert "products.csv: Passed over" in reviews.notes[0]


def test_hidden_sheet_loses_and_escapes_are_undone(tmp_path):
    book = openpyxl.Workbook()
    for row in ["said"], ["It broke within a week._x000D_\nNever again."]:
        book.active.append(row)
    (hidden := book.create_sheet()).sheet_state = "hidden"
    for text in "text", *TEXTS:
        hidden.append([text])
    book.save(tmp_path / "r.xlsx")
    for source in tmp_path / "r.xlsx", pd.read_excel(tmp_path / "r.xlsx"):
        assert read_reviews(source).table.text.tolist() == ["It broke within a week.\nNever again."]


def test_partitions_keep_their_columns_and_blank_rows(tmp_path):
    table = pa.table({"text": [*TEXTS, None], "rating": [*STARS, 3], "product": ["a/b c", "d", None, "d"]})
    pq.write_to_dataset(table, tmp_path, partition_cols=["rating", "product"])
    read = read_reviews(tmp_path).table.fillna({"group": ""})
    assert read[["rating", "group"]].to_numpy().tolist() == [[1, "a/b c"], [2, ""], [3, "d"], [5, "d"]]


@pytest.mark.skipif(int(pa.__version__.split(".")[0]) < 21, reason="Older versions cannot write views.")
def test_parquet_of_views_and_nanoseconds(tmp_path):
    moment, view = 1_611_567_000_123_456_789, pa.string_view()
    columns = {
        "review": pa.array([{"text": TEXTS[0]}], pa.struct({"text": view})),
        "pros": pa.array([["Good price", "Solid"]], pa.list_(view)),
        "tags": pa.array([["a"]], pa.list_view(pa.string())),
        "data": pa.array([{"date": moment}], pa.struct({"date": pa.timestamp("ns", "UTC")})),
        "photo": pa.array([b"\xff"], pa.binary_view()),
        "clock": pa.array([1], pa.time64("ns")),
        "took": pa.array([1], pa.duration("ns")),
    }
    pq.write_table(pa.table(columns), tmp_path / "r.parquet")
    row = read_reviews(tmp_path / "r.parquet").table.iloc[0]
    assert (row.text, row.pros, row.date) == (TEXTS[0], "Good price\nSolid", pd.Timestamp(2021, 1, 25))


@pytest.mark.parametrize("first", [2**63, 10**25, -(2**63) - 9])
def test_long_ids_stay_apart(tmp_path, monkeypatch, first):
    monkeypatch.setattr(json_records, "BATCH_RECORDS", 2)
    ids = [first, first + 1, 7]
    records = [{"text": TEXTS[0], "product_id": id} for id in ids]
    for source in records, io.StringIO(json.dumps(records)), io.StringIO("\n".join(map(json.dumps, records))):
        assert read_reviews(source).table.group.tolist() == [*map(str, ids)]


@pytest.mark.parametrize(
    "none", ["0001-01-01T00:00:00", "01/01/0001", "9999-12-31", "1970-01-01", "1900-01-01", datetime.date.min]
)
def test_date_that_stands_for_none_is_missing(none):
    reviews = read_reviews({"text": TEXTS[:2], "date": [none, datetime.date(2021, 1, 25)]})
    assert reviews.table.date.tolist() == [pd.NaT, pd.Timestamp(2021, 1, 25)]
    assert reviews.notes[0].startswith("1 value(s)")
