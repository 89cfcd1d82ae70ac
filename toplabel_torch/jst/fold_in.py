"""New documents under a fitted model, with phi, alpha and gamma frozen."""

import torch
from torch import Tensor

from toplabel_torch.jst.documents import Documents
from toplabel_torch.jst.kernels import Backend, Shard
from toplabel_torch.jst.model import Model
from toplabel_torch.jst.priors import Priors, topic_shares
from toplabel_torch.jst.randomness import mix, sweep_key
from toplabel_torch.jst.shards import Shards

THINNING = 4  # Sweeps between the samples that are kept.


def fold_in(
    model: Model,
    documents: Documents,
    backend: Backend,
    seed: int = 0,
    samples: int = 10,
    alpha: Tensor | None = None,
    gamma: Tensor | None = None,
) -> Tensor:
    """p(l, z | d), (documents, topics), as a mean of samples. `alpha` and `gamma` replace the model's own.

    A document's random numbers come from its words, so its answer does not depend on the other documents.
    """
    priors = Priors(model.alpha if alpha is None else alpha, model.gamma if gamma is None else gamma, model.phi)
    phi = model.phi.to(backend.device)
    likeliest = phi.argmax(1).short()
    burn_in = samples * THINNING // 2
    keys = [sweep_key(seed, sweep) for sweep in range(burn_in + samples * THINNING)]

    def mean_shares(shard: Shard) -> Tensor:
        shard.topics.copy_(likeliest[shard.documents.words])
        total = phi.new_zeros(len(shard.documents), model.n_topics)
        for done, key in enumerate(keys, 1 - burn_in):
            backend.kernel.resample(shard, phi, key)
            if done > 0 and done % THINNING == 0:
                total += topic_shares(shard.document_counts(), shard.alpha, shard.gamma)
        return total / samples

    return Shards(documents, priors, _content_hashes(documents), backend.device).by_document(mean_shares)


def _content_hashes(documents: Documents) -> Tensor:
    hashes = torch.zeros(len(documents), dtype=torch.int64)
    for rows, _, run in documents.chunks(2**22, 2**22):
        hashes[rows].index_add_(0, run.owners().cpu(), mix(mix(run.words.long()) + run.positions()).cpu())
    return hashes


def perplexity(model: Model, documents: Documents, backend: Backend, seed: int = 0) -> float:
    """Document completion: fold in every other token of unseen documents, and predict the rest."""
    seen = documents.positions() % 2 == 0
    shares = fold_in(model, Documents.from_lengths(documents.words[seen], (documents.lengths + 1) // 2), backend, seed)
    pairs = zip(documents.owners()[~seen].split(2**16), documents.words[~seen].split(2**16), strict=True)
    log_probabilities = torch.cat([(shares[owners] * model.phi[words]).sum(1).log() for owners, words in pairs])
    return float(log_probabilities.double().mean().neg().exp())
