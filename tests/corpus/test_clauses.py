import numpy as np
import pyarrow as pa
import pytest

from toplabel_torch.corpus.clauses import split_clauses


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
