import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from toplabel_torch.english.moods import Mood
from toplabel_torch.english.parser import parse
from toplabel_torch.english.statements import statements
from toplabel_torch.english.tagger import tag_tokens
from toplabel_torch.english.tokens import tokenize


def said(text):
    """Each statement as "subject: predicate", in norms."""
    return {
        ": ".join(" ".join(word.norm for word in part) for part in (each.subject, each.predicate)): each
        for each in statements([text])[0]
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        # Hotels and restaurants
        ("The room was clean and very quiet.", ["the room: clean", "the room: very quiet"]),
        ("The sheets and pillows were soft.", ["the sheets: soft", "pillows: soft"]),
        ("The food was good but the service was slow.", ["the food: good", "the service: slow"]),
        ("Friendly, helpful staff!", ["staff: friendly", "staff: helpful"]),
        ("There was no hot water.", ["hot water: no"]),
        ("The room was clean, fantastic view of the pool.", ["the room: clean", "view: fantastic"]),
        ("The noise from the street and the bar was loud.", ["the noise from the street and the bar: loud"]),
        # Goods
        ("The battery does not last.", ["the battery: does not last"]),
        ("It stopped working after a week.", ["it: stopped working"]),
        ("Works great and looks good.", [": works great", ": looks good"]),
        ("Easy to clean.", [": easy to clean"]),
        ("It is really not worth the money!", ["it: really not worth the money"]),
        ("This is a waste of money.", ["this: a waste of money"]),
        ("The sleeves are a bit short.", ["the sleeves: a bit short"]),
        # Apps and tweets
        ("app keeps crashing", ["app: keeps crashing"]),
        ("THE DRIVER CANCELLED MY RIDE", ["the driver: cancelled my ride"]),
        ("I was charged a cancellation fee 😡", ["i: charged a cancellation fee"]),
        ("the login isnt working", ["the login: not working"]),
        # Films, tokenised, and speech
        ("the plot is predictable , and the acting is wooden .", ["the plot: predictable", "the acting: wooden"]),
        ("Yeah, I think the remote is too big.", ["i: think", "the remote: too big"]),
        ("", []),
        ("?!", []),
    ],
)
def test_a_clause_gives_its_subjects_and_what_is_said_of_each(text, expected):
    assert [*said(text)] == expected


@pytest.mark.parametrize(
    ("text", "negated", "mood", "stands_alone"),
    [
        ("The room was quiet.", False, Mood.ASSERTED, True),
        ("The room was never quiet.", True, Mood.ASSERTED, True),
        ("I don't think the room was quiet.", True, Mood.SUPPOSED, False),
        ("Nobody would call it a quiet room.", True, Mood.ASSERTED, False),
        ("I wish the room were quiet.", False, Mood.WISHED, False),
        ("If only the room was quiet!", False, Mood.WISHED, False),
        ("We asked for a quiet room.", False, Mood.WISHED, False),
        ("The room is quiet?", False, Mood.ASKED, False),
        ("The room is quiet if the bar is shut.", False, Mood.SUPPOSED, False),
        ("They said the room was quiet.", False, Mood.SUPPOSED, False),
        ("I expected noise but the room was quiet.", False, Mood.ASSERTED, True),
    ],
)
def test_a_statement_knows_whether_it_is_denied_wished_or_asked(text, negated, mood, stands_alone):
    [found] = (each for name, each in said(text).items() if name.endswith("quiet"))
    assert (found.negated, found.mood, found.stands_alone) == (negated, mood, stands_alone)


def test_a_statement_is_incomplete_where_the_clause_goes_on():
    assert said("The lid broke after a week.")["the lid: broke"].complete
    assert not said("The lid broke after I dropped it.")["the lid: broke"].complete


WORDS = ["the", "lid", "is", "not", "no", "good", "and", "but", "works", "I", "wish", ",", ".", "?", "very", "of", "😀"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join), max_size=5))
def test_a_corpus_parses_as_its_texts_do_alone(texts):
    tokens = tokenize(pa.array(texts, pa.string()))
    found = parse(tokens, tag_tokens(tokens))
    alone = [(place, each) for place, text in enumerate(texts) for each in statements([text])[0]]
    assert found.text.tolist() == [place for place, _ in alone]
    norms = np.array(tokens.words, object)[tokens.ids]
    for (start, end), negated, (_, each) in zip(found.predicate, found.negated, alone, strict=True):
        assert (norms[start:end].tolist(), negated) == ([word.norm for word in each.predicate], each.negated)
