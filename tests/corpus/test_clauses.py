import numpy as np
import pyarrow as pa
import pytest

from toplabel_torch.corpus.clauses import split_clauses
from toplabel_torch.english.negation import with_negations
from toplabel_torch.english.tokens import tokenize


@pytest.mark.parametrize(
    "marked",
    [
        "The sound is superb,|but the case is flimsy.",
        "It looks fine;|it does not work.",
        "Small but mighty.",
        "It has been nothing but trouble from the start.",
        "It is not only cheap but very well made.",
        "The lid (thin to hold but light to lift) is fine.",
    ],
)
def test_a_sentence_is_cut_only_where_it_turns(marked):
    rows, clauses = split_clauses(np.array([7]), pa.array([marked.replace("|", " ")]))
    assert (clauses.to_pylist(), set(rows)) == (marked.split("|"), {7})


def test_negation_reaches_the_word_that_matters_and_stops_there():
    tokens = with_negations(
        tokenize(pa.array(["It doesn't seem very sturdy or safe", "No, good", "It is not", "fine"]))
    )
    assert [word for i in tokens.ids if (word := tokens.words[i]).startswith("not ")] == ["not sturdy"]
