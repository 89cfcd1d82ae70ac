"""Variational inference against Gibbs sampling: planted topics, and held-out perplexity on reviews.

    python benchmarks/variational.py DATA [--sweeps 1000] [--seed 0]

DATA/reviews holds hotels.jsonl.gz and kitchen.jsonl.gz.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from sampler import CPU, load
from scipy.optimize import linear_sum_assignment

from toplabel_torch.jst.documents import Documents
from toplabel_torch.jst.fold_in import perplexity
from toplabel_torch.jst.gibbs import Chain
from toplabel_torch.jst.model import Model
from toplabel_torch.jst.priors import NO_LABEL, paper_priors
from toplabel_torch.jst.variational import Variational

N_TOPICS = 20


def both_models(documents: Documents, n_words: int, sweeps: int, seed: int) -> list[Model]:
    priors = paper_priors(torch.full((n_words,), NO_LABEL), len(documents.words) / len(documents), 2, N_TOPICS // 2)
    return [
        fitter(documents, priors, CPU, seed).start_at_random().run(sweeps, alpha_every=50).model()
        for fitter in (Chain, Variational)
    ]


def recovery(sweeps: int, seed: int, n_words: int = 500, n_documents: int = 2000, length: int = 40) -> None:
    """Each planted topic is paired with one found topic, and their overlap is the probability they share."""
    rng = np.random.default_rng(seed)
    planted = rng.dirichlet([0.05] * n_words, N_TOPICS)
    mixes = rng.dirichlet([0.1] * N_TOPICS, n_documents)
    words = np.concatenate([rng.choice(n_words, length, p=mix @ planted) for mix in mixes])
    documents = Documents.from_lengths(torch.from_numpy(words), torch.full((n_documents,), length))
    print("| Inference | Planted topics with overlap above 0.8 | Mean overlap |\n|---|---|---|")
    for name, model in zip(("Gibbs", "Variational"), both_models(documents, n_words, sweeps, seed), strict=True):
        overlap = np.minimum(planted[:, None], model.phi.T.numpy()).sum(2)
        paired = overlap[linear_sum_assignment(overlap, maximize=True)]
        print(f"| {name} | {(paired > 0.8).sum()} of {N_TOPICS} | {paired.mean():.3f} |", flush=True)


def prediction(name: str, documents: Documents, sweeps: int, seed: int) -> None:
    held_out = torch.arange(len(documents)) % 10 == 0
    train, test = (documents.select(chosen.nonzero()[:, 0])[0] for chosen in (~held_out, held_out))
    models = both_models(train, int(documents.words.max()) + 1, sweeps, seed)
    gibbs, variational = (perplexity(model, test, CPU) for model in models)
    print(f"| {name} | {len(train.words):,} | {gibbs:.0f} | {variational:.0f} | {variational / gibbs - 1:+.1%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sweeps", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    recovery(arguments.sweeps, arguments.seed)
    print("\n| Reviews | Training tokens | Gibbs | Variational | Difference |\n|---|---|---|---|---|")
    for name in ("kitchen", "hotels"):
        reviews, _ = load(arguments.data / f"reviews/{name}.jsonl.gz")
        prediction(name, reviews, arguments.sweeps, arguments.seed)


if __name__ == "__main__":
    main()
