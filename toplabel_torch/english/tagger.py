"""Penn Treebank tags from a small window network, after Collobert et al. 2011. training/tagger.py fits it.

A word is the sum of a few embeddings: its own, and those of its hashed endings, stem and shape. The hidden layer is
linear in each word of the window, so it is worked out once for each distinct word, and a token costs seven look-ups.
"""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
from safetensors.numpy import load_file

from toplabel_torch.english.tokens import Tokens, is_word

WEIGHTS = Path(__file__).parents[1] / "data" / "tagger.safetensors"

# Norms have no case, so a name is NN or NNS.
WORD_TAGS = (
    *("NN", "NNS", "JJ", "JJR", "JJS", "RB", "RBR", "RBS", "RP", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD"),
    *("CC", "CD", "DT", "EX", "FW", "IN", "PDT", "POS", "PRP", "PRP$", "TO", "UH", "WDT", "WP", "WP$", "WRB"),
)
_MARKS = {".": ". ! ?", ",": ",", ":": "; : - ... …", "(": "( [ {", ")": ") ] }", '"': "\" ' `", "$": "$ £ € ¥"}
TAGS: tuple[str, ...] = (*WORD_TAGS, *_MARKS, "SYM")
_BY_RULE = {mark: tag for tag, marks in _MARKS.items() for mark in marks.split()}
_BY_RULE |= {"to": "TO", "not": "RB", "never": "RB"}

REACH = 3  # Words on each side.
BUCKETS = 8192  # The hashed features' embeddings come first, then the vocabulary's.
EDGE, UNKNOWN = "", "<unknown>"  # In the vocabulary, and never norms.
_OPEN = 255  # In place of a tag: the context decides.
_BLOCK = 2048  # Tokens whose hidden layer fits in the processor's cache.
_INFLECTION = re.compile(r"(?<=..)(?:(.)\1(?:ed|ing)|ie[sd]|e[sd]|ing|[esy])$")


class _Network(NamedTuple):
    numbers: dict[str, int]
    usual: np.ndarray  # (words,) tags
    settled: np.ndarray  # (words,) whether the usual tag is the only one
    ordinary: np.ndarray  # (words,) see `is_known`
    embeddings: np.ndarray  # (BUCKETS + words, width) int8; the scale is folded into `window`
    window: np.ndarray  # (2 * REACH + 1, width, hidden)
    window_bias: np.ndarray  # (hidden,)
    output: np.ndarray  # (hidden, word tags)
    output_bias: np.ndarray  # (word tags,)


def tag_tokens(tokens: Tokens) -> np.ndarray:
    """(tokens,) uint8 indices into `TAGS`. Each text is tagged on its own."""
    if len(tokens.ids) <= _BLOCK:
        return _tag_chunk(tokens)
    return np.concatenate([_tag_chunk(chunk) for _, _, chunk in tokens.chunks()])


@lru_cache(1 << 16)
def usual_tag(norm: str) -> str:
    """A word's likeliest tag out of context."""
    network = _network()
    if norm in network.numbers:
        return TAGS[network.usual[network.numbers[norm]]]
    return TAGS[tag_tokens(Tokens.of([[norm]]))[0]]


def is_known(norm: str) -> bool:
    """Whether this is an ordinary word of the vocabulary, usually in lower case: not a name or a typo."""
    network = _network()
    return norm in network.numbers and bool(network.ordinary[network.numbers[norm]])


def tag_by_rule(norm: str) -> str | None:
    return _BY_RULE.get(norm, None if norm and is_word(norm) else "SYM")


def features(norm: str, numbers: dict[str, int]) -> list[int]:
    """The rows of a word's embeddings. The first two are for it and for its last part, as in "well-made"."""
    last = norm.rpartition("-")[2] or norm
    shape = f"{norm.isalpha()} {norm[:1].isdigit()} {norm[-1:].isdigit()} {last != norm} {min(len(norm), 6)}"
    parts = norm[-1:], norm[-2:], norm[-3:], norm[-4:], norm[:3], _INFLECTION.sub(r"\1", norm), shape
    own = [BUCKETS + numbers.get(word, numbers[UNKNOWN]) for word in (norm, last)]
    return own + [crc32(part.encode(errors="replace"), kind) % BUCKETS for kind, part in enumerate(parts)]


def spread(ids: np.ndarray, offsets: np.ndarray, edge: int, reach: int = REACH) -> tuple[np.ndarray, np.ndarray]:
    """The ids with `reach` edges around each text, and where each token went."""
    gaps = reach * np.arange(1, len(offsets))
    places = np.arange(len(ids)) + gaps.repeat(offsets[1:] - offsets[:-1])
    padded = np.full(len(ids) + reach * len(offsets), edge)
    padded[places] = ids
    return padded, places


def _tag_chunk(tokens: Tokens) -> np.ndarray:
    network = _network()
    used = np.unique(tokens.ids)
    renumber = np.empty(len(tokens.words), np.int32)
    renumber[used] = np.arange(len(used))
    ids = renumber.take(tokens.ids)

    entries = [*(_entry(tokens.words[id]) for id in used.tolist()), _entry(EDGE)]
    table = np.frombuffer(b"".join(entries), np.int32).reshape(len(entries), -1)
    vectors = network.embeddings.take(table[:, 1:].T, axis=0).sum(0, dtype=np.int16).astype(np.float32)
    shares = vectors @ network.window  # (window, distinct words, hidden)

    tags = table[:, 0].astype(np.uint8).take(ids)
    padded, places = spread(ids, tokens.offsets, edge=len(used))
    undecided = np.flatnonzero(tags == _OPEN)
    for start in range(0, len(undecided), _BLOCK):
        block = undecided[start : start + _BLOCK]
        windows = padded.take(places.take(block) + np.arange(-REACH, REACH + 1)[:, None])
        hidden = shares[0].take(windows[0], axis=0) + network.window_bias
        for share, neighbours in zip(shares[1:], windows[1:], strict=True):
            hidden += share.take(neighbours, axis=0)
        tags[block] = (np.maximum(hidden, 0, out=hidden) @ network.output + network.output_bias).argmax(1)
    return tags


@lru_cache(1 << 16)
def _entry(norm: str) -> bytes:
    """A word's only tag or `_OPEN`, then its features, as int32. Bytes join faster than rows stack."""
    network = _network()
    number = network.numbers.get(norm)
    tag = TAGS.index(ruled) if (ruled := tag_by_rule(norm)) else _OPEN
    if number is not None and network.settled[number]:
        tag = network.usual[number]
    return np.array([tag, *features(norm, network.numbers)], np.int32).tobytes()


@cache
def _network() -> _Network:
    arrays = load_file(WEIGHTS)
    words = arrays.pop("words").tobytes().decode().split("\n")
    return _Network({word: number for number, word in enumerate(words)}, **arrays)
