import pytest

from toplabel_torch.english.words import Word, join, read
from toplabel_torch.labelers.chunking import chunks


def phrases(text):
    words = read(text)
    return [(join(words[start:end]), kind) for start, end, kind in chunks(words)]


def test_a_sentence_comes_apart_into_its_phrases():
    assert phrases("The battery life is very short.") == [
        ("The battery life", "NP"),
        ("is", "VP"),
        ("very short", "ADJP"),
    ]


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("The lid doesn't close.", ("doesn't close", "VP")),
        ("It never worked.", ("never worked", "VP")),
        ("The room was not very clean.", ("not very clean", "ADJP")),
        ("There was no hot water.", ("no hot water", "NP")),
        ("It is not a good phone.", ("not a good phone", "NP")),
        ("It came without a manual.", ("without a manual", "NP")),
        ("It is not that good.", ("not that good", "ADJP")),
        ("It is not the best.", ("not the best", "NP")),
        ("Sadly, it did not.", ("did not", "VP")),
    ],
)
def test_negation_stays_inside_its_chunk(text, phrase):
    assert phrase in phrases(text)


def test_function_words_make_no_chunk():
    assert chunks([]) == chunks([Word.of("of", "IN"), Word.of("it", "PRP")]) == []
