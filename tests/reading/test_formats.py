import csv
import gzip
import io
import json
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from toplabel_torch.errors import InputError
from toplabel_torch.reading import Columns, read_reviews, read_table, read_text, streams

TEXTS = [
    '"Quiet," the box says; it isn’t.',
    "The café grinder broke, twice.",
    "Lovely 12\" pan, and it wasn't dear.",
    "It works really well and feels solid.",
]
STARS = [2, 1, 5, 4]
FRAME = pd.DataFrame({"text": TEXTS, "rating": STARS})
RECORDS = FRAME.to_dict("records")
CSV = FRAME.to_csv(index=False, lineterminator="\n")
JSON_LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def rows_of(template):
    return "".join(template.format(**record) for record in RECORDS)


FORMS = {
    "plain.csv": CSV,
    "CAPITALS.CSV": CSV.replace("text,rating", "TEXT , Rating"),
    "index.csv": FRAME.to_csv(),
    "semicolons.csv": FRAME.astype({"rating": float}).to_csv(index=False, sep=";", decimal=","),
    "all_quoted.csv": FRAME.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "backslashes.csv": FRAME.to_csv(index=False, quoting=csv.QUOTE_ALL, doublequote=False, escapechar="\\"),
    "quoted.tsv": FRAME.to_csv(index=False, sep="\t"),
    "unquoted.tsv": "text\trating\n" + rows_of("{text}\t{rating}\n"),
    "padded.csv": "rating, text\n"
    + "".join(f"{n}, {FRAME.text[[i]].to_csv(index=False, header=False)}" for i, n in enumerate(STARS)),
    "title.csv": "Reviews,\n,\n" + CSV,
    "details.csv": "Exported by,the shop\nRows,4\n\n" + CSV,
    "group_names.csv": "Details,Values\n" + CSV,
    "sep_line.csv": "sep=;\n" + FRAME.to_csv(index=False, sep=";"),
    "blank_lines.csv": CSV.replace("\n", "\n\n  \n"),
    "mac_line_ends.csv": CSV.replace("\n", "\r"),
    "bom.csv": CSV.encode("utf-8-sig"),
    "windows.csv": CSV.encode("cp1252"),
    "excel_unicode.txt": FRAME.to_csv(index=False, sep="\t").encode("utf-16"),
    "packed.csv.gz": gzip.compress(CSV.encode()),
    "lines.jsonl": JSON_LINES,
    "lines.json": JSON_LINES,
    "literals.json.gz": gzip.compress("\n".join(map(repr, RECORDS)).encode()),
    "array.json": json.dumps(RECORDS, indent=1),
    "response.json": json.dumps({"total": 4, "data": {"reviews": RECORDS}}),
    "pandas.json": FRAME.to_json(),
    "nested.jsonl": "\n".join(json.dumps({"review": {"text": r["text"]}, "stars": r["rating"]}) for r in RECORDS),
    "table.parquet": FRAME.to_parquet(),
    "table.parquet.gz": gzip.compress(FRAME.to_parquet()),
    "book.xlsx": workbook([["About this export"]], [["Reviews"], [], ["Text", "Rating"], *FRAME.values.tolist()]),
    "all.review": rows_of(
        "<review>\n<rating>\n{rating}.0\n</rating>\n<review_text>\n{text}\n</review_text>\n</review>\n"
    ),
}


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.mark.parametrize("name", FORMS)
def test_every_way_of_saving_gives_the_same_reviews(save, name):
    table = read_reviews(save(name, FORMS[name])).table
    assert table.text.tolist() == TEXTS
    assert table.rating.tolist() == STARS


def test_lines_keep_their_numbers_commas_and_quotes(save):
    path = save("reviews.txt", "\r\n".join([TEXTS[0], "", *TEXTS[1:], "", ""]))
    assert read_reviews(path).table.text.tolist() == [TEXTS[0], "", *TEXTS[1:]]


def test_folder_is_read_in_name_order_without_hidden_files(save):
    save("folder/._0.txt", b"\0\5\26\7")
    paths = [save(f"folder/{number}.txt", TEXTS[number] + "\n") for number in (2, 0, 3, 1)]
    assert read_reviews(paths[0].parent).table.text.tolist() == TEXTS


def test_several_files_join_in_order_under_their_own_column_names(save):
    paths = [save("b.csv", CSV), save("none.csv", "text\n"), save("a.jsonl", '{"body": "It leaks."}')]
    reviews = read_reviews(paths)
    assert reviews.table.text.tolist() == [*TEXTS, "It leaks."]
    assert reviews.table.rating.isna().tolist() == [False] * 4 + [True]
    assert any("a.jsonl" in note and "'body'" in note for note in reviews.notes)


def test_table_without_a_header_keeps_its_first_review(save):
    path = save("bare.csv", FRAME.to_csv(index=False, header=False))
    assert read_reviews(path).table.text.tolist() == TEXTS


def test_survey_questions_are_not_reviews(save):
    head = 'StartDate,Q1,Q2\nStart Date,Stars?,"In your words,\nhow was it?"\n'
    ids = ",".join(['"{""ImportId"":""QID""}"'] * 3)
    path = save("survey.csv", f"{head}{ids}\n2021-01-05,4,It works well and feels solid.\n")
    reviews = read_reviews(path, Columns(rating="Q1"))
    assert reviews.columns == Columns(text="Q2", rating="Q1", date="StartDate")
    assert reviews.table.rating.tolist() == [4]


