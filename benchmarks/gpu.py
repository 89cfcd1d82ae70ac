"""Check the Triton kernel against the reference on a CUDA machine, then time both, and sentence relevance.

    python benchmarks/gpu.py [--tokens 200000000] [--huge]

The corpus is generated: Zipf-distributed words, log-normal document lengths.
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import replace

import torch

from toplabel_torch.jst.documents import Documents
from toplabel_torch.jst.gibbs import Chain
from toplabel_torch.jst.kernels import Backend, choose_backend, torch_kernel
from toplabel_torch.jst.priors import NO_LABEL, Priors, paper_priors
from toplabel_torch.jst.randomness import sweep_key
from toplabel_torch.relevance.ranking import SentenceRanker

WORDS = 100_000
CUDA = torch.device("cuda")


def zipf_corpus(n_tokens: int, mean_length: int) -> Documents:
    torch.manual_seed(0)
    lengths = torch.empty(n_tokens // mean_length, device=CUDA).log_normal_(0, 0.7)
    lengths = (lengths * mean_length / lengths.mean()).round().long()
    running = (1 / torch.arange(1, WORDS + 1, device=CUDA, dtype=torch.float64)).cumsum(0)
    words = torch.empty(int(lengths.sum()), dtype=torch.int32, device=CUDA)
    for part in words.split(2**27):
        part.copy_(torch.searchsorted(running, torch.rand_like(part, dtype=torch.float64) * running[-1]))
    return Documents.from_lengths(words, lengths)


def priors_for(documents: Documents, n_topics: int, own: bool = False) -> Priors:
    priors = paper_priors(torch.full((WORDS,), NO_LABEL), len(documents.words) / len(documents), 2, n_topics // 2)
    if not own:
        return replace(priors, gamma=torch.tensor([[3.0, 0.5]]))
    alpha, gamma = (torch.rand(len(documents), width, device=CUDA) + 0.01 for width in (n_topics, 2))
    return replace(priors, alpha=alpha, gamma=gamma)


def seconds_each(work: Callable[[], object], repeats: int) -> float:
    work()
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(repeats):
        work()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / repeats


def check(triton: Backend) -> None:
    """Rounding differs between the kernels, and one changed draw changes the rest of its document."""
    documents = zipf_corpus(1_000_000, 40)
    for n_topics, own in ((2, False), (20, False), (20, True), (200, True), (1000, False)):
        chain = Chain(documents, priors_for(documents, n_topics, own), triton, 0).start_at_random().run(3)
        (shard,) = chain.shards
        key, twin, counts = sweep_key(1, 1), replace(shard, topics=shard.topics.clone()), torch.zeros_like(chain.counts)
        phi = torch_kernel.draw_phi(chain.counts, chain.beta, key)
        torch_kernel.resample(twin, phi, key)
        triton.kernel.resample(shard, phi, key, counts)
        same = (twin.topics == shard.topics).double().mean().item()
        shard.add_to(counts.neg_())
        print(f"{n_topics:5} topics: {same:.4%} of draws equal the reference's")
        if same < 0.99 or counts.any():
            raise SystemExit("The Triton kernel does not match the reference.")

    torch.cuda.set_sync_debug_mode("error")
    chain.sweep()
    torch.cuda.set_sync_debug_mode("default")
    print("A sweep makes no host synchronisation.")


def sweep_bytes(documents: Documents, priors: Priors) -> int:
    """The least that must cross the memory bus: a word read, a topic read and written, and each table once."""
    tables = priors.alpha.nbytes + priors.gamma.nbytes + 5 * priors.beta.nbytes
    return 8 * len(documents.words) + 16 * len(documents) + tables


def time_sweeps(triton: Backend, n_tokens: int, bandwidth: float) -> None:
    print("\n| Documents | Topics | Triton, G tokens/s | PyTorch | Ratio | Sweep, ms | Floor | Floor with phi rows |")
    print("|---" * 8 + "|")
    for mean_length, n_topics, own in ((80, 20, False), (80, 200, False), (80, 1000, False), (8, 20, True)):
        documents = zipf_corpus(n_tokens, mean_length)
        priors, tokens = priors_for(documents, n_topics, own), len(documents.words)
        chain = Chain(documents, priors, triton, 0).start_at_random().run(20)
        fast = seconds_each(chain.sweep, 10)
        chain.kernel = torch_kernel
        slow = seconds_each(chain.sweep, 1)
        floor = sweep_bytes(documents, priors) / bandwidth
        print(
            f"| {mean_length} tokens{', own priors' * own} | {n_topics} | {tokens / fast / 1e9:.2f} "
            f"| {tokens / slow / 1e9:.3f} | {slow / fast:.0f} | {fast * 1e3:.1f} | {floor * 1e3:.1f} "
            f"| {(floor + 4 * n_topics * tokens / bandwidth) * 1e3:.1f} |"
        )


def time_relevance(triton: Backend, n_tokens: int, bandwidth: float) -> None:
    sentences = zipf_corpus(n_tokens, 8)
    tokens = len(sentences.words)
    chain = Chain(sentences, priors_for(sentences, 20), triton, 0).start_at_random().run(20)
    ranker = SentenceRanker(sentences, chain.model().phi.to(CUDA), chain.shards.topics().to(CUDA))
    is_aspect, allowed = torch.arange(WORDS) % 2 == 0, torch.ones(len(sentences), dtype=torch.bool, device=CUDA)
    floor = (6 * tokens + 8 * len(sentences)) / bandwidth
    print()
    for name, work in (
        ("Eq. 2, top 150", lambda: ranker.most_relevant(150)),
        ("Eq. 5, top 150", lambda: ranker.best_labels(150, is_aspect, ~is_aspect, allowed, literal=False)),
    ):
        took = seconds_each(work, 2)
        print(f"{name}: {tokens / took / 1e9:.2f} G tokens/s, {took * 1e3:.0f} ms (floor {floor * 1e3:.1f} ms)")


def time_streaming(triton: Backend, n_tokens: int, device_bytes: int) -> None:
    documents = zipf_corpus(n_tokens, 80).to(torch.device("cpu"))
    torch.cuda.synchronize()
    chain = Chain(documents, priors_for(documents, 20), triton, 0, device_bytes).start_at_random()
    took, tokens = seconds_each(chain.sweep, 3), len(documents.words)
    if chain.counts.sum() != tokens:
        raise SystemExit("The counts do not add up to the corpus.")
    print(f"{tokens:,} tokens, {device_bytes / 2**30:.0f} GiB resident: {tokens / took / 1e9:.2f} G tokens/s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tokens", type=int, default=200_000_000)
    parser.add_argument("--huge", action="store_true", help="also pass 2**31 tokens; needs 40 GB of host memory")
    arguments = parser.parse_args()
    triton = choose_backend("cuda", "triton")
    block = torch.empty(2**30, dtype=torch.uint8, device=CUDA)
    bandwidth = 2 * block.nbytes / seconds_each(block.clone, 10)
    print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}, copies at {bandwidth / 1e12:.2f} TB/s")
    check(triton)
    time_sweeps(triton, arguments.tokens, bandwidth)
    time_relevance(triton, arguments.tokens, bandwidth)
    time_streaming(triton, arguments.tokens, 0)
    if arguments.huge:
        time_streaming(triton, 2_300_000_000, 2**35)


if __name__ == "__main__":
    main()
