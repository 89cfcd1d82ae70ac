"""The tokeniser. A contraction comes apart, and each token has a norm: "isnt" and "ain't" are "is" and "not".

A token never holds a space, so a column of texts is tokenised by looking up each of its distinct runs of non-spaces.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toplabel_torch.batching import map_chunks, offsets_of, spans

CHUNK_TOKENS = 1 << 21

_PICTURE = "[\U0001f000-\U0001faff\u2600-\u27bf\u2b05-\u2b55\u231a\u231b\u23e9-\u23fa]"
_EMOJI_STYLE = "[\U0001f3fb-\U0001f3ff\ufe0e\ufe0f\u20e3]"  # Skin tones and presentation selectors.
_ADDRESS = r"""(?:https?://|www\.) [^\s<>"]* [^\s<>"'.,;:!?)\]]                    # https://example.com/a?b=1
       | (?:[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+ | (?<!\w)@[a-z_]\w+)       # ann@example.com, @AcmeHelp
       | (?:[a-z0-9-]{1,63}\.){1,4} (?:com|net|org|io|co|ly|be|gl|me|uk) / [\w/?=&%-]+   # bit.ly/3xY
"""
_IS_ADDRESS = re.compile(_ADDRESS, re.IGNORECASE | re.VERBOSE)
_TOKEN = re.compile(
    rf"""{_ADDRESS}
       | (?:[a-z]\.){{2,}} | (?:mr|mrs|ms|dr|st|vs)\.                   # U.S., Mr.
       | (?:\d+[.,:/](?=\d))* [^\W_]+ (?:[-'’][^\W_]+)*                 # $3.50, well-worn, isn't
       | ['’](?:s|m|d|ll|re|ve)\b                                       # it 's, as in tokenised text
       | [\U0001f1e6-\U0001f1ff]{{2}} | {_PICTURE}(?:{_EMOJI_STYLE}|\u200d{_PICTURE})*
       | [.!?]+ | -+ | \S""",
    re.IGNORECASE | re.VERBOSE,
)
_CONTRACTION = re.compile(
    r"""(ai|are|ca|could|did|do|does|had|has|have|is|might|must|need|sha|should|was|were|wo|would)(n'?t|'nt)
      | (can)(not) | (.+)('(?:s|m|d|ll|re|ve)|n't) | (i)(m|ve) | (you|they)(re|ve) | (that|there|what)(s)""",
    re.VERBOSE,
)
_FULL_VERBS = {"ai": "is", "ca": "can", "sha": "shall", "wo": "will"}
_FULL_ENDINGS = {"nt": "not", "m": "am", "re": "are", "ve": "have", "ll": "will", "d": "would", "s": "'s"}
_PLAIN_MARKS = str.maketrans("‘’“”–—", "''\"\"--")


class Token(NamedTuple):
    """`space_before` is False for a text's first token."""

    text: str
    norm: str
    space_before: bool


@dataclass(frozen=True)
class Tokens:
    """Many texts as norms: text `i` is `[words[j] for j in ids[offsets[i]:offsets[i + 1]]]`."""

    words: list[str]  # Distinct.
    ids: np.ndarray  # int32
    offsets: np.ndarray  # int64

    @classmethod
    def of(cls, texts: Sequence[Sequence[str]]) -> "Tokens":
        numbers: dict[str, int] = {}
        ids = np.array([numbers.setdefault(norm, len(numbers)) for norm in chain(*texts)], np.int32)
        return cls([*numbers], ids, offsets_of(np.array([*map(len, texts)], np.int64)))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[list[str]]:
        return ([self.words[id] for id in self.ids[start:end]] for start, end in pairwise(self.offsets))

    def select(self, texts: np.ndarray) -> "Tokens":
        """The chosen texts, in the order given."""
        starts = self.offsets[texts]
        lengths = self.offsets[texts + 1] - starts
        offsets = offsets_of(lengths)
        return Tokens(self.words, self.ids[np.arange(offsets[-1]) + (starts - offsets[:-1]).repeat(lengths)], offsets)

    def where(self, test: Callable[[str], bool]) -> np.ndarray:
        """(tokens,): those whose norm passes the test, which is asked once for each distinct word."""
        return np.fromiter(map(test, self.words), bool, len(self.words))[self.ids]

    def chunks(self) -> Iterator[tuple[slice, slice, "Tokens"]]:
        """Runs of whole texts, to bound scratch memory: which texts, which tokens, and the run.

        A run lists only its own words, so that work on each distinct word stays in step with its size.
        """
        for first, last in spans(np.diff(self.offsets), CHUNK_TOKENS):
            offsets = self.offsets[first : last + 1]
            place = slice(offsets[0], offsets[-1])
            used = np.zeros(len(self.words), bool)
            used[self.ids[place]] = True
            words, ids = [self.words[id] for id in np.flatnonzero(used).tolist()], used.cumsum(dtype=np.int32) - 1
            yield slice(first, last), place, Tokens(words, ids[self.ids[place]], offsets - offsets[0])


def split(text: str) -> list[Token]:
    """The words, numbers, emoji and marks of one text."""
    return [
        Token(written, norm, place > 0 and at == 0)
        for place, run in enumerate(text.split())
        for at, (written, norm) in enumerate(_split_run(run))
    ]


def norms(text: str) -> list[str]:
    return [norm for run in text.split() for _, norm in _split_run(run)]


def is_word(norm: str) -> bool:
    """As against a mark or an emoji. A number is a word."""
    return norm[0].isalnum() or norm[-1].isalnum()


def is_address(norm: str) -> bool:
    """A link, an e-mail address or a handle."""
    return ("@" in norm or "." in norm) and bool(_IS_ADDRESS.fullmatch(norm))


def tokenize(texts: pa.Array) -> Tokens:
    """The norms of a column of texts, with the distinct words in sorted order."""
    parts = map_chunks(lambda chunk, _: _runs_of(chunk), texts)
    distinct = pa.chunked_array([runs for runs, _, _ in parts])
    runs = pc.unique(distinct)
    numbers = np.split(pc.index_in(distinct, runs).to_numpy(), np.cumsum([len(runs) for runs, _, _ in parts[:-1]]))
    by_run = pa.array(map(norms, runs.to_pylist()), pa.large_list(pa.large_string()), size=len(runs))
    words = pc.unique(by_run.values).sort()
    ids_by_run = pa.LargeListArray.from_arrays(by_run.offsets, pc.index_in(by_run.values, words))
    ids, lengths = [], []
    for renumber in numbers:
        _, local_ids, run_offsets = parts.pop(0)  # Popping frees each chunk as the result grows.
        found = ids_by_run.take(renumber[local_ids])
        ids.append(found.values.to_numpy())
        lengths.append(np.diff(found.offsets.to_numpy()[run_offsets]))
    return Tokens(words.to_pylist(), np.concatenate(ids), offsets_of(np.concatenate(lengths)))


def _runs_of(texts: pa.Array) -> tuple[pa.Array, np.ndarray, np.ndarray]:
    """A chunk's distinct runs, the number of each run in order, and where each text's runs start."""
    runs = pc.ascii_split_whitespace(pc.ascii_lower(texts))
    encoded = runs.flatten().dictionary_encode()
    return encoded.dictionary, encoded.indices.to_numpy(), runs.offsets.to_numpy()


@lru_cache(1 << 16)
def _split_run(run: str) -> tuple[tuple[str, str], ...]:
    """Each token as written, and its norm: '(Isn't' has three."""
    if run.isalpha() and run.isascii():
        return tuple(_parts(run))
    return tuple(part for token in _TOKEN.findall(run) for part in _parts(token))


def _parts(token: str) -> list[tuple[str, str]]:
    norm = token.lower().translate(_PLAIN_MARKS)
    if is_address(norm):
        return [(token, norm)]
    if not is_word(norm):
        return [(token, _plain_mark(norm))]
    if norm[0] == "'" or norm == "n't":
        return [(token, _full_ending(norm))]
    if not (contraction := _CONTRACTION.fullmatch(norm)):
        return [(token, norm)]
    head, ending = filter(None, contraction.groups())
    full = _full_ending(ending)
    return [
        (token[: -len(ending)], _FULL_VERBS.get(head, head) if full == "not" else head),
        (token[-len(ending) :], full),
    ]


def _full_ending(ending: str) -> str:
    return _FULL_ENDINGS.get(ending.replace("'", ""), ending)


def _plain_mark(mark: str) -> str:
    if mark[0] in ".!?":
        return "?" if "?" in mark else "!" if "!" in mark else "..." if len(mark) > 1 else "."
    return "-" if mark[0] == "-" else re.sub(_EMOJI_STYLE, "", mark) or mark
