"""Where sentences start in text that has no stops: "great sound | the case is flimsy". training/boundaries.py fits it.

A window network, like the tagger's. A token is the sum of three embeddings: of its norm, its tag and its case.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from safetensors.numpy import load_file

from toplabel_torch.batching import matches
from toplabel_torch.english.tagger import TAGS, spread, tag_tokens
from toplabel_torch.english.tokens import Tokens, tokenize

WEIGHTS = Path(__file__).parents[1] / "data" / "boundaries.safetensors"

REACH = 5  # Tokens on each side.
# The rows of the embeddings: these, then the tags, then the vocabulary.
EDGE, UNKNOWN, CASELESS, LOWER, CAPITAL, UPPER, FIRST_TAG = range(7)
FIRST_WORD = FIRST_TAG + len(TAGS)
_BLOCK = 2048


class Network(NamedTuple):
    numbers: dict[str, int]  # Each known norm's row.
    embeddings: np.ndarray  # (FIRST_WORD + words, width)
    window: np.ndarray  # ((2 * REACH + 1) * width, hidden)
    window_bias: np.ndarray  # (hidden,)
    output: np.ndarray  # (hidden,)
    output_bias: np.ndarray  # (1,)


def mark_starts(texts: pa.Array, mark: str, threshold: float) -> pa.Array:
    """Put `mark` before each word whose chance of starting a new sentence is over `threshold`."""
    runs = pc.split_pattern(texts, " ")
    words, (mark, space, nothing) = runs.values, pa.array([mark, " ", ""], texts.type)
    marked = pc.if_else(start_chances(runs) > threshold, pc.binary_join_element_wise(mark, words, nothing), words)
    return pc.binary_join(pa.LargeListArray.from_arrays(runs.offsets, marked), space)


def start_chances(runs: pa.ListArray) -> np.ndarray:
    """(runs,): for texts as lists of their runs of non-spaces. Zero at a text's start, and beside a likelier place."""
    network = _network()
    rows, places, opens = features(runs, network.numbers)
    by_token = np.zeros(len(rows))
    candidates = places[opens]
    for block in np.split(candidates, range(_BLOCK, len(candidates), _BLOCK)):
        by_token[block] = _chances(network, rows[block[:, None] + np.arange(-REACH, REACH + 1)])
    peaks = by_token >= np.maximum(np.roll(by_token, 1), np.roll(by_token, -1))
    return np.where(opens, (by_token * peaks)[places], 0)


def features(runs: pa.ListArray, numbers: dict[str, int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The (places, 3) embedding rows of the tokens, with edges around each text.

    Then, for each run: the place of its first token, and whether a second or later sentence could start there.
    """
    by_run, owners = tokenize(runs.values), pc.list_parent_indices(runs).to_numpy()
    tokens = Tokens(by_run.words, by_run.ids, by_run.offsets[runs.offsets.to_numpy()])
    firsts, lengths = by_run.offsets[:-1], np.diff(by_run.offsets)
    later = (firsts > tokens.offsets[owners]) & (lengths > 0)
    columns = (
        np.array([numbers.get(word, UNKNOWN) for word in tokens.words], np.int32)[tokens.ids],
        FIRST_TAG + tag_tokens(tokens),
        _cases(runs.values, owners, later).repeat(lengths),
    )
    padded, places = zip(*(spread(column, tokens.offsets, EDGE, REACH) for column in columns), strict=True)
    return np.stack(padded, 1, dtype=np.int32), np.append(places[0], 0)[firsts], later


def _cases(words: pa.Array, owners: np.ndarray, later: np.ndarray) -> np.ndarray:
    """(runs,). Case tells nothing in a text that keeps to one, apart from "I" and its first letter."""
    cases = np.select([matches(words, r"^\PL*\p{Lu}\p{Lu}"), matches(words, r"^\PL*\p{Lu}")], [UPPER, CAPITAL], LOWER)
    telling = later & matches(words, r"\pL") & ~matches(words, r"^I\b")
    capitals, lower = (np.bincount(owners, telling & (cases == case)) for case in (CAPITAL, LOWER))
    return np.where(((capitals > 0) & (lower > 0))[owners], cases, CASELESS)


def _chances(network: Network, windows: np.ndarray) -> np.ndarray:
    """(candidates,), from their (candidates, 2 * REACH + 1, 3) rows."""
    vectors = sum(network.embeddings.take(rows, axis=0) for rows in np.moveaxis(windows, 2, 0))
    hidden = np.reshape(vectors, (-1, len(network.window))) @ network.window + network.window_bias
    return 0.5 + 0.5 * np.tanh((np.maximum(hidden, 0) @ network.output + network.output_bias) / 2)


@cache
def _network() -> Network:
    arrays = load_file(WEIGHTS)
    words = arrays.pop("words").tobytes().decode().split("\n")
    numbers = {word: number for number, word in enumerate(words, FIRST_WORD)}
    return Network(numbers, **{name: array.astype(np.float32) for name, array in arrays.items()})
