import pandas as pd
import pytest

from toplabel_torch.errors import InputError
from toplabel_torch.reading import Columns, read_reviews

PROSE = "It works well and feels solid."


def column(name, values, **options):
    return read_reviews(pd.DataFrame({"text": PROSE, name: values}), Columns(**{name: name}), **options)


@pytest.mark.parametrize(
    "names",
    [
        ("reviewText", "overall", "unixReviewTime", "asin"),
        ("review_body", "star_rating", "review_date", "product_id"),
        ("text", "stars", "date", "business_id"),
        ("content", "score", "at", "appId"),
        ("Review Content", "Review Stars", "Review Created (UTC)", "Location Name"),
        ("reviews.text", "reviews.rating", "reviews.date", "asins"),
    ],
)
def test_usual_exports_need_no_options(names):
    others = {"replyContent": PROSE, "title": PROSE, "label": "negative"}
    frame = pd.DataFrame([others | dict(zip(names, [PROSE, 5, "2021-01-05", "B01"], strict=True))])
    assert read_reviews(frame).columns == Columns(*names)


def test_label_is_the_rating_when_there_is_nothing_better():
    frame = pd.DataFrame({"review": PROSE, "sentiment": ["positive", "negative"]})
    assert read_reviews(frame).table.rating.tolist() == [5, 1]
    assert read_reviews(frame, ratings=False).table.rating.tolist() == [5, 1]


def test_reply_is_never_the_review():
    with pytest.raises(InputError, match="--text-column: 'stars', 'Developer Response'"):
        read_reviews(pd.DataFrame([{"stars": 5, "Developer Response": PROSE}]))


def test_two_unknown_columns_of_prose_are_listed_not_guessed():
    with pytest.raises(InputError, match="'alpha', 'beta'"):
        read_reviews(pd.DataFrame([{"id": 1, "alpha": PROSE, "beta": PROSE}]))


def test_count_of_comments_is_not_the_text():
    assert read_reviews(pd.DataFrame([{"comments": 12, "answer": PROSE}])).columns.text == "answer"


def test_title_is_taken_only_when_named():
    frame = pd.DataFrame([{"text": PROSE, "Title": "Solid"}])
    assert read_reviews(frame).table.title.tolist() == [""]
    assert read_reviews(frame, Columns(title="title")).table.title.tolist() == ["Solid"]


def test_misspelt_column_lists_the_real_ones():
    with pytest.raises(InputError, match=r"no column 'txt'.*'text'"):
        read_reviews([PROSE], Columns(text="txt"))


def test_missing_text_keeps_its_row():
    series = pd.Series([None, PROSE, float("nan"), "N/A", 5], index=[9, 9, "a", 3, 0])
    table = read_reviews(series).table
    assert table.text.tolist() == ["", PROSE, "", "", "5"]
    assert table.index.equals(pd.RangeIndex(5))


def test_ratings_in_any_spelling_are_numbers():
    fours = [4, "4,0", "4/5", "4 stars", "4.0 out of 5 stars", "★★★★☆", "Four Stars", "Somewhat satisfied"]
    words = ["Very dissatisfied", "Neither satisfied nor dissatisfied", "Very satisfied"]
    assert column("rating", fours + words).table.rating.tolist() == [4] * len(fours) + [1, 3, 5]


def test_unusable_ratings_are_missing_and_counted():
    reviews = column("rating", ["n/a", "soon", "inf", "2021-01-05"])
    assert reviews.table.rating.isna().all()
    assert reviews.notes[0].startswith("3 value(s)")


def test_dates_in_any_spelling_are_the_same_day():
    spellings = [
        *("2021-01-25", "2021-01-25T23:30:00-05:00", "2021/1/25", "20210125", "01 25, 2021"),
        *("January 25, 2021", "25th Jan 2021", "25-Jan-21", "Mon Jan 25 09:30:00 +0000 2021"),
        *("25.01.2021", 1611567000, 1611567000250, 44221),
    ]
    assert column("date", spellings).table.date.tolist() == [pd.Timestamp(2021, 1, 25)] * len(spellings)


def test_one_clear_date_settles_the_order_for_its_column():
    assert column("date", ["01/02/2021", "01/13/2021"]).table.date[0] == pd.Timestamp(2021, 1, 2)
    assert column("date", ["01/02/2021", "13/01/2021"]).table.date[0] == pd.Timestamp(2021, 2, 1)


def test_ambiguous_dates_are_left_out_until_the_order_is_given():
    dates = ["01/02/2021", "03/04/2021"]
    unsure = column("date", dates)
    assert unsure.table.date.isna().all()
    assert "--set day_first=true" in unsure.notes[0]
    assert column("date", dates, day_first=True).table.date[0] == pd.Timestamp(2021, 2, 1)
    assert column("date", dates, day_first=False).table.date[0] == pd.Timestamp(2021, 1, 2)
