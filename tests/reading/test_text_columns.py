import pandas as pd
import pytest

from toplabel_torch.errors import InputError
from toplabel_torch.reading import Columns, read_reviews

BODY = ["Ordered on Monday and they arrived quickly.", "My daughter wears these every single day."]
PROS = ["Rich sound with plenty of bass.", "The battery lasts all week long."]
CONS = ["Bluetooth cuts out in my pocket.", "The hinge cracked within a month."]
OTHER = ["Please offer more colours next year.", "A cheaper model would tempt friends."]


def read(columns, *wanted, **options):
    return read_reviews(pd.DataFrame(columns), Columns(*wanted), **options)


def sides(reviews):
    return [reviews.table[side].tolist() for side in ("text", "pros", "cons")]


@pytest.mark.parametrize(
    ("pros", "cons"),
    [
        ("pros", "cons"),
        ("Positive_Review", "Negative_Review"),
        ("Liked", "Disliked"),
        ("review.pros", "review.cons"),
        ("What do you like best?", "What could we improve?"),
    ],
)
@pytest.mark.parametrize("body", [None, "review_body", "description", "Anything else?"])
def test_pros_and_cons_are_read_with_or_without_a_body(pros, cons, body):
    reviews = read({cons: CONS, pros: PROS} | ({body: BODY} if body else {}))
    assert sides(reviews) == [BODY if body else ["", ""], PROS, CONS]
    assert not reviews.notes


@pytest.mark.parametrize("names", [("Q1", "Q2"), ("Why that score?", "Other comments"), ("feedback", "suggestions")])
def test_open_questions_are_joined_by_a_blank_line(names):
    reviews = read(dict(zip(names, [BODY, [OTHER[0], None]], strict=True)))
    assert reviews.table.text.tolist() == [f"{BODY[0]}\n\n{OTHER[0]}", BODY[1]]


def test_survey_question_below_the_header_gives_the_side(tmp_path):
    ids = ",".join(['"{""ImportId"":""QID""}"'] * 2)
    (tmp_path / "s.csv").write_text(f"Q1,Q2\nWhat did you like?,What did you dislike?\n{ids}\n{PROS[0]},{CONS[0]}\n")
    assert sides(read_reviews(tmp_path / "s.csv")) == [[""], PROS[:1], CONS[:1]]


@pytest.mark.parametrize(
    "name",
    ["review_title", "owner_response", "Staff comments", "text_fr", "translated_text", "product_description", "misc"],
)
def test_other_prose_is_left_unread_and_named(name):
    reviews = read({"text": BODY, name: OTHER})
    assert sides(reviews) == [BODY, ["", ""], ["", ""]]
    assert repr(name) in reviews.notes[0]


def test_copy_under_any_name_is_read_once():
    assert read({"review": BODY, "text2": [text.lower()[:-4] for text in BODY]}).table.text.tolist() == BODY


def test_counts_scales_and_closed_questions_are_not_text():
    closed = {"How did you hear of us?": "From a friend or colleague", "Any problems?": "No", "Positive votes": 3}
    assert read({"text": BODY, "Liked": ["Yes", "No"]} | closed).columns.text == "text"


def test_named_columns_alone_are_read():
    reviews = read({"text": BODY, "pros": PROS, "cons": CONS, "misc": OTHER}, ("misc", "CONS"))
    assert sides(reviews) == [OTHER, ["", ""], CONS]
    assert "'text', 'pros'" in reviews.notes[0]


def test_nested_text_and_rating_are_found():
    records = [
        {"text": {"snippet": text[:30], "full": text}, "ratings": {"value_for_money": 1, "overall": 4}}
        | {"product": {"rating": 2}}
        for text in BODY
    ]
    table = read_reviews(records).table
    assert (table.text.tolist(), table.rating.tolist()) == (BODY, [4, 4])


@pytest.mark.parametrize(
    ("scale", "off"),
    [
        *(([1, 2, 3, 4, 5], off) for off in ([99], [-1], [999, 0], [-99, 98], [9], [0])),
        (range(11), [-1, 99]),
        ([0, 1], [99]),
        ([20, 75, 99, 100], [999]),
        *((scale, []) for scale in (range(11), [0, 1], range(5), [-1, 0, 1], [-1, 1], range(-5, 6), range(101))),
    ],
)
def test_placeholders_are_missing_ratings(scale, off):
    reviews = read({"text": BODY[0], "rating": [*scale] * 10 + off})
    assert reviews.table.rating.dropna().tolist() == [*scale] * 10
    assert [note.split()[0] for note in reviews.notes] == ([str(len(off))] if off else [])


def test_absent_rating_column_is_an_error_only_if_ratings_are_used():
    assert "'stars'" in read({"text": BODY}, None, "stars", ratings=False).notes[0]
    with pytest.raises(InputError, match="no column 'stars'"):
        read({"text": BODY}, None, "stars")
