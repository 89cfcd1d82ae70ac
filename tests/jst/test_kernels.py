import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy import special, stats

from toplabel_torch.jst.documents import Documents
from toplabel_torch.jst.kernels import Shard, torch_kernel
from toplabel_torch.jst.randomness import sweep_key, uniform

WORDS = 50


def random_shard(lengths, n_topics, n_sentiments, own_priors):
    torch.manual_seed(n_topics)
    lengths = torch.tensor(sorted(lengths, reverse=True))
    documents = Documents.from_lengths(torch.randint(WORDS, (int(lengths.sum()),)), lengths)
    rows = len(lengths) if own_priors else 1
    return Shard(
        documents,
        torch.randint(n_topics, documents.words.shape, dtype=torch.int16),
        torch.randint(2**40, lengths.shape),
        torch.rand(rows, n_topics) + 0.01,
        3 * torch.rand(rows, n_sentiments) + 0.01,
    )


def resampled(kernel, device, shard, phi):
    tensors = (t.to(device, copy=True) for t in (shard.topics, shard.streams, shard.alpha, shard.gamma))
    copy, counts = Shard(shard.documents.to(device), *tensors), torch.ones_like(phi, dtype=torch.int32).to(device)
    kernel.resample(copy, phi.to(device), sweep_key(0, 1), counts)
    return copy.topics.cpu(), counts.cpu() - 1


