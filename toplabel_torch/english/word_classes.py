"""The classes that the grammar is written over: Penn Treebank tags, with some function words set apart.

Each class has a one-character symbol, so that a text is a string and a rule of the grammar a regular expression.
"""

from collections.abc import Iterable

import numpy as np

from toplabel_torch.english.tagger import TAGS
from toplabel_torch.english.tokens import Tokens
from toplabel_torch.english.words import Word

# A word with a tag after it belongs to the class only under that tag.
_FUNCTION_WORDS = {
    "BE": "am is are was were 's/VBZ",
    "BEEN": "be been being",
    "HAVE": "has have had",
    "DO": "do does did",
    "NOT": "not never hardly barely rarely scarcely",
    "NO": "no",
    "A": "a an",
    "SOME": "few fewer less/JJR many more/JJR most/JJS much/JJ other own same several such",
    "THIS": "this these those that/DT",
    "DEGREE": "absolutely always completely extremely fairly highly incredibly pretty/RB quite rather really so super "
    "that/RB totally truly very way/RB",
    "TOO": "too",
    "ALSO": "also",
    "AND": "and &",
    "BUT": "although but however though yet",
    "OF": "of",
    "THAN": "than",
    "WORTH": "worth",
    "SINCE": "because since that/WDT which",
    "THAT": "that/IN",
    "WHEN": "except if once till unless until when whenever while whilst",
}
_BY_WORD = {word: name for name, words in _FUNCTION_WORDS.items() for word in words.split()}
_ROWS = {norm: row for row, norm in enumerate(dict.fromkeys(["", *(word.partition("/")[0] for word in _BY_WORD)]))}
_NAMES = {"NNP": "NN", "NNPS": "NNS"}

# Latin-1's upper half holds nothing that a regular expression treats specially.
SYMBOLS = {name: chr(0xA1 + number) for number, name in enumerate([*TAGS, *_FUNCTION_WORDS])}


def class_of(norm: str, tag: str) -> str:
    return _BY_WORD.get(f"{norm}/{tag}") or _BY_WORD.get(norm) or _NAMES.get(tag, tag)


_TABLE = np.array([[ord(SYMBOLS[class_of(norm, tag)]) for tag in TAGS] for norm in _ROWS], np.uint8)


def symbols(words: Iterable[Word]) -> str:
    return "".join(SYMBOLS[class_of(word.norm, word.tag)] for word in words)


def symbol_lines(tokens: Tokens, tags: np.ndarray) -> str:
    """A line for each text, with a symbol for each token."""
    rows = np.array([_ROWS.get(norm, 0) for norm in tokens.words], np.uint8)
    return np.insert(_TABLE[rows[tokens.ids], tags], tokens.offsets[1:], ord("\n")).tobytes().decode("latin-1")
