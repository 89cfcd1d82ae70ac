import itertools
import math
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
import torch
from scipy import optimize, stats

from toplabel_torch.jst import shards
from toplabel_torch.jst.documents import Documents
from toplabel_torch.jst.fold_in import fold_in, perplexity
from toplabel_torch.jst.gibbs import Chain
from toplabel_torch.jst.model import Model
from toplabel_torch.jst.priors import ALPHA_FLOOR, Priors, count_histogram, minka_update, paper_priors

TINY = [[0, 1], [1]]
TINY_PRIORS = Priors(
    alpha=torch.tensor([[0.2, 0.9, 2.5, 1.0], [1.5, 0.4, 0.3, 0.3]]),
    gamma=torch.tensor([[2.0, 0.3], [0.5, 1.1]]),
    beta=torch.tensor([[0.3, 0.1, 0.8, 0.05], [0.2, 0.6, 0.4, 0.7]]),
)


def documents_of(lists):
    return Documents.from_lengths(torch.tensor([w for d in lists for w in d]), torch.tensor([*map(len, lists)]))


def log_polya(counts, prior):
    """The log probability of one sequence with these counts, under a Dirichlet prior."""
    return sum(math.lgamma(n + a) - math.lgamma(a) for n, a in zip(counts, prior, strict=True)) - (
        math.lgamma(sum(counts) + sum(prior)) - math.lgamma(sum(prior))
    )