@pytest.mark.parametrize("backend", ["numba", "triton", "torch-cuda"], indirect=True)
@pytest.mark.parametrize(
    ("n_topics", "n_sentiments", "own_priors"), [(1, 1, False), (20, 2, True), (33, 3, False), (200, 2, True)]
)
def test_kernel_draws_what_the_reference_draws(backend, n_topics, n_sentiments, own_priors):
    interpreted = backend.name == "triton" and backend.device.type == "cpu"
    lengths = [0, 0, 1, 1, 1, *range(2, 17), 400 if interpreted else 3000]
    shard = random_shard(lengths, n_topics, n_sentiments, own_priors)
    phi = torch.rand(WORDS, n_topics) ** 8 * (torch.rand(WORDS, n_topics) < 0.7)
    phi[:, n_topics // 2] += 0.01

    expected, _ = resampled(torch_kernel, "cpu", shard, phi)
    topics, counts = resampled(backend.kernel, backend.device, shard, phi)

    assert topics.tolist() == expected.tolist()
    assert n_topics == 1 or (topics != shard.topics).float().mean() > 0.5
    tally = np.zeros((WORDS, n_topics), int)
    np.add.at(tally, (shard.documents.words.numpy(), topics.numpy()), 1)
    assert counts.tolist() == tally.tolist()
    assert not counts[phi == 0].any()


@pytest.mark.parametrize("backend", ["torch", "numba", "triton"], indirect=True)
def test_only_empty_documents_leave_the_counts_alone(backend):
    _, counts = resampled(backend.kernel, backend.device, random_shard([0, 0], 4, 2, True), torch.rand(WORDS, 4))
    assert not counts.any()


@pytest.mark.parametrize("backend", ["torch", "numba", "triton"], indirect=True)
def test_one_word_follows_the_formula(backend):
    shard = random_shard([1] * 3000, 4, 2, own_priors=False)
    shard = replace(shard, alpha=torch.tensor([[0.1, 0.3, 2.0, 6.0]]), gamma=torch.tensor([[3.0, 1.0]]))
    phi = torch.tensor([0.4, 0.1, 0.2, 0.3]).repeat(WORDS, 1)
    expected = np.array([0.4 * 0.25 * 3, 0.1 * 0.75 * 3, 0.2 * 0.25, 0.3 * 0.75])
    _, counts = resampled(backend.kernel, backend.device, shard, phi)
    assert stats.chisquare(counts.sum(0), 3000 * expected / expected.sum()).pvalue > 1e-3


def test_uniforms_are_even_and_unrelated_to_their_neighbours():
    grid, later = (uniform(torch.arange(400)[:, None], torch.arange(400), sweep_key(0, s)) for s in (1, 2))
    assert stats.kstest(grid.flatten(), "uniform").pvalue > 1e-3
    for a, b in ((grid[1:], grid[:-1]), (grid[:, 1:], grid[:, :-1]), (grid, later)):
        assert abs(np.corrcoef(a.flatten(), b.flatten())[0, 1]) < 0.01


def dirichlet_draws(backend, counts, beta, draws=100_000):
    """(words, draws): each column of a table with equal columns is a draw of its own."""
    counts, beta = (torch.tensor(v)[:, None].repeat(1, 1000).to(backend.device) for v in (counts, beta))
    tables = [backend.kernel.draw_phi(counts.int(), beta, sweep_key(0, i)) for i in range(draws // 1000)]
    return torch.cat(tables, 1).double().cpu().numpy()


@pytest.mark.parametrize("backend", ["torch", "numba", "triton-cuda"], indirect=True)
@pytest.mark.parametrize("counts", [[0, 0, 0, 0], [0, 0, 1, 0, 2, 7, 0], [0, 3_000, 1_000_000, 20_000_000]])
def test_phi_has_the_moments_of_the_dirichlet(backend, counts):
    shape = np.array(counts) + 0.01
    phi = dirichlet_draws(backend, counts, [0.01] * len(counts))
    assert phi.sum(0) == pytest.approx(1, abs=1e-5)
    for draws, a in zip(phi, shape, strict=True):
        marginal = stats.beta(a, shape.sum() - a)
        assert draws.mean() == pytest.approx(
            marginal.mean(), abs=4 * marginal.std() / len(draws) ** 0.5 + 1e-7 * marginal.mean()
        )
        squares = (draws - marginal.mean()) ** 2
        assert squares.mean() == pytest.approx(marginal.var(), abs=4 * squares.std() / len(draws) ** 0.5)


@pytest.mark.parametrize("backend", ["torch", "numba", "triton-cuda"], indirect=True)
def test_cells_with_no_count_have_the_right_tail(backend):
    phi = dirichlet_draws(backend, [0, 5, 0], [0.01, 0.01, 0.0])
    for level in (1e-20, 1e-10, 1e-4, 1e-1):
        above = int((phi[0] > level).sum())
        assert stats.binomtest(above, phi.shape[1], 1 - special.betainc(0.01, 5.01, level)).pvalue > 1e-3
    assert not phi[2].any()


COMPILE = """
import triton
from triton.backends.compiler import GPUTarget
from toplabel_torch.jst.kernels.triton_kernel import resample_tile, tile_shape

pointers = dict(words="i32", offsets="i64", topics="i16", streams="i64", alphas="fp32", gammas="fp32",
                phi="fp32", tables="i32")
for topics, sentiments in ((20, 2), (33, 3), (1000, 2)):
    height, width, warps = tile_shape(topics)
    fixed = dict(TOPICS=topics, SENTIMENTS=sentiments, OWN_ALPHA=True, OWN_GAMMA=False, COUNT=True,
                 HEIGHT=height, WIDTH=width)
    signature = {name: "constexpr" if name in fixed else "*" + pointers[name] if name in pointers else "i32"
                 for name in resample_tile.arg_names}
    source = triton.compiler.ASTSource(resample_tile, signature, fixed)
    built = triton.compile(source, GPUTarget("cuda", 90, 32), {"num_warps": warps})
    print(".target sm_90" in built.asm["ptx"] and len(built.asm["cubin"]) > 0)
"""


def test_triton_kernel_compiles_for_sm_90(tmp_path):
    pytest.importorskip("triton")
    environment = os.environ | {"TRITON_INTERPRET": "0", "TRITON_CACHE_DIR": str(tmp_path)}
    built = subprocess.run([sys.executable, "-c", COMPILE], env=environment, capture_output=True, text=True)
    assert built.stdout.split() == ["True"] * 3, built.stderr
