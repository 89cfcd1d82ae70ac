"""Static word vectors, distilled from all-MiniLM-L6-v2 by training/vectors.py."""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.sparse import csr_array
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from toplabel_torch.batching import offsets_of

WEIGHTS = Path(__file__).parents[1] / "data" / "vectors.safetensors"


def word_vectors(texts: Sequence[str]) -> np.ndarray:
    """(texts, width) float32: the sum of each word's or phrase's pieces. Longer vectors say more."""
    return piece_counts(texts) @ _bundled()[1]


def piece_counts(texts: Sequence[str]) -> csr_array:
    """(texts, pieces)."""
    tokenizer, table = _bundled()
    cut = [encoding.ids for encoding in tokenizer.encode_batch_fast([*texts])]
    ids, offsets = np.fromiter(chain(*cut), np.int64), offsets_of(np.array([*map(len, cut)], np.int64))
    return csr_array((np.ones(len(ids), np.float32), ids, offsets), (len(texts), len(table)))


def pieces() -> list[str]:
    """Words, and the endings of words, which start with "##"."""
    return sorted(_bundled()[0].get_vocab())


def unit(vectors: np.ndarray) -> np.ndarray:
    """Rows at length one. A row of zeros stays so."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


@cache
def _bundled() -> tuple[Tokenizer, np.ndarray]:
    saved = load_file(WEIGHTS)
    spelt = saved["pieces"].tobytes().decode().split("\n")
    tokenizer = Tokenizer(models.WordPiece({piece: id for id, piece in enumerate(spelt)}, unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
    return tokenizer, saved["vectors"] * saved["scales"]
