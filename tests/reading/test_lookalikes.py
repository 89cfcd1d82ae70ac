"""Inputs that look like another kind."""

import csv
import io

import pandas as pd
import pytest

from toplabel_torch.reading import read_reviews


@pytest.mark.parametrize(
    "lines",
    [
        ["Good pan, heats fast", "Bad lid, it warps", "Nice, cheap"],
        ["Good pan,heats fast", "Bad lid,it warps", "Nice,cheap", "Too loud,and very slow"],
        ["I paid $1,200 for this and it broke.", "Great pan, heats fast.", "Loud, slow."],
    ],
)
def test_lines_with_equally_many_commas_are_not_a_table(tmp_path, lines):
    (path := tmp_path / "reviews.txt").write_text("\n".join(lines))
    assert read_reviews(path).table["text"].tolist() == lines


@pytest.mark.parametrize("names", [("pros", "cons"), ("What did you like?", "What did you dislike?")])
def test_one_word_answers_are_read(names):
    frame = pd.DataFrame([["battery", "price"], ["screen", "weight"]] * 20, columns=names)
    assert read_reviews(frame).columns.texts == names


def test_the_header_of_a_csv_reader_is_not_a_review():
    rows = csv.reader(io.StringIO("review,stars\nIt broke.,1\nLovely pan.,5\n"))
    assert read_reviews(rows).table["text"].tolist() == ["It broke.", "Lovely pan."]
