import math

import pytest
import torch

from toplabel_torch.jst.documents import Documents
from toplabel_torch.relevance.coherence import coherence


def test_npmi_counts_sentences_not_tokens():
    sentences = Documents.from_lengths(torch.tensor([0, 1, 1, 0, 2, 3, 2, 3]), torch.tensor([3, 1, 2, 2]))
    expected = [math.log((1 / 4) / (2 / 4 * 1 / 4)) / math.log(4), 1, -1]
    assert coherence(sentences, torch.tensor([[0, 1], [2, 3], [0, 2]])) == pytest.approx(expected)
