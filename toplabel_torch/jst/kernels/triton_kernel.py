"""The CUDA kernel. A program holds a few documents' topic counts in registers and walks their tokens."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from toplabel_torch.jst import randomness
from toplabel_torch.jst.kernels import Shard
from toplabel_torch.jst.kernels.torch_kernel import draw_phi
from toplabel_torch.jst.randomness import Key

__all__ = ["draw_phi", "resample"]

MULTIPLIER_1 = tl.constexpr(randomness.MULTIPLIER_1)
MULTIPLIER_2 = tl.constexpr(randomness.MULTIPLIER_2)
# Atomic adds to one cell queue up, and a few words make up much of any text. So programs spread their adds
# over copies of the count table, as many as fit in this many cells.
TABLE_CELLS = 2**23
MAX_TABLES = 16


def tile_shape(n_topics: int) -> tuple[int, int, int]:
    """Documents a program, padded topics, and warps."""
    width = triton.next_power_of_2(n_topics)
    return max(1, min(32, 128 // width)), width, max(1, width // 1024)


def resample(shard: Shard, phi: Tensor, key: Key, counts: Tensor | None = None) -> None:
    documents, n_topics = shard.documents, phi.shape[1]
    height, width, warps = tile_shape(n_topics)
    n_tables = 0 if counts is None else max(1, min(MAX_TABLES, TABLE_CELLS // phi.numel()))
    tables = torch.zeros((n_tables, *phi.shape), dtype=torch.int32, device=phi.device)
    with torch.cuda.device(phi.get_device()):
        resample_tile[(triton.cdiv(len(documents), height),)](
            documents.words, documents.offsets, shard.topics, shard.streams, shard.alpha, shard.gamma, phi,
            tables, n_tables, len(phi), len(documents), key.document, key.position,
            TOPICS=n_topics, SENTIMENTS=shard.gamma.shape[1],
            OWN_ALPHA=len(shard.alpha) > 1, OWN_GAMMA=len(shard.gamma) > 1, COUNT=counts is not None,
            HEIGHT=height, WIDTH=width, num_warps=warps,
        )  # fmt: skip
    if counts is not None:
        counts += tables.sum(0, dtype=torch.int32)


@triton.jit
def mix(x):
    x = x.to(tl.uint32)
    x = (x ^ (x >> 16)) * MULTIPLIER_1
    x = (x ^ (x >> 15)) * MULTIPLIER_2
    return x ^ (x >> 16)


@triton.jit
def sentiment_sums(tile, sentiment, SENTIMENTS: tl.constexpr):
    """Give each topic's column the sum over all the columns of its sentiment."""
    sums = tl.zeros_like(tile)
    for label in tl.static_range(SENTIMENTS):
        total = tl.sum(tl.where(sentiment == label, tile, 0.0), 1, keep_dims=True)
        sums = tl.where(sentiment == label, total, sums)
    return sums


@triton.jit(do_not_specialize=["n_tables", "n_words", "n_documents", "document_key", "position_key"])
def resample_tile(
    words, offsets, topics, streams, alphas, gammas, phi,
    tables, n_tables, n_words, n_documents, document_key, position_key,
    TOPICS: tl.constexpr, SENTIMENTS: tl.constexpr,
    OWN_ALPHA: tl.constexpr, OWN_GAMMA: tl.constexpr, COUNT: tl.constexpr,
    HEIGHT: tl.constexpr, WIDTH: tl.constexpr,
):  # fmt: skip
    """Tiles are (HEIGHT documents, WIDTH topics); what belongs to a document is a column (HEIGHT, 1)."""
    PER_SENTIMENT: tl.constexpr = TOPICS // SENTIMENTS
    document = (tl.program_id(0).to(tl.int64) * HEIGHT + tl.arange(0, HEIGHT))[:, None]
    topic = tl.arange(0, WIDTH)[None, :]
    sentiment = topic // PER_SENTIMENT
    present = document < n_documents
    real = present & (topic < TOPICS)

    start = tl.load(offsets + document, present, 0).to(tl.int32)
    length = tl.load(offsets + document + 1, present, 0).to(tl.int32) - start
    longest = tl.max(length)
    stream = mix(tl.load(streams + document, present, 0) + document_key)
    alpha = tl.load(alphas + document * (TOPICS * OWN_ALPHA) + topic, real, 1.0)
    gamma = tl.load(gammas + document * (SENTIMENTS * OWN_GAMMA) + sentiment, real, 1.0)
    alpha_sum = tl.where(real, sentiment_sums(alpha, sentiment, SENTIMENTS), 1.0)
    if COUNT:
        tables += (tl.program_id(0) % n_tables).to(tl.int64) * n_words * TOPICS

    in_topic = tl.zeros((HEIGHT, WIDTH), tl.float32)
    for position in range(longest):
        in_topic += (topic == tl.load(topics + start + position, position < length, -1)).to(tl.float32)
    in_sentiment = sentiment_sums(in_topic, sentiment, SENTIMENTS)

    for position in range(longest):
        active = position < length
        row = tl.load(words + start + position, active, 0).to(tl.int64) * TOPICS
        old = tl.load(topics + start + position, active, 2 * WIDTH).to(tl.int32)
        in_topic -= (topic == old).to(tl.float32)
        in_sentiment -= (sentiment == old // PER_SENTIMENT).to(tl.float32)

        weight = tl.load(phi + row + topic, active & real, 0.0) * (in_topic + alpha)
        weight *= (in_sentiment + gamma) / (in_sentiment + alpha_sum)
        # Rounding in the parallel scan can raise the sum at a weight of zero, so those columns are masked.
        running = tl.where(active & real & (weight > 0), tl.cumsum(weight, 1), 0.0)
        uniform = (mix(stream ^ mix(position_key.to(tl.int64) + position)) >> 8).to(tl.float32) / 2**24
        threshold = uniform * tl.max(running, 1, keep_dims=True)
        new = tl.min(tl.where(running > threshold, topic, TOPICS), 1, keep_dims=True) % TOPICS

        in_topic += (topic == new).to(tl.float32)
        in_sentiment += (sentiment == new // PER_SENTIMENT).to(tl.float32)
        tl.store(topics + start + position, new.to(tl.int16), active)
        if COUNT:
            tl.atomic_add(tables + row + new, 1, active, sem="relaxed")
