"""Texts as tuples of tagged words, for code that reads a few sentences closely."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple, TypeAlias

import numpy as np

from toplabel_torch.english.negation import negated
from toplabel_torch.english.tagger import TAGS, tag_tokens
from toplabel_torch.english.tokens import Token, Tokens, split

_NAMES = {"NN": "NNP", "NNS": "NNPS"}


class Word(NamedTuple):
    """A token as written, with its norm and its Penn Treebank tag. `negated` marks the scope of a negator."""

    text: str
    norm: str
    tag: str
    space_before: bool = True
    negated: bool = False

    @classmethod
    def of(cls, text: str, tag: str) -> "Word":
        return cls(text, text.lower(), tag)


Words: TypeAlias = tuple[Word, ...]


class Reading(NamedTuple):
    """The same texts as arrays and as words."""

    tokens: Tokens
    tags: np.ndarray
    texts: list[Words]


def read_all(texts: Iterable[str]) -> Reading:
    """Much quicker than `read` on each."""
    written = [*map(split, texts)]
    tokens = Tokens.of([[token.norm for token in text] for text in written])
    tags = tag_tokens(tokens)
    marks = zip(map(TAGS.__getitem__, tags.tolist()), negated(tokens).tolist(), strict=True)
    return Reading(tokens, tags, [_words(text, islice(marks, len(text))) for text in written])


@lru_cache(1 << 13)
def read(text: str) -> Words:
    return read_all([text]).texts[0]


def join(words: Iterable[Word]) -> str:
    """The text of these words, with single spaces."""
    return "".join(" " * word.space_before + word.text for word in words).lstrip()


def spelt_out(word: Word) -> Word:
    """Half of a contraction as a word that can stand anywhere: "ca" and "n't" become "can" and "not"."""
    if word.text.lower().replace("’", "'") == word.norm or not word.norm.isalpha():
        return word
    return word._replace(text=word.norm, space_before=True)


def _words(tokens: Sequence[Token], marks: Iterable[tuple[str, bool]]) -> Words:
    """The tagger sees no capitals. One marks a name, except in a headline or where a sentence opens."""
    headline = sum(token.text[0].isupper() for token in tokens) > sum(token.text[0].islower() for token in tokens)
    words, opens = [], True
    for (text, norm, space_before), (tag, denied) in zip(tokens, marks, strict=True):
        is_name = tag in _NAMES and not (opens or headline) and text.istitle()
        words.append(Word(text, norm, _NAMES[tag] if is_name else tag, space_before, denied))
        opens = tag in (".", ":", "(", '"')
    return tuple(words)
