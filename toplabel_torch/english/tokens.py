"""Texts to flat arrays of token ids. Each distinct run of non-space characters is analysed once a chunk."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toplabel_torch.batching import map_chunks, matches, offsets_of, update
from toplabel_torch.english.stopwords import CONTRACTED_NEGATORS

PUNCTUATION = frozenset(",;:!?()-")

_PICTURE = r"[\x{1f000}-\x{1faff}\x{2600}-\x{27bf}\x{2b05}-\x{2b55}\x{231a}\x{231b}\x{23e9}-\x{23fa}]"
_EMOJI = rf"[\x{{1f1e6}}-\x{{1f1ff}}]{{2}}|{_PICTURE}(?:\x{{200d}}{_PICTURE})*"
# Skin tones and presentation selectors would make many tokens of one emoji.
_EMOJI_STYLE = r"[\x{1f3fb}-\x{1f3ff}\x{fe0e}\x{fe0f}\x{20e3}]"
_WORD = r"(?:[0-9]+[.,:])*[0-9][\pL\pM\pN]*(?:'s)?|[\pL\pN][\pL\pM\pN]*(?:'\pL[\pL\pM]*)*"
_TOKEN = f"{_WORD}|{_EMOJI}|[,;:!?()—]"
_NEGATIONS = pa.array(sorted(CONTRACTED_NEGATORS), pa.large_string())


@dataclass(frozen=True)
class Tokens:
    """Text `i` is `[words[j] for j in ids[offsets[i]:offsets[i + 1]]]`."""

    words: list[str]  # Distinct, lower-case and sorted.
    ids: np.ndarray  # int32
    offsets: np.ndarray  # int64


def tokenize(texts: pa.Array) -> Tokens:
    """Every word, number and emoji, and the marks in PUNCTUATION. A dash of any kind is "-"."""
    parts = map_chunks(lambda chunk, _: _tokenize_chunk(chunk), texts)
    words = pc.unique(pa.chunked_array([part[0] for part in parts])).sort()
    offsets = offsets_of(np.concatenate([part[2] for part in parts]))
    # One look-up for all chunks, since each call hashes the whole vocabulary.
    numbers = pc.index_in(pa.chunked_array([part[0] for part in parts]), words).to_numpy()
    ids = np.empty(offsets[-1], np.int32)
    end = len(ids)
    while parts:  # Popping frees each chunk's ids as the whole array fills.
        local_words, local_ids, _ = parts.pop()
        numbers, renumber = np.split(numbers, [len(numbers) - len(local_words)])
        ids[end - len(local_ids) : end] = renumber[local_ids]
        end -= len(local_ids)
    return Tokens(words.to_pylist(), ids, offsets)


def _tokenize_chunk(texts: pa.Array) -> tuple[pa.Array, np.ndarray, np.ndarray]:
    """The chunk's own words, its token ids, and the number of tokens in each text."""
    runs = pc.ascii_split_whitespace(texts)
    encoded = runs.flatten().dictionary_encode()
    analysed = _analyse(encoded.dictionary).take(encoded.indices)
    lengths = np.diff(analysed.offsets.to_numpy()[runs.offsets.to_numpy()])
    return analysed.values.dictionary, analysed.values.indices.to_numpy().copy(), lengths


def _analyse(runs: pa.Array) -> pa.ListArray:
    """The dictionary-encoded tokens of each run: '(Well-made,' has four."""
    runs = pc.utf8_lower(runs)
    runs = update(runs, matches(runs, "[^a-z]"), _space_out)
    lists = pc.ascii_split_whitespace(runs)
    tokens = lists.flatten()
    real = matches(tokens, f"^(?:{_TOKEN})")
    tokens = pc.replace_substring(tokens.filter(real), "—", "-")
    negation = pc.index_in(tokens, pc.replace_substring(_NEGATIONS, "'", ""))
    tokens = pc.coalesce(_NEGATIONS.take(negation), tokens)
    return pa.LargeListArray.from_arrays(offsets_of(real)[lists.offsets.to_numpy()], tokens.dictionary_encode())


def _space_out(runs: pa.Array) -> pa.Array:
    """Put spaces around each token. A dash is "—" for now, to tell it from a hyphen."""
    runs = pc.replace_substring_regex(runs, _EMOJI_STYLE, "")
    runs = pc.replace_substring_regex(runs, "’", "'")
    runs = pc.replace_substring_regex(runs, "^[-–]+$|--+|—+", "—")
    # With no group to capture, RE2 stays on its fast automaton.
    return pc.replace_substring_regex(runs, _TOKEN, r" \0 ")
