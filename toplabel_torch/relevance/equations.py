"""Barawi et al., Eq. 2-8, for a batch of sentences. `phi` is (words, topics) throughout."""

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from toplabel_torch.jst.documents import Documents

# Under a hard lexicon prior, a sentence with both praise and blame would have probability zero everywhere.
PHI_FLOOR = 1e-12


def sum_rows(sentences: Documents, table: Tensor) -> Tensor:
    """(sentences, columns): the sum of each sentence's words' rows of `table`."""
    return embedding_bag(sentences.words, table, sentences.offsets[:-1].int(), mode="sum")


def topic_given_sentence(
    sentences: Documents, phi: Tensor, topics: Tensor | None = None, shares: Tensor | None = None
) -> Tensor:
    """Eq. 3, (sentences, topics). Each token weighs as much as the phi of its own sampled topic.

    With no sample, a token is shared among the topics by its posterior under `shares`, which is p(l, z | d)
    for each sentence's document, or else in proportion to phi.
    """
    if topics is not None:
        own_phi = phi.view(-1)[sentences.words.long() * phi.shape[1] + topics]
        return _normalised(sentences.bincount(topics, phi.shape[1], own_phi))
    if shares is None:
        return _normalised(sum_rows(sentences, phi * _normalised(phi)))
    owners, word_phi = sentences.owners(), phi[sentences.words]
    return _normalised(
        torch.zeros_like(shares).index_add_(0, owners, word_phi * _normalised(word_phi * shares[owners]))
    )


def _normalised(rows: Tensor) -> Tensor:
    return rows / rows.sum(1, keepdim=True).clamp_min(torch.finfo(rows.dtype).tiny)


def log_sentence_probability(sentences: Documents, log_phi: Tensor, per_word: bool = False) -> Tensor:
    """Eq. 4, (sentences,). `per_word` takes its geometric mean, which does not reward shortness."""
    lengths = sentences.lengths
    log_probability = sum_rows(sentences, log_phi).logsumexp(1)
    if per_word:
        log_probability /= lengths
    # With no modelled words, Eq. 4 is an empty product and beats every real sentence.
    return log_probability.masked_fill(lengths == 0, -torch.inf)


def coverage_weights(phi: Tensor, is_aspect: Tensor, is_opinion: Tensor, n_top: int) -> Tensor:
    """(words, 2 * topics): what a word adds to each topic's A (Eq. 7), then to its S (Eq. 8)."""
    weights, words = phi.topk(min(n_top, len(phi)), dim=0)
    top_phi = torch.zeros_like(phi).scatter_(0, words, weights)
    return torch.cat([top_phi * is_aspect[:, None], top_phi * is_opinion[:, None]], 1)


def distinct_words(sentences: Documents, wanted: Tensor) -> Documents:
    """Each sentence's words that `wanted` (words,) marks, once each."""
    kept = wanted[sentences.words]
    pairs = (sentences.owners()[kept] * len(wanted) + sentences.words[kept]).unique()
    return Documents.from_lengths(pairs % len(wanted), torch.bincount(pairs // len(wanted), minlength=len(sentences)))


def co_coverage(sentences: Documents, weights: Tensor) -> Tensor:
    """Eq. 6, (sentences, topics): zero where a sentence lacks either an aspect or an opinion."""
    aspect, opinion = sum_rows(sentences, weights).chunk(2, 1)
    return 2 * aspect * opinion / (aspect + opinion).clamp_min(PHI_FLOOR)
