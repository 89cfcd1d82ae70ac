"""Reviews to sentences: cut at every possible end, then rejoin where the two sides say it was none."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toplabel_torch.batching import each, map_chunks, matches, update

MAX_WORDS = 80

CUT = "\x00"
# Emoji after a stop belong to the sentence that they follow.
_POSSIBLE_END = r"""[.!?](?: [.!?])*["')\]]*(?: ?[\p{So}\p{Sk}\x{fe0f}\x{200d}])*[ \t]+\n*|\n+|[。！？]+"""

# The optional space before a stop is for tokenised text: "mr . grant".
_LEADS_IN = r"(?i)\b(?:mr|mrs|ms|dr|prof|mt|vs|v|cf|approx|appx|esp|incl|e ?\. ?g|i ?\. ?e|eg|ie|p\.s|a\.k\.a) ?\. +$"
_NAME_PART = r"(?:^|[ .(])(?:[A-HJ-Z]|(?i:st|ste|ft|jr|sr|lt|sgt|capt|col|gen|bros))\. +$"
_ABBREVIATION = (
    r"(?i)(?:^|[^\pL'])(?:[a-z]|etc|ect|[ap]m|mins?|hrs?|secs?|yrs?|mos?|wks?|oz|lbs?|qts?|gal|tsp|tbsp|sq|ft"
    r"|st|ave|blvd|rd|apt|dept|inc|ltd|co|corp|jr|sr|max|temp|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec"
    r"|mon|tues?|wed|thurs?|fri|[0-9] ?in) ?\. +$"
)
_NUMBER_SIGN = r"(?i)\b(?:no|nr|vol|rm|pp?)\. +$"
_PAUSE = r"""(?:\. ?\.|[.!?]["')\]]+) +$"""
_LIST_NUMBER = r"^\s*\(?[0-9]{1,2}\. +$"
_OPENER = (
    r"^(?:A|After|All|Also|And|As|But|For|He|However|I|If|In|It|My|No|Not|On|Our|She|So|That|The|There|They"
    r"|This|Very|We|When|You)[ ',]"
)
_CONJUNCTIONS = frozenset({"and", "but", "so", "because", "although", "however", "which", "then", "-"})


def split_sentences(texts: pa.Array) -> tuple[np.ndarray, pa.Array]:
    """The row and the text of each sentence, in reading order. A blank row has none.

    A newline always ends a sentence, so hard-wrapped text goes through `clean` first.
    """
    rows, sentences = zip(*map_chunks(_split_chunk, texts), strict=True)
    return np.concatenate(rows), pa.concat_arrays(sentences)


def _split_chunk(texts: pa.Array, first_row: int) -> tuple[np.ndarray, pa.Array]:
    marked = pc.replace_substring_regex(texts, _POSSIBLE_END, rf"\0{CUT}")
    rows, pieces = cut(marked, np.arange(first_row, first_row + len(texts)))
    starts = np.flatnonzero(~_continues(pieces, rows))
    groups = pa.LargeListArray.from_arrays(np.append(starts, len(pieces)), pieces)
    sentences = pc.utf8_trim_whitespace(pc.binary_join(groups, pa.scalar("", pieces.type)))
    sentences = update(sentences, _may_run_on(sentences), each(_mark_run_on))
    return cut(sentences, rows[starts])


def cut(texts: pa.Array, rows: np.ndarray) -> tuple[np.ndarray, pa.Array]:
    """Split at each CUT mark, giving every piece its row."""
    lists = pc.split_pattern(texts, CUT)
    pieces = lists.flatten()
    filled = pc.binary_length(pieces).to_numpy() > 0
    return rows[pc.list_parent_indices(lists).to_numpy()][filled], pieces.filter(filled)


def _continues(pieces: pa.Array, rows: np.ndarray) -> np.ndarray:
    """Whether each piece belongs to the same sentence as the piece before it."""
    before, after = pieces[:-1], pieces[1:]
    first = np.diff(rows, prepend=-1) > 0
    wordless = ~matches(pieces, r"[\pL\pN]")
    lower, digit = matches(after, r"^[\p{Ll},;:)&]"), matches(after, r"^[0-9$£€(]")
    joined = (
        wordless[1:]
        | (wordless & first)[:-1]
        | matches(before, _LEADS_IN)
        | matches(before, _NAME_PART) & ~matches(after, _OPENER)
        | matches(before, _ABBREVIATION) & (lower | digit)
        | matches(before, _NUMBER_SIGN) & digit
        | matches(before, _PAUSE) & lower
    )
    continues = np.append(False, joined)[: len(pieces)] & ~first
    # A number opens a list item only where it opens a sentence: not in "room no. 7."
    continues[1:] |= matches(before, _LIST_NUMBER) & ~continues[:-1] & ~first[1:]
    return continues


def _may_run_on(sentences: pa.Array) -> np.ndarray:
    return matches(sentences, rf"^(?:\S+\s+){{{MAX_WORDS}}}|\n")


def _mark_run_on(sentence: str) -> str:
    """Mark cuts that leave at most MAX_WORDS in a piece, at the best pause past its first quarter."""
    words = sentence.split()
    pieces, start = [], 0
    while len(words) - start > MAX_WORDS:
        places = range(start + MAX_WORDS // 4, min(start + MAX_WORDS, len(words) - MAX_WORDS // 8) + 1)
        end = max(places, key=lambda place: (_pause(words[place - 1], words[place]), place))
        pieces.append(" ".join(words[start:end]))
        start = end
    return CUT.join([*pieces, " ".join(words[start:])])


def _pause(before: str, after: str) -> int:
    return 4 * before.endswith((";", "..")) + 2 * before.endswith((",", ":")) + (after in _CONJUNCTIONS)
