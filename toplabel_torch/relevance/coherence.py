"""Topic coherence: normalised pointwise mutual information (Bouma 2009), with the sentence as the window."""

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from toplabel_torch.jst.documents import Documents
from toplabel_torch.relevance.equations import distinct_words

WORDS = 10
SENTENCES = 200_000


def coherence(sentences: Documents, top_words: Tensor) -> list[float]:
    """For each row of word ids, the mean over pairs of its first ten: -1 if they never meet, 1 if always."""
    filled = sentences.lengths.nonzero()[:, 0]
    sample = sentences.select(filled[:: 1 + len(filled) // SENTENCES])[0].to(torch.device("cpu"))
    wanted = torch.zeros(int(max(sentences.words.max().item(), top_words.max().item())) + 1, dtype=torch.bool)
    wanted[top_words[:, :WORDS]] = True
    found = distinct_words(sample, wanted)
    present = csr_array(
        (np.ones(len(found.words)), found.words.numpy(), found.offsets.numpy()), (len(found), len(wanted))
    )
    together = (present.T @ present).tocsr() / len(found)

    def mean_npmi(words: np.ndarray) -> float:
        joint, (i, j) = together[words][:, words].toarray(), np.triu_indices(len(words), 1)
        with np.errstate(all="ignore"):
            npmi = np.log(joint[i, j] / (joint[i, i] * joint[j, j])) / -np.log(joint[i, j])
        return float(np.select([joint[i, j] == 0, joint[i, j] == 1], [-1, 1], npmi).mean()) if len(i) else 0.0

    return [mean_npmi(words[:WORDS]) for words in top_words.numpy()]
