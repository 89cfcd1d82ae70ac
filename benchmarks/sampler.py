"""The sampler against tomotopy's LDA, in one run. At the default priors JST equals LDA.

    python benchmarks/sampler.py DATA [--threads 2]

DATA/reviews holds hotels.jsonl.gz and kitchen.jsonl.gz.
"""

import argparse
import time
from pathlib import Path
from statistics import median

import numpy as np
import tomotopy
import torch

from toplabel_torch.corpus.corpus import prepare
from toplabel_torch.corpus.vocabulary import Vocabulary
from toplabel_torch.jst.documents import Documents
from toplabel_torch.jst.fold_in import perplexity
from toplabel_torch.jst.gibbs import Chain
from toplabel_torch.jst.kernels import choose_backend
from toplabel_torch.jst.model import Model
from toplabel_torch.jst.priors import NO_LABEL, paper_priors
from toplabel_torch.reading import read_reviews

CPU = choose_backend("cpu")


def load(path: Path) -> tuple[Documents, Documents]:
    """The file's reviews and its sentences, as documents that are not empty."""
    corpus = prepare(read_reviews(path).table)
    sentences = Vocabulary.of(corpus.tokens, corpus.usable, {}, 3, 10**6).encode(corpus.tokens, corpus.usable)
    reviews = Documents(sentences.words, sentences.offsets[corpus.first_sentences])
    return tuple(documents.select(documents.lengths.nonzero()[:, 0])[0] for documents in (reviews, sentences))


def our_chain(documents: Documents, n_topics: int, n_sentiments: int = 2) -> Chain:
    labels = torch.full((int(documents.words.max()) + 1,), NO_LABEL)
    priors = paper_priors(labels, len(documents.words) / len(documents), n_sentiments, n_topics // n_sentiments)
    return Chain(documents, priors, CPU, seed=0).start_at_random()


def their_model(documents: Documents, n_topics: int) -> tomotopy.LDAModel:
    alpha = 0.05 * len(documents.words) / len(documents) / n_topics
    model = tomotopy.LDAModel(k=n_topics, alpha=alpha, eta=0.01, seed=0)
    for words in documents.words.split(documents.lengths.tolist()):
        model.add_doc([*map(str, words.tolist())])
    model.train(0, workers=1)
    return model


def seconds(work, *arguments, **options) -> float:
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def throughput(name: str, documents: Documents, n_topics: int, threads: int) -> None:
    """Turns alternate, so both meet the same noise. tomotopy's alpha stays fixed, which is its fastest."""
    ours, theirs = our_chain(documents, n_topics), their_model(documents, n_topics)
    theirs.optim_interval = 0
    sweeps = max(5, 800_000_000 // (len(documents.words) * max(n_topics, 40)))
    turns = [
        (seconds(ours.run, ours.sweeps + sweeps), seconds(theirs.train, sweeps, workers=threads)) for _ in range(6)
    ]
    our_rate, their_rate = (sweeps * len(documents.words) / median(t) / 1e6 for t in zip(*turns[1:], strict=True))
    print(f"| {name} | {n_topics} | {our_rate:.1f} | {their_rate:.1f} | {our_rate / their_rate:.1f} |", flush=True)


def race(documents: Documents, threads: int) -> None:
    """Both learn alpha, and one fold-in scores both on the same held-out tenth."""
    held_out = torch.arange(len(documents)) % 10 == 0
    train, test = (documents.select(chosen.nonzero()[:, 0])[0] for chosen in (~held_out, held_out))
    n_words = int(train.words.max()) + 1
    test = Documents(test.words.clamp_max(n_words - 1), test.offsets)

    theirs = their_model(train, 20)
    their_seconds = seconds(theirs.train, 200, workers=threads)
    weights = torch.full((n_words, 20), 0.01)
    by_topic = np.stack([theirs.get_topic_word_dist(k, normalize=False) for k in range(20)], 1)
    weights[[*map(int, theirs.used_vocabs)]] = torch.from_numpy(by_topic)
    goal = perplexity(Model(weights / weights.sum(0), torch.tensor(theirs.alpha)[None], torch.ones(1, 1)), test, CPU)

    ours, spent, reached = our_chain(train, 20), 0.0, float("inf")
    while reached > goal and spent < 2 * their_seconds:
        spent += seconds(ours.run, ours.sweeps + 25, alpha_every=50)
        reached = perplexity(ours.model(), test, CPU)
    print(f"\ntomotopy: perplexity {goal:.0f} after 200 sweeps, in {their_seconds:.1f} s")
    print(f"ours: {reached:.0f} after {ours.sweeps} sweeps, in {spent:.1f} s: {spent / their_seconds:.2f} of its time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)
    hotels, hotel_sentences = load(arguments.data / "reviews/hotels.jsonl.gz")
    kitchen, _ = load(arguments.data / "reviews/kitchen.jsonl.gz")
    print(f"tomotopy {tomotopy.__version__} ({tomotopy.isa}); hotels has {len(hotels.words):,} tokens\n")
    print("| Documents | Topics | Ours, M tokens/s | tomotopy | Ratio |\n|---|---|---|---|---|")
    for n_topics in (20, 100, 200):
        throughput("hotel reviews", hotels, n_topics, arguments.threads)
    throughput("hotel sentences", hotel_sentences, 20, arguments.threads)
    throughput("kitchen reviews", kitchen, 20, arguments.threads)
    race(hotels, arguments.threads)


if __name__ == "__main__":
    main()
