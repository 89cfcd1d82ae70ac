"""The CPU kernel. Each vector lane holds a document, and each thread takes a run of such blocks."""

import numba
import numpy as np
import torch
from numba import njit, prange, uint64
from torch import Tensor

from toplabel_torch.jst.kernels import Shard, numba_phi
from toplabel_torch.jst.kernels.lanes import LANES, count_at_most, gather_four, load, store, zeros
from toplabel_torch.jst.kernels.numba_random import mix, uniforms
from toplabel_torch.jst.randomness import Key

BLOCK_SETUP_STEPS = 3  # Loading a block's priors costs about as much as this many positions.


def use_torch_threads() -> int:
    """Let `torch.set_num_threads` govern this kernel too."""
    wanted = torch.get_num_threads()
    numba.set_num_threads(min(wanted, numba.config.NUMBA_NUM_THREADS))
    if torch.get_num_threads() != wanted:  # The two share OpenMP, and Numba resets it when it first starts.
        torch.set_num_threads(wanted)
    return wanted


def draw_phi(counts: Tensor, beta: Tensor, key: Key) -> Tensor:
    use_torch_threads()
    phi = torch.empty_like(beta)
    numba_phi.draw(counts.numpy().ravel(), beta.numpy().ravel(), phi.numpy().ravel(), phi.shape[1], key.phi)
    return phi


