"""Reviews to sentences, by sentencex, with a few rules for the ways in which reviews differ from edited prose."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import sentencex

from toplabel_torch.batching import each, map_chunks, matches, update
from toplabel_torch.corpus.boundaries import mark_starts

MAX_WORDS = 80
_WINDOW = 2000  # Characters.
# The chance that a missing stop must have: where the writer used none, and where they did.
LIKELY, SURE = 0.5, 0.8

CUT = "\x00"
# Ends that sentencex misses. The optional spaces are for tokenised text: "why ? !".
_SURE_END = "|".join(
    [
        r"\n|[。！？]+",
        r"[.!?](?: ?[\p{So}\p{Sk}\x{fe0f}\x{200d}])+ ",  # Emoji belong to the sentence that they follow.
        r"[!?](?: ?[.!?])* ",  # It reads on if lower case or "I" comes next.
        r"\b(?:me|ok|OK)\. ",  # It takes these for Maine and Oklahoma.
    ]
)
_END_BEFORE_CAPITAL = r"((?:\betc|\.)\. )(\p{Lu})"
# sentencex panics on some of these before a stop.
_ODD_SPACE = r"[\x{85}\x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}]"
_LIST_NUMBER = r"^\s*\(?[0-9]{1,2}\. +$"
_PLAIN = r"(?:[^ ]*[^ .!?,;:] +)"  # A word with no mark after it.
_NO_MARKS = rf"^ *{_PLAIN}{{4,}}[^ ]*[^\s.!?]\s*$"
_ONLY_COMMAS = rf"^(?:[^.!?]*[,;:] +)?{_PLAIN}{{12}}[^.!?]*$"
_ONLY_LAST_STOP = rf"^ *{_PLAIN}{{15,}}[^ ]*[.!?]\s*$"
_LONG_STRETCH, _ENDLESS_STRETCH = (rf"(?:^|[.!?,;:] +){_PLAIN}{{{words}}}" for words in (35, 45))
# A box, a bullet or a label belongs with the words after it.
_LEADS_IN = r"(?:[☐□◻⬜🔲🔳○◯⚪☑☒✅✔✓■◼⬛🔘●◉⚫•:]|[\[(][ xX✓✔]?[\])]|[\[(])"
_CONJUNCTIONS = frozenset({"and", "but", "so", "because", "although", "however", "which", "then", "-"})


def split_sentences(texts: pa.Array) -> tuple[np.ndarray, pa.Array]:
    """The row and the text of each sentence, in reading order. A blank row has none.

    A newline always ends a sentence, so hard-wrapped text goes through `clean` first.
    """
    rows, sentences = zip(*map_chunks(_split_chunk, texts), strict=True)
    return np.concatenate(rows), pa.concat_arrays(sentences)


def _split_chunk(texts: pa.Array, first_row: int) -> tuple[np.ndarray, pa.Array]:
    texts = pc.replace_substring_regex(texts, _ODD_SPACE, " ")
    rows, lines = cut(pc.replace_substring(texts, "\n", f"\n{CUT}"), np.arange(first_row, first_row + len(texts)))
    lines = _mark_where(lines, f"{_NO_MARKS}|{_ONLY_COMMAS}", LIKELY)
    lines = _mark_where(lines, _ONLY_LAST_STOP, SURE)
    marked = pc.replace_substring_regex(lines, _SURE_END, rf"\0{CUT}")
    marked = pc.replace_substring_regex(marked, _END_BEFORE_CAPITAL, rf"\1{CUT}\2")
    rows, passages = cut(marked, rows)
    rows, pieces = cut(each(_mark_sentences)(passages), rows)
    starts = np.flatnonzero(~_continues(pieces, rows))
    groups = pa.LargeListArray.from_arrays(np.append(starts, len(pieces)), pieces)
    sentences = pc.utf8_trim_whitespace(pc.binary_join(groups, pa.scalar("", pieces.type)))
    rows, sentences = cut(_mark_where(sentences, _ENDLESS_STRETCH, LIKELY), rows[starts])
    rows, sentences = cut(_mark_where(sentences, _LONG_STRETCH, SURE), rows)
    sentences = pc.utf8_trim_whitespace(sentences)
    return cut(update(sentences, _may_run_on(sentences), each(_mark_run_on)), rows)


def cut(texts: pa.Array, rows: np.ndarray) -> tuple[np.ndarray, pa.Array]:
    """Split at each CUT mark, giving every piece its row."""
    lists = pc.split_pattern(texts, CUT)
    pieces = lists.flatten()
    filled = pc.binary_length(pieces).to_numpy() > 0
    return rows[pc.list_parent_indices(lists).to_numpy()][filled], pieces.filter(filled)


def _mark_where(texts: pa.Array, pattern: str, threshold: float) -> pa.Array:
    """Mark the missing stops of the texts that match. The rest never meet the model."""
    return update(texts, matches(texts, pattern), lambda chosen: _mark_starts(chosen, threshold))


def _mark_starts(texts: pa.Array, threshold: float) -> pa.Array:
    return pc.replace_substring_regex(mark_starts(texts, CUT, threshold), f"({_LEADS_IN} ){CUT}", r"\1")


def _mark_sentences(passage: str) -> str:
    """A window at a time, since sentencex takes quadratic time over some runs of quotation marks."""
    windows = (passage[start : start + _WINDOW] for start in range(0, len(passage), _WINDOW))
    return "".join(CUT.join(sentencex.segment("en", window)) for window in windows)


def _continues(pieces: pa.Array, rows: np.ndarray) -> np.ndarray:
    """Whether each piece belongs with the piece before it: stray marks and list numbers are not sentences."""
    first = np.diff(rows, prepend=-1) > 0
    wordless = ~matches(pieces, r"[\pL\pN]")
    leads_in = wordless & first | matches(pieces, _LIST_NUMBER)
    return (wordless | np.roll(leads_in, 1)) & ~first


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
