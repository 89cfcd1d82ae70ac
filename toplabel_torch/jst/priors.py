"""JST's three Dirichlet priors (Barawi et al., section 4.2), and Minka's update of alpha."""

from dataclasses import dataclass

import torch
from torch import Tensor

NO_LABEL = -1
ALPHA_FLOOR = 1e-4  # A topic that loses all its tokens must be able to win some back.


@dataclass(frozen=True)
class Priors:
    """`alpha` and `gamma` have one row that all documents share, or a row for each."""

    alpha: Tensor  # (documents or 1, topics)
    gamma: Tensor  # (documents or 1, sentiments)
    beta: Tensor  # (words, topics)

    @property
    def n_topics(self) -> int:
        return self.alpha.shape[1]

    @property
    def n_sentiments(self) -> int:
        return self.gamma.shape[1]


def rows_of(prior: Tensor, documents: Tensor | slice) -> Tensor:
    """The part of alpha or gamma that these documents use."""
    return prior if len(prior) == 1 else prior[documents]


def paper_priors(
    word_labels: Tensor,
    mean_length: float,
    n_sentiments: int,
    topics_per_sentiment: int,
    beta: float = 0.01,
    lexicon_factors: tuple[float, float] = (1.0, 0.0),
) -> Priors:
    """`word_labels` (words,) holds each lexicon word's sentiment, and NO_LABEL for the other words.

    `lexicon_factors` scale a lexicon word's beta under its own sentiment and under the others.
    """
    n_topics = n_sentiments * topics_per_sentiment
    sentiment = torch.arange(n_topics) // topics_per_sentiment
    factor = torch.where(word_labels[:, None] == sentiment, *lexicon_factors)
    factor[word_labels == NO_LABEL] = 1.0
    mass = 0.05 * mean_length
    return Priors(
        alpha=torch.full((1, n_topics), mass / n_topics),
        gamma=torch.full((1, n_sentiments), mass / n_sentiments),
        beta=beta * factor,
    )


def count_histogram(counts: Tensor, longest: int) -> Tensor:
    """(columns, longest + 1): how many rows of `counts` hold each value. Histograms of shards can be summed."""
    columns = counts.shape[1]
    cells = counts.long() + torch.arange(columns, device=counts.device) * (longest + 1)
    return torch.bincount(cells.flatten(), minlength=columns * (longest + 1)).view(columns, -1)


def minka_update(alpha: Tensor, by_topic: Tensor, by_sentiment: Tensor, steps: int = 20) -> Tensor:
    """Minka's fixed point for each sentiment's alpha, from the histograms of n[d,l,z] and n[d,l]."""
    seen = (by_topic.any(0) | by_sentiment.any(0)).nonzero()[:, 0]
    by_topic, by_sentiment = by_topic[:, seen], by_sentiment[:, seen]

    def digamma_sum(prior: Tensor, histogram: Tensor) -> Tensor:
        prior = prior.reshape(-1, 1)
        return (histogram * (torch.digamma(prior + seen) - torch.digamma(prior))).sum(1)

    estimate = alpha.double().view(len(by_sentiment), -1)
    for _ in range(steps):
        denominator = digamma_sum(estimate.sum(1), by_sentiment)[:, None]
        ratio = torch.where(denominator > 0, digamma_sum(estimate, by_topic).view_as(estimate) / denominator, 1.0)
        estimate = (estimate * ratio).clamp_min(ALPHA_FLOOR)
    return estimate.float().view_as(alpha)


def topic_shares(counts: Tensor, alpha: Tensor, gamma: Tensor) -> Tensor:
    """p(l, z | d) = pi[d,l] * theta[d,l,z], (documents, topics), from counts of the same shape."""
    by_sentiment = (gamma.shape[1], alpha.shape[1] // gamma.shape[1])
    theta = (counts + alpha).unflatten(1, by_sentiment)
    pi = counts.unflatten(1, by_sentiment).sum(2) + gamma
    return (theta * (pi / pi.sum(1, keepdim=True) / theta.sum(2))[:, :, None]).flatten(1)
