"""Each topic's best sentences over a whole corpus (Eq. 2, 5 and 9), in chunks of bounded memory."""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from toplabel_torch.jst.documents import Documents
from toplabel_torch.relevance import equations

CHUNK_CELLS = {"cpu": 2**22, "cuda": 2**27}
RELEVANCE_WEIGHT = 0.4  # Eq. 5's alpha
TOP_WORDS = 15


@dataclass(frozen=True)
class Best:
    """(topics, k) scores and their sentences, best first. A score of -inf marks an empty place."""

    scores: Tensor
    sentences: Tensor

    def of(self, topic: int) -> list[tuple[int, float]]:
        found = self.scores[topic] > -torch.inf
        return list(zip(self.sentences[topic][found].tolist(), self.scores[topic][found].tolist(), strict=True))


@dataclass(frozen=True)
class SentenceRanker:
    """Works on the device that holds `phi`. The corpus may stay on the CPU."""

    sentences: Documents
    phi: Tensor  # (words, topics)
    topics: Tensor | None = None  # (tokens,): the sampled assignments, if there are any
    shares: Tensor | None = None  # (sentences, topics): p(l, z | d) of each one's document, used without `topics`

    def likeliest_topics(self) -> tuple[Tensor, Tensor]:
        """(sentences,) twice: each one's best topic by Eq. 3, or -1 if it has no modelled word, and its share."""
        topics, shares = torch.empty(len(self.sentences), dtype=torch.int16), torch.empty(len(self.sentences))
        for rows, chunk, weights in self._topic_given_sentence():
            share, topic = weights.max(1)
            topics[rows], shares[rows] = topic.masked_fill(chunk.lengths == 0, -1).cpu(), share.cpu()
        return topics, shares

    def most_relevant(self, k: int, per_word: bool = False) -> Best:
        """By log p(sentence | l, z), up to each topic's constant (Eq. 2)."""
        return _top_k(((rows, scores) for rows, _, scores in self._log_relevance(per_word)), k)

    def best_labels(self, k: int, is_aspect: Tensor, is_opinion: Tensor, allowed: Tensor, literal: bool) -> Best:
        """By Eq. 5, among the sentences that `allowed` marks.

        Taken literally, Rel is a probability over sentences that rewards shortness and swamps Cov. Otherwise
        Eq. 4 is taken per word, a word is covered once, and both terms are divided by their topic's maximum.
        """
        device = self.phi.device
        weights = equations.coverage_weights(self.phi, is_aspect.to(device), is_opinion.to(device), TOP_WORDS)
        is_top = weights.any(1)

        def terms() -> Iterator[tuple[slice, Tensor, Tensor]]:
            for rows, chunk, log_relevance in self._log_relevance(per_word=not literal):
                coverage = equations.co_coverage(chunk if literal else equations.distinct_words(chunk, is_top), weights)
                excluded = ~allowed[rows].to(device)[:, None]
                yield rows, log_relevance.masked_fill_(excluded, -torch.inf), coverage.masked_fill_(excluded, 0)

        log_scale, coverage_scale = torch.full_like(self.phi[0], -1e30), torch.full_like(self.phi[0], 1e-30)
        for _, log_relevance, coverage in terms():
            if literal:
                log_scale, coverage_scale = log_scale.logaddexp(log_relevance.logsumexp(0)), torch.ones_like(log_scale)
            else:
                log_scale = log_scale.maximum(log_relevance.amax(0))
                coverage_scale = coverage_scale.maximum(coverage.amax(0))

        def label_scores() -> Iterator[tuple[slice, Tensor]]:
            for rows, log_relevance, coverage in terms():
                scores = (coverage / coverage_scale).lerp_((log_relevance - log_scale).exp_(), RELEVANCE_WEIGHT)
                yield rows, scores.masked_fill_(scores == 0, -torch.inf)

        return _top_k(label_scores(), k)

    def _log_relevance(self, per_word: bool) -> Iterator[tuple[slice, Documents, Tensor]]:
        log_phi = self.phi.clamp_min(equations.PHI_FLOOR).log()
        for rows, chunk, weights in self._topic_given_sentence():
            yield (
                rows,
                chunk,
                weights.log_().add_(equations.log_sentence_probability(chunk, log_phi, per_word)[:, None]),
            )

    def _topic_given_sentence(self) -> Iterator[tuple[slice, Documents, Tensor]]:
        device = self.phi.device
        max_rows = max(1, CHUNK_CELLS[device.type] // self.phi.shape[1])
        # Without sampled topics, the posterior needs a (tokens, topics) table, so a chunk holds fewer tokens.
        max_tokens = CHUNK_CELLS[device.type] if self.shares is None or self.topics is not None else max_rows
        for rows, tokens, chunk in self.sentences.chunks(max_tokens, max_rows):
            chunk = chunk.to(device)
            topics = None if self.topics is None else self.topics[tokens].to(device)
            shares = None if self.shares is None else self.shares[rows].to(device)
            yield rows, chunk, equations.topic_given_sentence(chunk, self.phi, topics, shares)


def _top_k(chunks: Iterator[tuple[slice, Tensor]], k: int) -> Best:
    best: tuple[Tensor, Tensor] | None = None
    for rows, by_sentence in chunks:
        scores, sentences = by_sentence.T.contiguous().topk(min(k, len(by_sentence)))
        sentences += rows.start
        if best is not None:
            scores, sentences = torch.cat([best[0], scores], 1), torch.cat([best[1], sentences], 1)
        scores, order = scores.sort(descending=True, stable=True)
        best = scores[:, :k], sentences.gather(1, order[:, :k])
    assert best is not None, "a corpus has sentences"
    return Best(best[0].cpu(), best[1].cpu())
