"""Static word vectors from WordLlama, whose wheel holds its weights."""

from collections.abc import Sequence
from functools import cache
from itertools import chain

import numpy as np
from safetensors.numpy import load_file
from scipy.sparse import csr_array
from tokenizers import Tokenizer

from toplabel_torch.batching import offsets_of
from toplabel_torch.resources.bundled import bundled


@cache
def _wordllama() -> tuple[Tokenizer, np.ndarray]:
    tokenizer = Tokenizer.from_file(str(bundled("wordllama", "tokenizers/l2_supercat_tokenizer_config.json")))
    return tokenizer, load_file(bundled("wordllama", "weights/l2_supercat_256.safetensors"))["embedding.weight"]


def word_vectors(words: Sequence[str]) -> np.ndarray:
    """(words, 256) float32: the sum of each word's or phrase's pieces. Longer vectors say more."""
    tokenizer, table = _wordllama()
    pieces = [encoding.ids for encoding in tokenizer.encode_batch_fast([*words], add_special_tokens=False)]
    used, ids = np.unique(np.fromiter(chain.from_iterable(pieces), np.int64), return_inverse=True)
    offsets = offsets_of(np.array([*map(len, pieces)], np.int64))
    return csr_array((np.ones(len(ids), np.float32), ids, offsets), (len(words), len(used))) @ table[used].astype(
        np.float32
    )


def unit(vectors: np.ndarray) -> np.ndarray:
    """Rows at length one. A row of zeros stays so."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