def test_first_accent_and_first_quote_may_come_late(save):
    filler = "It works well.,5\n" * (streams.BLOCK_BYTES // 15)
    path = save("late.csv", f'text,rating\n{filler}"The café, it didn’t",1\n'.encode("cp1252"))
    assert read_reviews(path).table.text.iloc[-1] == "The café, it didn’t"


def test_records_and_characters_survive_block_boundaries(save):
    texts = [f'{number} “très” 👍,\n"bien"\n' * (number % 40 + 1) + "." for number in range(8000)]
    content = pd.DataFrame({"text": texts, "rating": 3}).to_csv(index=False).replace("\n", "\r\n")
    assert len(content) > 3 * streams.BLOCK_BYTES
    assert read_reviews(save("long.csv", content)).table.text.tolist() == texts


def test_half_an_emoji_does_not_cost_the_review(save):
    assert read_reviews(save("cut.jsonl", '{"text": "Great\\ud83d"}')).table.text.tolist() == ["Great"]


def test_read_table_keeps_lists_and_ids(save):
    cluster = {"id": 7, "sentences": ["It broke.", "Mine too."]}
    for path in save("c.jsonl", json.dumps(cluster)), save("c.parquet", pd.DataFrame([cluster]).to_parquet()):
        assert read_table(path).to_dict("records") == [cluster]


def test_read_text_unpacks_and_decodes(save):
    path = save("settings.toml.gz", gzip.compress('name = "café"\r\n'.encode("utf-16")))
    assert read_text(path) == 'name = "café"\n'


FAULTS = {
    "empty.csv": ("", "empty"),
    "header.csv": ("text,rating\n", "no reviews"),
    "ids.csv": ("user,rating\nu1,5\nu2,4\n", "'user', 'rating'"),
    "ragged.csv": (CSV + "Good, but loud,3\n", "'Good, but loud,3' has 3"),
    "open_quote.csv": (CSV * 3 + '"Quiet it is not,1\nFine,3\n"Good, cheap",5\n', "line 16 opens a quote"),
    "cut.csv": (CSV + '"It was going so', "cut short"),
    "cut.json": (json.dumps(RECORDS, indent=1)[:-30], "cut short"),
    "cut.jsonl": (JSON_LINES[:-9], "line 4"),
    "cut.csv.gz": (gzip.compress(CSV.encode())[:-12], "cut short"),
    "cut.parquet": (FRAME.to_parquet()[:-9], "damaged"),
    "cut.xlsx": (FORMS["book.xlsx"][:-90], "damaged"),
    "cut.review": (FORMS["all.review"][:-30], "review 4"),
    "picture.csv": (bytes(range(256)) * 9, "binary"),
    "old.xls": (b"\xd0\xcf", "save it as"),
    "long_review.csv": (f"text,rating\nFine.,3\n{'word ' * 200_001},3\n", "review 2 has 1,000,005"),
    "long_line.txt": ("word " * 4_000_000, "16 MB"),
    "expands.txt.gz": (gzip.compress(b"word\n" * 200_000) * 100, "200 times"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_fault_names_the_file_and_the_cause(save, name):
    content, cause = FAULTS[name]
    with pytest.raises(InputError) as raised:
        read_reviews(save(name, content))
    file, _, message = str(raised.value).partition(": ")
    assert file.endswith(name)
    assert cause in message


def test_workbook_that_expands_too_far_is_refused_unopened(save):
    path = save("expands.xlsx", FORMS["book.xlsx"])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * 40_000_000)
    with pytest.raises(InputError, match="200 times"):
        read_reviews(path)


def copies(count):
    return pa.DictionaryArray.from_arrays(pa.repeat(0, count), ["word " * 20_000])


@pytest.mark.parametrize(
    ("column", "options"),
    [
        (copies(100_000), {}),
        (copies(100_000), {"store_schema": False}),
        (pa.ListArray.from_arrays([0, 100_000], copies(100_000)), {"store_schema": False}),
        (pa.nulls(5_000_000), {}),
        (
            pa.chunked_array([["word " * 20_000]] * 400),
            {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"},
        ),
    ],
    ids=["categories", "dictionary", "list", "nulls", "prefixes"],
)
def test_parquet_that_repeats_itself_too_often_is_refused(tmp_path, column, options):
    pq.write_table(pa.table({"text": column}), tmp_path / "expands.parquet", **options)
    with pytest.raises(InputError, match="200 times"):
        read_reviews(tmp_path / "expands.parquet")


def test_parquet_keeps_nested_values_across_row_groups(tmp_path):
    records = [{"tags": [text, "pan"], "votes": [{"by": text, "n": 1}], "stars": [1, 2]} for text in TEXTS]
    pd.DataFrame(records).to_parquet(tmp_path / "nested.parquet", row_group_size=3)
    assert read_table(tmp_path / "nested.parquet").to_dict("records") == records


def test_column_is_found_however_its_accents_are_stored():
    assert read_reviews(pd.DataFrame({"Résumé": TEXTS}), Columns(text="Re\u0301sume\u0301")).columns.text == "Résumé"


def test_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: No such file"):
        read_reviews(tmp_path / "absent.csv")


@pytest.mark.skipif(int(pa.__version__.split(".")[0]) < 21, reason="This pyarrow cannot write string views.")
def test_parquet_may_hold_string_views(tmp_path):
    FRAME.astype({"text": pd.ArrowDtype(pa.string_view())}).to_parquet(tmp_path / "views.parquet")
    assert read_reviews(tmp_path / "views.parquet").table["text"].tolist() == FRAME["text"].tolist()
