import pyarrow as pa
import pytest

from toplabel_torch.english.lexicon import default_lexicon
from toplabel_torch.english.negation import with_negations
from toplabel_torch.english.polarity import polarity, sign
from toplabel_torch.english.tokens import tokenize
from toplabel_torch.english.words import join, read


@pytest.mark.parametrize(
    ("text", "scope"),
    [
        ("It isnt clean or quiet, sadly", "clean or quiet"),
        ("I was not happy with the dirty room", "happy"),
        ("It is not at all clean but it is cheap", "at all clean"),
        ("It is not so good", "so good"),
        ("I don't think the tarp is sturdy", "think the tarp is sturdy"),
        ("It is not only cheap, it is good", ""),
        ("No, it is good", ""),
    ],
)
def test_a_negator_has_this_scope(text, scope):
    assert join(word for word in read(text) if word.negated) == scope


def test_only_the_focus_of_a_negator_becomes_a_word_of_its_own():
    texts = ["It doesn't seem very sturdy or safe", "No, good", "It is not", "fine"]
    marked = with_negations(tokenize(pa.array(texts)))
    assert [word for text in marked for word in text if word.startswith("not ")] == ["not sturdy"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("great", 1),
        ("not great", -1),
        ("not bad", 1),
        ("no problems", 1),
        ("too small", -1),
        ("not too bad", 1),
        ("does not close", -1),
        ("not happy with the dirty room", -1),
        ("the lid", 0),
    ],
)
def test_words_have_this_polarity(text, expected):
    assert sign(polarity(read(text), default_lexicon())) == expected
