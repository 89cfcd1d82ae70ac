"""The reference kernel: plain PyTorch, on any device."""

import torch
from torch import Tensor

from toplabel_torch.jst.kernels import LOG_NEGLIGIBLE, Shard
from toplabel_torch.jst.randomness import Key, uniform


def draw_phi(counts: Tensor, beta: Tensor, key: Key) -> Tensor:
    shape = counts + beta
    generator = torch.Generator(shape.device).manual_seed(key.phi)
    # Gamma(a) is Gamma(a + 1) * U ** (1 / a). In logs, this does not underflow when a is 0.01.
    log_gamma = torch._standard_gamma(shape + 1, generator=generator).log_()
    log_gamma += torch.rand(shape.shape, generator=generator, device=shape.device).log_() / shape
    log_gamma -= log_gamma.amax(0)
    phi = torch.where(log_gamma > LOG_NEGLIGIBLE, log_gamma.exp(), 0.0)
    return phi / phi.sum(0, dtype=torch.float64).float().clamp_min(1)


def resample(shard: Shard, phi: Tensor, key: Key, counts: Tensor | None = None) -> None:
    documents, topics = shard.documents, shard.topics
    n_topics, n_sentiments = phi.shape[1], shard.gamma.shape[1]
    by_sentiment = (n_sentiments, n_topics // n_sentiments)
    alpha, gamma = shard.alpha.unflatten(1, by_sentiment), shard.gamma[:, :, None]
    alpha_sum = alpha.sum(2, keepdim=True)
    in_topic = shard.document_counts()
    rows = torch.arange(len(documents), device=phi.device)
    # The documents are sorted, so those that reach a position are the first few.
    reaching = len(documents) - torch.bincount(documents.lengths).cumsum(0)[:-1]
    positions = torch.arange(len(reaching), device=phi.device)

    for position, active in zip(positions, reaching.tolist(), strict=True):
        tokens = documents.offsets[:active] + position
        in_topic[rows[:active], topics[tokens].long()] -= 1
        n = in_topic[:active].unflatten(1, by_sentiment)
        in_sentiment = n.sum(2, keepdim=True)
        sentiment_factor = (in_sentiment + gamma[:active]) / (in_sentiment + alpha_sum[:active])
        weights = phi[documents.words[tokens]] * ((n + alpha[:active]) * sentiment_factor).flatten(1)
        drawn = _choose(weights, uniform(shard.streams[:active], position, key))
        in_topic[rows[:active], drawn] += 1
        topics[tokens] = drawn.to(topics.dtype)

    if counts is not None:
        shard.add_to(counts)


def _choose(weights: Tensor, uniforms: Tensor) -> Tensor:
    # Rounding in a GPU's parallel cumsum can raise it at a weight of zero, so those columns are masked.
    running = weights.cumsum(1).masked_fill_(weights == 0, 0)
    return (running > uniforms[:, None] * running.amax(1, keepdim=True)).byte().argmax(1)
