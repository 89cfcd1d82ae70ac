from hypothesis import given, settings
from hypothesis import strategies as st

from toplabel_torch.english.words import join, read, read_all


def test_contractions_come_apart_and_numbers_do_not():
    assert [word.text for word in read("Don't pay $3.50, it's well-worn...")] == (
        ["Do", "n't", "pay", "$", "3.50", ",", "it", "'s", "well-worn", "..."]
    )


def test_a_capital_marks_a_name_except_in_a_headline_or_at_the_start():
    def names(text):
        return [word.text for word in read(text) if word.tag.startswith("NNP")]

    assert names("Rooms at the Hilton are small") == ["Hilton"]
    assert names("Small Rooms At The Hilton") == []


def test_texts_read_together_are_read_as_they_are_alone():
    texts = ["It is not", "", "good value", "The lid leaks."]
    assert read_all(texts).texts == [*map(read, texts)]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["can't", "'s", " ", "U.S.", "-", "that ", "to "]) | st.text(max_size=4)).map("".join))
def test_join_restores_the_sentence(text):
    assert join(read(text)) == " ".join(text.split())