def enumerated_posterior(priors):
    tokens = [(d, w) for d, words in enumerate(TINY) for w in words]
    joint = {}
    for state in itertools.product(range(4), repeat=len(tokens)):
        by_document, by_word = np.zeros((2, 2, 2)), np.zeros((4, 2))
        for (d, w), k in zip(tokens, state, strict=True):
            by_document[d, k // 2, k % 2] += 1
            by_word[k, w] += 1
        log = sum(log_polya(by_word[k], priors.beta[:, k].tolist()) for k in range(4))
        for d in range(2):
            log += log_polya(by_document[d].sum(1), priors.gamma[d].tolist())
            log += sum(map(log_polya, by_document[d], priors.alpha[d].view(2, 2).tolist()))
        joint[state] = math.exp(log)
    return np.array([*joint.values()]) / sum(joint.values())


@pytest.mark.parametrize("backend", ["torch", "numba", "triton-cuda"], indirect=True)
def test_chain_visits_states_as_often_as_the_posterior_says(backend):
    chain = Chain(documents_of(TINY), TINY_PRIORS, backend, seed=0).start_at_random()
    visits = Counter()
    for _ in range(4000):
        for _ in range(3):
            chain.sweep()
        visits[tuple(chain.shards.topics().tolist())] += 1
    seen = [visits[state] for state in itertools.product(range(4), repeat=3)]
    assert stats.chisquare(seen, 4000 * enumerated_posterior(TINY_PRIORS)).pvalue > 1e-3

    # The same test must notice a sampler that drops the sentiment factor, as LDA does.
    as_lda = Priors(TINY_PRIORS.alpha, TINY_PRIORS.alpha.view(2, 2, 2).sum(2), TINY_PRIORS.beta)
    assert stats.chisquare(seen, 4000 * enumerated_posterior(as_lda)).pvalue < 1e-20


def planted(n_documents=400, seed=0):
    """Six topics of ten words each; the first two words of each are in the lexicon."""
    rng = np.random.default_rng(seed)
    mixes = rng.dirichlet([0.1] * 6, n_documents)
    lists = [10 * rng.choice(6, rng.integers(0, 60), p=mix) for mix in mixes]
    labels = torch.tensor([word // 30 if word % 10 < 2 else -1 for word in range(60)])
    return documents_of([(d + rng.integers(0, 10, len(d))).tolist() for d in lists]), labels, mixes


def fitted(backend, sweeps=150, seed=0, **options):
    documents, labels, _ = planted()
    chain = Chain(documents, paper_priors(labels, 30, 2, 3), backend, seed, **options)
    return chain.start_at_random(labels).run(sweeps, alpha_every=50).fit()


@pytest.mark.parametrize("backend", ["torch", "numba", "triton-cuda"], indirect=True)
def test_planted_topics_are_recovered_under_their_own_sentiment(backend):
    fit = fitted(backend)
    mass, planted_topic = fit.model.phi.view(6, 10, 6).sum(1).max(0)
    assert sorted(planted_topic[:3].tolist()) == [0, 1, 2]
    assert sorted(planted_topic[3:].tolist()) == [3, 4, 5]
    assert mass.min() > 0.95
    assert fit.trace[-1][1] > fit.trace[0][1] + 0.5
    assert np.corrcoef(fit.shares.flatten(), planted()[2][:, planted_topic].flatten())[0, 1] > 0.9


def test_one_seed_gives_one_result_for_any_number_of_threads(backend):
    before, results = torch.get_num_threads(), []
    for threads in (1, 2, 5):
        torch.set_num_threads(threads)
        results.append(fitted(backend, sweeps=60).topics.tolist())
    torch.set_num_threads(before)
    assert results[0] == results[1] == results[2] != fitted(backend, sweeps=60, seed=1).topics.tolist()


@pytest.mark.parametrize("backend", ["numba", "triton-cuda"], indirect=True)
def test_streamed_shards_give_the_same_result_as_one(backend, monkeypatch):
    whole = fitted(backend, sweeps=60)
    monkeypatch.setitem(shards.SHARD_TOKENS, backend.device.type, 1000)
    sharded = fitted(backend, sweeps=60, device_bytes=20_000)
    assert torch.equal(whole.topics, sharded.topics)
    assert torch.equal(whole.shares, sharded.shares)


def test_lexicon_words_start_and_stay_in_their_own_sentiment(backend):
    documents, labels, _ = planted()
    token_labels = labels[documents.words]
    for sweeps in (0, 20):
        assert torch.equal(
            (fitted(backend, sweeps).topics // 3)[token_labels >= 0], token_labels[token_labels >= 0].short()
        )


def test_trace_is_the_likelihood_of_the_words(backend):
    chain = Chain(documents_of(TINY), TINY_PRIORS, backend, seed=0).start_from(torch.tensor([2, 2, 1]))
    expected = log_polya([1, 1], [0.8, 0.4]) + log_polya([0, 1], [0.1, 0.6])
    assert chain.log_likelihood() == pytest.approx(expected / 3)


def test_minka_update_finds_the_likeliest_alpha_and_floors_empty_topics():
    rng = np.random.default_rng(0)
    counts = np.array([rng.multinomial(20, mix) for mix in rng.dirichlet([0.3, 1.2], 300)])
    best = optimize.minimize(lambda x: -sum(log_polya(row, np.exp(x)) for row in counts), [0, 0]).x
    table = torch.from_numpy(np.c_[counts, counts[:, 0], np.zeros(300)])
    histograms = count_histogram(table, 20), count_histogram(table.view(300, 2, 2).sum(2), 20)
    alpha = minka_update(torch.ones(1, 4), *histograms, steps=300)[0]
    assert alpha[:2].tolist() == pytest.approx(np.exp(best), rel=1e-3)
    assert alpha[3] == ALPHA_FLOOR


@pytest.mark.parametrize("backend", ["numba", "triton-cuda"], indirect=True)
def test_a_document_is_folded_in_the_same_whatever_comes_with_it(backend):
    model, (unseen, _, _) = fitted(backend).model, planted(50, seed=1)
    chosen = torch.tensor([7, 3, 41])
    together, apart = fold_in(model, unseen, backend), fold_in(model, unseen.select(chosen)[0], backend)
    assert torch.allclose(together[chosen], apart, atol=1e-6)
    assert together.sum(1).tolist() == pytest.approx([1] * 50)


def test_perplexity_is_the_vocabulary_size_for_a_flat_model_and_less_for_a_fitted_one(backend):
    model, (unseen, _, _) = fitted(backend).model, planted(100, seed=1)
    flat = Model(torch.full((60, 6), 1 / 60), model.alpha, model.gamma)
    assert perplexity(flat, unseen, backend) == pytest.approx(60, rel=1e-4)
    assert 10 < perplexity(model, unseen, backend) < 25


def test_the_model_imports_without_text_libraries():
    code = "import sys, toplabel_torch.jst.estimator; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "torch" in loaded
    assert not loaded & {"nltk", "sentencex", "textblob", "transformers", "pyro", "pydantic"}
