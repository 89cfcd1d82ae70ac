import pandas as pd
import pytest

from toplabel_torch.corpus import voices
from toplabel_torch.corpus.corpus import prepare
from toplabel_torch.corpus.triage import Status
from toplabel_torch.reading import read_reviews

REVIEWS = pd.read_csv(voices.WEIGHTS.with_name("demo_reviews.csv"))


def copies(*tables):
    return prepare(read_reviews(pd.concat(tables, ignore_index=True)).table).reviews["status"] == Status.DUPLICATE


def votes(text, count):
    return pd.DataFrame({"text": text, "rating": 1, "date": pd.date_range("2030-01-01", periods=count).astype(str)})


@pytest.mark.parametrize("count", [2, 200])
@pytest.mark.parametrize("text", ["Good", "Too expensive", "The battery does not last long"])
def test_short_reviews_are_votes_with_or_without_dates(text, count):
    assert not copies(REVIEWS, votes(text, count)).any()
    assert not copies(REVIEWS[["text"]], votes(text, count)[["text"]]).any()


def test_long_reviews_are_copies_wherever_they_are_shown():
    long = REVIEWS[REVIEWS["text"].str.len() > 70]
    assert copies(REVIEWS, long.assign(product="Bundle", date="2031-01-01")).sum() == len(long)


@pytest.mark.parametrize("columns", [["text"], ["text", "rating", "date"]])
def test_a_file_exported_twice_counts_once(columns):
    once = pd.concat([REVIEWS, votes("Too expensive", 200)])[columns]
    assert copies(once, once).sum() == len(once)


def test_a_short_review_with_the_same_date_and_rating_is_a_copy():
    assert copies(REVIEWS, votes("Too tight", 1), votes("Too tight", 1)).sum() == 1


def test_a_footer_does_not_make_a_short_review_long():
    footer = "\nThis review was collected by our partner as part of a promotion, and may have been edited."
    table = pd.concat([REVIEWS, votes("Too expensive", 50)])
    assert not copies(table.assign(text=table["text"] + footer)).any()
