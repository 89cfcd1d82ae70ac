"""The user's sentiment lexicon: MPQA's .tff file, or a table of word and polarity."""

import math
import re
import unicodedata
from collections import defaultdict
from pathlib import Path

import pandas as pd

from toplabel_torch.errors import InputError
from toplabel_torch.reading.cells import as_strings
from toplabel_torch.reading.delimited import read_delimited
from toplabel_torch.reading.names import plain
from toplabel_torch.reading.streams import naming, whole_text
from toplabel_torch.reading.tables import READERS, kind

_SIGNS = {
    **dict.fromkeys(("positive", "pos", "weakpos", "strongpos", "+"), (1.0,)),
    **dict.fromkeys(("negative", "neg", "weakneg", "strongneg", "-"), (-1.0,)),
    **dict.fromkeys(("neutral", "neu"), (0.0,)),
    "both": (1.0, -1.0),
}
_WORD_NAMES = ("word", "word1", "words", "term", "token", "lemma")
_POLARITY_NAMES = ("polarity", "priorpolarity", "sentiment", "valence", "score", "value", "label")
_MPQA_ENTRY = re.compile(r"\bword1=(\S+).*?\bpriorpolarity=(\w+)")


def read_lexicon(path: str | Path) -> dict[str, float]:
    """Lower-case word to +1.0, -1.0 or 0.0 (neutral). Words whose entries disagree are left out."""
    with naming(path):
        signs: defaultdict[str, set[float]] = defaultdict(set)
        for word, polarity in _entries(Path(path)):
            if not _signs(polarity):
                raise InputError(
                    f"the polarity of {word[:40]!r} is {polarity[:40]!r}; use positive, negative, neutral or a number"
                )
            signs[_folded(word)].update(_signs(polarity))
        lexicon = {word: found.pop() for word, found in signs.items() if len(found) == 1}
        if not any(lexicon.values()):
            raise InputError("the lexicon has no positive or negative words")
    return lexicon


def _folded(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).strip().lower()


def _signs(polarity: str) -> tuple[float, ...]:
    written = _folded(polarity).rstrip(".").replace("−", "-")
    try:
        number = float(written.replace(",", "."))
    except ValueError:
        return _SIGNS.get(written, ())
    return () if math.isnan(number) else (float((number > 0) - (number < 0)),)


def _entries(path: Path) -> list[tuple[str, str]]:
    if kind(path) not in READERS and "priorpolarity=" in (text := whole_text(path)):
        return _mpqa_entries(text)
    frame = READERS.get(kind(path), read_delimited)(path, [])
    if frame.empty and not any(map(_signs, map(str, frame.columns))):
        return []
    columns = [[str(name), *as_strings(values).fillna("")] for name, values in frame.items()]
    if len(frame) == 1 and all(_signs(column[1]) for column in columns):  # {"good": 1, "bad": -1}
        return [(word, polarity) for word, polarity in columns]
    if len(columns) == 1:  # separated by spaces
        parts = pd.Series(columns[0]).str.strip().str.rpartition(" ")
        columns = [list(parts[0]), list(parts[2])]
    words, polarities = _word_and_polarity(columns)
    # Without a header, the first entry may have been taken for one.
    first = 0 if _signs(polarities[0]) and words[0] != "column" else 1
    entries = zip(words[first:], polarities[first:], strict=True)
    return [(word, polarity) for word, polarity in entries if word.strip()]


def _mpqa_entries(text: str) -> list[tuple[str, str]]:
    entries = []
    for number, line in enumerate(text.split("\n"), 1):
        if match := _MPQA_ENTRY.search(line):
            entries.append((match[1], match[2]))
        elif "word1=" in line:
            raise InputError(f"line {number:,} has no priorpolarity")
    return entries


def _word_and_polarity(columns: list[list[str]]) -> tuple[list[str], list[str]]:
    """Each column is its name, then its cells. Usual names win, then the leftmost that fits."""
    polar: list[list[str]] = []
    other: list[list[str]] = []
    for column in columns:
        cells = [cell for cell in column[1:] or column if cell.strip()]
        if cells:
            is_polar = 2 * sum(bool(_signs(cell)) for cell in cells) > len(cells)
            (polar if is_polar else other).append(column)
    if not polar or not other:
        raise InputError("a lexicon needs a column of words and one of polarities (positive, negative, or numbers)")
    words = max(other, key=lambda column: plain(column[0]) in _WORD_NAMES)
    # Row numbers are not polarities, so a column of both signs comes before one of a single sign.
    polarities = max(polar, key=lambda c: (plain(c[0]) in _POLARITY_NAMES, (-1.0,) in map(_signs, c)))
    return words, polarities
