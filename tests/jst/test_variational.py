import subprocess
import sys
from dataclasses import replace

import numpy as np
import pyro
import pytest
import torch
from safetensors.torch import load, save
from torch.distributions import Dirichlet, kl_divergence

from toplabel_torch.errors import SettingsError
from toplabel_torch.jst import variational
from toplabel_torch.jst.documents import Documents
from toplabel_torch.jst.estimator import JST
from toplabel_torch.jst.priors import Priors, paper_priors
from toplabel_torch.jst.variational import Batch, Variational, elbo, local_counts

DEVICES = pytest.mark.parametrize("backend", ["torch", "torch-cuda"], indirect=True)
LABELS = torch.tensor([word // 30 if word % 10 < 2 else -1 for word in range(60)])
PRIORS = paper_priors(LABELS, 30, 2, 3)
# Unequal priors, since at the defaults the sentiment factor cancels.
TINY = Batch(
    torch.arange(2),
    2,
    Documents.from_lengths(torch.tensor([0, 1, 1]), torch.tensor([2, 1])),
    Priors(
        alpha=torch.tensor([[0.2, 0.9, 2.5, 1.0], [1.5, 0.4, 0.3, 0.3]]),
        gamma=torch.tensor([[2.0, 0.3], [0.5, 1.1]]),
        beta=torch.tensor([[0.3, 0.1, 0.8, 0.05], [0.2, 0.6, 0.4, 0.7]]),
    ),
)
TINY_PHI = torch.tensor([[0.9, 0.3, 0.6, 0.2], [0.1, 0.7, 0.4, 0.8]])


def planted(n_documents=400):
    """Six topics of ten words each, and some empty documents."""
    rng = np.random.default_rng(0)
    mixes = rng.dirichlet([0.1] * 6, n_documents)
    lengths = rng.integers(0, 60, n_documents)
    topics = np.concatenate([rng.choice(6, length, p=mix) for length, mix in zip(lengths, mixes, strict=True)])
    words = 10 * topics + rng.integers(0, 10, len(topics))
    return Documents.from_lengths(torch.from_numpy(words), torch.from_numpy(lengths)), mixes


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(variational, "BATCH_TOKENS", 2000)


def started(backend, seed=0):
    return Variational(planted()[0], PRIORS, backend, seed).start_at_random(LABELS)


@DEVICES
def test_planted_topics_are_recovered_under_their_own_sentiment(backend):
    fit = started(backend).run(100, alpha_every=50).fit()
    mass, planted_topic = fit.model.phi.view(6, 10, 6).sum(1).max(0)
    assert sorted(planted_topic[:3].tolist()) == [0, 1, 2]
    assert sorted(planted_topic[3:].tolist()) == [3, 4, 5]
    assert mass.min() > 0.95
    assert fit.trace[-1][1] > fit.trace[0][1] + 0.5
    assert np.corrcoef(fit.shares.flatten(), planted()[1][:, planted_topic].flatten())[0, 1] > 0.9
    assert fit.topics is None
    assert torch.equal(fit.model.phi == 0, PRIORS.beta == 0)


def test_pyros_elbo_is_the_textbook_mean_field_bound():
    pi, theta = TINY.concentrations(counts := torch.tensor([[0.5, 0.2, 1.0, 0.3], [0.1, 0.2, 0.3, 0.4]]))
    log_pi, log_theta = (c.digamma() - c.sum(-1, keepdim=True).digamma() for c in (pi, theta))
    log_joint = (log_pi[:, :, None] + log_theta).flatten(1)[[0, 0, 1]] + TINY_PHI[[0, 1, 1]].log()
    assignments = log_joint.softmax(1)
    local = (
        (assignments * (log_joint - assignments.log())).sum()
        - kl_divergence(Dirichlet(pi), Dirichlet(TINY.priors.gamma)).sum()
        - kl_divergence(Dirichlet(theta), Dirichlet(TINY.priors.alpha.view(2, 2, 2))).sum()
    )
    prior = Dirichlet(TINY.priors.beta.T + 1).log_prob(TINY_PHI.T).sum()
    torch.testing.assert_close(elbo(TINY, TINY_PHI, counts), prior + local)
    torch.testing.assert_close(elbo(replace(TINY, corpus_size=10), TINY_PHI, counts), prior + 5 * local)


def test_local_updates_climb_to_a_stationary_point_of_pyros_elbo():
    bounds = [float(elbo(TINY, TINY_PHI, local_counts(TINY, TINY_PHI, steps))) for steps in range(4)]
    assert bounds == sorted(bounds)
    counts = local_counts(TINY, TINY_PHI, 100).requires_grad_()
    assert torch.autograd.grad(elbo(TINY, TINY_PHI, counts), counts)[0].abs().max() < 1e-4


def test_a_full_step_conserves_tokens_and_raises_the_elbo(backend):
    fitter = Variational(TINY.documents, TINY.priors, backend, 0).start_from(torch.tensor([0, 3, 2]))
    before = fitter.model().phi
    fitter.step(TINY, rate=1.0)
    counts = local_counts(TINY, before)
    assert float((fitter.weights - TINY.priors.beta).sum()) == pytest.approx(3)
    assert elbo(TINY, fitter.model().phi, counts) > elbo(TINY, before, counts)


@DEVICES
def test_each_documents_own_priors_decide_where_the_words_cannot(backend):
    wanted = torch.arange(900) % 4
    documents = Documents.from_lengths(torch.arange(4500) % 5, torch.full((900,), 5))
    alpha, gamma = 5 * torch.eye(4)[wanted] + 1e-6, 20 * torch.eye(2)[wanted // 2] + 1e-6
    fitter = Variational(documents, Priors(alpha, gamma, torch.full((5, 4), 0.01)), backend, 0)
    fit = fitter.start_from(wanted.short().repeat_interleave(5)).run(5, alpha_every=1).fit()
    assert fit.shares[torch.arange(900), wanted].min() > 0.99
    torch.testing.assert_close(fit.model.alpha, alpha.mean(0, keepdim=True))


@DEVICES
def test_a_restored_fit_ends_exactly_as_an_unbroken_one(backend, monkeypatch):
    monkeypatch.setattr(variational, "SWEEPS_AN_EPOCH", 3)
    saved = []
    whole = started(backend).run(6, 2, lambda fitter: saved.append(save(fitter.state()))).fit()
    resumed = Variational(planted()[0], PRIORS, backend, 0).restore(load(saved[2])).run(6, 2).fit()
    assert torch.equal(whole.model.phi, resumed.model.phi)
    assert torch.equal(whole.shares, resumed.shares)
    assert whole.trace == resumed.trace


def test_the_seed_decides_the_fit_and_global_state_is_left_alone(backend):
    random_state = torch.get_rng_state()
    with pyro.get_param_store().scope():
        first = started(backend).run(2, 1).model().phi
        assert not pyro.get_param_store().keys()
        pyro.param("phi", torch.zeros(1))
        with torch.no_grad():
            assert torch.equal(first, started(backend).run(2, 1).model().phi)
    assert torch.equal(random_state, torch.get_rng_state())
    assert not torch.equal(first, started(backend, seed=1).run(2, 1).model().phi)


@pytest.mark.parametrize(("lengths", "n_sentiments", "n_topics"), [([1], 1, 1), ([0, 0, 9000, 0], 3, 1), ([0], 2, 2)])
def test_degenerate_corpora_give_finite_shares(backend, lengths, n_sentiments, n_topics):
    documents = Documents.from_lengths(torch.arange(sum(lengths)) % 2, torch.tensor(lengths))
    priors = paper_priors(torch.tensor([0, -1]), 5, n_sentiments, n_topics)
    fit = Variational(documents, priors, backend, 0).start_at_random().run(5, 2).fit()
    torch.testing.assert_close(fit.shares.sum(1), torch.ones(len(lengths)))
    assert np.isfinite(fit.trace).all()


def test_the_estimator_predicts_as_well_by_either_inference():
    documents, _ = planted()
    counts = documents.bincount(documents.words, 60).numpy()
    gibbs, ours = (
        JST(3, 2, 100, word_labels=LABELS, inference=name, random_state=0).fit(counts[:300]).perplexity(counts[300:])
        for name in ("gibbs", "variational")
    )
    assert ours != gibbs
    assert ours < 1.1 * gibbs
    with pytest.raises(SettingsError, match="gibbs or variational"):
        JST(inference="em").fit(counts)


def test_without_pyro_the_estimator_imports_and_names_the_extra():
    code = (
        "import sys; sys.modules['pyro'] = None; from toplabel_torch.jst.estimator import JST;"
        "JST(inference='variational').fit([[1, 2]])"
    )
    error = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr.splitlines()[-1]
    assert "SettingsError" in error
    assert "pip install 'toplabel_torch[pyro]'" in error
