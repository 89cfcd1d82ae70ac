"""Which texts are not in English, and what they are in.

CLD2 needs a few sentences, and takes most romanised text for English. So a small model of spelling weighs each word,
and CLD2 settles the close cases and names the language. All evidence is in log odds against English.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pycld2
from safetensors.numpy import load_file
from scipy.sparse import csr_array
from scipy.special import expit

from toplabel_torch.batching import spans
from toplabel_torch.english.stopwords import STOP_WORDS
from toplabel_torch.english.tokens import Tokens, is_address, tokenize

UNKNOWN = "Unknown"
WEIGHTS = Path(__file__).parents[1] / "data" / "spelling.safetensors"
BUCKETS = 1 << 18

# English reviews hold names and typos, and other reviews borrow English words, though seldom its function words.
_FOREIGN_IN_ENGLISH, _ENGLISH_IN_FOREIGN, _FUNCTION_WORDS_IN_FOREIGN = 0.02, 0.3, 0.03
# The evidence that sets a text aside, and what it is worth that CLD2 names another language.
_ENOUGH, _DETECTOR_EVIDENCE = 2.25, 2.0

_LONGEST_NGRAM = 5
_CHUNK = 1 << 18
_OTHER_SCRIPT = re.compile("[\u0370-\u1dff\u1f00-\u1fff\u2e80-\ud7ff]")
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\ud7ff]")
# A name of several words says little about its language: "we stayed at La Quinta".
_NAME = r"((?:^| )\p{Ll}+)(?: \p{Lu}\p{Ll}+){2,}"
_FACES = "ツಠωдノ"  # Letters that emoticons use.


def other_languages(texts: pa.Array) -> np.ndarray:
    """The language of each text, such as "French": "" for English, and UNKNOWN for one that CLD2 cannot name."""
    evidence = _evidence(tokenize(pc.replace_substring_regex(texts, _NAME, r"\1")))
    rows = np.flatnonzero(evidence + _DETECTOR_EVIDENCE > _ENOUGH)
    # CLD2 raises an error on control characters and non-characters.
    printable = pc.replace_substring_regex(texts.take(rows), r"[^\pL\pM\pN\pP]+", " ")
    names = np.full(len(texts), "", object)
    names[rows] = [_detect(text) for text in printable.to_pylist()]
    names[(names == UNKNOWN) & (evidence <= _ENOUGH)] = ""
    return names


def may_be_foreign(tokens: Tokens) -> np.ndarray:
    """Which texts are worth asking `other_languages` about, for a caller that has their tokens already."""
    return _evidence(tokens) + _DETECTOR_EVIDENCE > _ENOUGH


def totals(tokens: Tokens, values: np.ndarray) -> np.ndarray:
    """Sum a value for each of `tokens.words` over each text."""
    sums = []
    for start, end in spans(np.diff(tokens.offsets), _CHUNK):
        offsets = tokens.offsets[start : end + 1]
        ids = tokens.ids[offsets[0] : offsets[-1]]
        sums.append(csr_array((np.ones(len(ids)), ids, offsets - offsets[0]), (end - start, len(values))) @ values)
    return np.concatenate(sums)


def spelling_features(words: Sequence[str]) -> csr_array:
    """(words, BUCKETS): hashed counts of the character n-grams of each word, with a space at either end."""
    letters = np.frombuffer("".join(f" {word} " for word in words).encode("utf-32-le"), np.uint32)
    owners = np.repeat(np.arange(len(words)), [len(word) + 2 for word in words])
    rows, columns, hashes = [], [], np.zeros(len(letters), np.uint32)
    for last in range(_LONGEST_NGRAM):
        hashes = (hashes[: len(letters[last:])] + letters[last:]) * np.uint32(0x9E3779B1)
        within = owners[: len(hashes)] == owners[last:]
        rows.append(owners[last:][within])
        columns.append(hashes[within] // ((1 << 32) // BUCKETS))
    places = np.concatenate(rows), np.concatenate(columns)
    return csr_array((np.ones(len(places[0]), np.float32), places), (len(words), BUCKETS))


def _evidence(tokens: Tokens) -> np.ndarray:
    chunks = spans(np.array([*map(len, tokens.words)], np.int64), _CHUNK)
    return totals(tokens, np.concatenate([_word_evidence(tokens.words[start:end]) for start, end in chunks]))


def _word_evidence(words: Sequence[str]) -> np.ndarray:
    """Each kind of review is a mixture of English and other words, which bounds what one word can prove."""
    words = [unicodedata.normalize("NFKC", word).lower() for word in words]
    foreign = expit(spelling_features(words) @ _weights())
    foreign[[bool(_OTHER_SCRIPT.search(word)) for word in words]] = 1
    borrowed = np.where([word in STOP_WORDS for word in words], _FUNCTION_WORDS_IN_FOREIGN, _ENGLISH_IN_FOREIGN)
    if_foreign = (1 - borrowed) * foreign + borrowed * (1 - foreign)
    if_english = _FOREIGN_IN_ENGLISH * foreign + (1 - _FOREIGN_IN_ENGLISH) * (1 - foreign)
    return np.log(if_foreign / if_english) * [*map(_word_count, words)]


def _word_count(token: str) -> float:
    """Marks, numbers, links and model names count for nothing. Chinese and Thai put no spaces between their words."""
    if _OTHER_SCRIPT.search(token):
        return max(len(_UNSPACED_SCRIPT.findall(token)) / 3, 1) * any(map(str.isalpha, token.strip(_FACES)))
    return not is_address(token) and sum(map(str.isalpha, token)) > sum(map(str.isdigit, token))


def _detect(text: str) -> str:
    name, code, _, _ = pycld2.detect(text, isPlainText=True)[2][0]
    if code in ("en", "un") or code.startswith("xx"):  # "xx" is a script with no language.
        return UNKNOWN
    return "Chinese" if code.startswith("zh") else name.replace("_", " ").title()


@cache
def _weights() -> np.ndarray:
    saved = load_file(WEIGHTS)
    return saved["weights"] * saved["scale"]