def resample(shard: Shard, phi: Tensor, key: Key, counts: Tensor | None = None) -> None:
    threads = use_torch_threads()
    words, topics = shard.documents.words.numpy(), shard.topics.numpy()
    if spare := -phi.shape[1] % 4:
        phi = torch.nn.functional.pad(phi, (0, spare))
    resample_all(
        words, shard.documents.offsets.numpy(), topics, shard.streams.numpy(),
        shard.alpha.numpy(), shard.gamma.numpy(), phi.numpy(), key.document, key.position, threads,
    )  # fmt: skip
    if counts is not None:
        # A count table for each thread pays off only if the thread has more tokens than the table has cells.
        count_all(words, topics, counts.numpy(), max(1, min(threads, len(words) // counts.numel())))


@njit(parallel=True, cache=True)
def resample_all(
    words: np.ndarray, offsets: np.ndarray, topics: np.ndarray, streams: np.ndarray,
    alphas: np.ndarray, gammas: np.ndarray, phi: np.ndarray, document_key: int, position_key: int, threads: int,
) -> None:  # fmt: skip
    cuts = equal_shares(offsets, threads)
    for thread in prange(threads):
        resample_run(
            cuts[thread], cuts[thread + 1], words, offsets, topics, streams,
            alphas, gammas, phi, document_key, position_key,
        )  # fmt: skip


@njit
def equal_shares(offsets: np.ndarray, threads: int) -> np.ndarray:
    """Cut the documents into runs of equal cost. A block costs as much as its first, longest document."""
    n_documents = len(offsets) - 1
    total = 0
    for first in range(0, n_documents, LANES):
        total += offsets[first + 1] - offsets[first] + BLOCK_SETUP_STEPS
    cuts, spent = np.full(threads + 1, n_documents), 0
    for first in range(0, n_documents, LANES):
        thread = spent * threads // total
        cuts[thread] = min(cuts[thread], first)
        spent += offsets[first + 1] - offsets[first] + BLOCK_SETUP_STEPS
    for thread in range(threads - 1, -1, -1):
        cuts[thread] = min(cuts[thread], cuts[thread + 1])
    return cuts


@njit(error_model="numpy")
def resample_run(
    first: int, last: int, words: np.ndarray, offsets: np.ndarray, topics: np.ndarray, streams: np.ndarray,
    alphas: np.ndarray, gammas: np.ndarray, phi: np.ndarray, document_key: int, position_key: int,
) -> None:  # fmt: skip
    """Unsigned indices spare Numba its check for negative ones."""
    n_topics, n_sentiments, width = alphas.shape[1], gammas.shape[1], phi.shape[1]
    sentiment_of = np.empty(width, np.uint32)
    for k in range(width):
        sentiment_of[k] = min(k, n_topics - 1) // (n_topics // n_sentiments)
    alpha, in_topic, running = rows(width), rows(width), rows(width)
    gamma, alpha_sum = rows(n_sentiments), rows(n_sentiments)
    in_sentiment, factor = rows(n_sentiments), rows(n_sentiments)
    drawn = np.zeros(LANES, np.uint32)
    start, phi_row, stream = np.zeros(LANES, np.uint64), np.zeros(LANES, np.uint64), np.zeros(LANES, np.uint32)

    for block in range(first, last, LANES):
        active = min(LANES, last - block)
        load_prior(alphas, block, active, alpha, block == first)
        load_prior(gammas, block, active, gamma, block == first)
        for k in range(width):
            store(in_topic, k, zeros())
        for lane in range(active):
            start[lane] = offsets[block + lane]
            stream[lane] = mix(streams[block + lane] + document_key)
            for token in range(offsets[block + lane], offsets[block + lane + 1]):
                in_topic[uint64(topics[uint64(token)]), lane] += 1
        sum_by_sentiment(alpha, n_topics, alpha_sum)
        sum_by_sentiment(in_topic, n_topics, in_sentiment)

        for position in range(offsets[block + 1] - offsets[block]):
            while offsets[block + active] - offsets[block + active - 1] <= position:
                active -= 1
            for lane in range(active):
                token = start[lane] + uint64(position)
                old = uint64(topics[token])
                phi_row[lane] = words[token] * width
                in_topic[old, lane] -= np.float32(1)
                in_sentiment[sentiment_of[old], lane] -= np.float32(1)
            for label in range(n_sentiments):
                n = load(in_sentiment, label)
                store(factor, label, (n + load(gamma, label)) / (n + load(alpha_sum, label)))

            total = zeros()
            for group in range(0, width, 4):
                four = gather_four(phi, phi_row, group)
                for j in range(4):
                    k = uint64(group + j)
                    total = total + four[j] * (load(in_topic, k) + load(alpha, k)) * load(factor, sentiment_of[k])
                    store(running, k, total)
            count_at_most(running, n_topics - 1, uniforms(stream, mix(position + position_key)) * total, drawn)

            for lane in range(active):
                new = drawn[lane]
                topics[start[lane] + uint64(position)] = new
                in_topic[new, lane] += np.float32(1)
                in_sentiment[sentiment_of[new], lane] += np.float32(1)


@njit
def rows(count: int) -> np.ndarray:
    """Zeroed rows of LANES values, each on a cache line of its own."""
    spare = np.zeros((count + 1) * LANES, np.float32)
    skip = -np.int64(spare.ctypes.data) // 4 % LANES
    return spare[skip : skip + count * LANES].reshape(count, LANES)


@njit(forceinline=True)
def load_prior(prior: np.ndarray, block: int, active: int, out: np.ndarray, is_first: bool) -> None:
    shared = len(prior) == 1
    if is_first or not shared:
        for lane in range(active):
            document = uint64(0 if shared else block + lane)
            for column in range(prior.shape[1]):
                out[column, lane] = prior[document, column]


@njit(forceinline=True)
def sum_by_sentiment(by_topic: np.ndarray, n_topics: int, out: np.ndarray) -> None:
    per_sentiment = n_topics // len(out)
    for label in range(len(out)):
        total = zeros()
        for k in range(label * per_sentiment, (label + 1) * per_sentiment):
            total = total + load(by_topic, k)
        store(out, label, total)


@njit(parallel=True, cache=True)
def count_all(words: np.ndarray, topics: np.ndarray, counts: np.ndarray, n_tables: int) -> None:
    tables = np.empty((n_tables - 1, *counts.shape), counts.dtype)
    for t in prange(n_tables):
        table = counts if t == 0 else tables[t - 1]
        count_run(words, topics, len(words) * t // n_tables, len(words) * (t + 1) // n_tables, table, t > 0)
    for word in prange(len(counts)):
        for t in range(n_tables - 1):
            for k in range(counts.shape[1]):
                counts[word, k] += tables[t, word, k]


@njit
def count_run(words: np.ndarray, topics: np.ndarray, first: int, last: int, table: np.ndarray, clear: bool) -> None:
    if clear:
        table.fill(0)
    for token in range(uint64(first), uint64(last)):
        table[uint64(words[token]), uint64(topics[token])] += 1
