"""The one parser: a clause's subjects, what is said of each, and whether that is negated, wished for or asked.

It reads a whole corpus as arrays. `statements.py` gives the same as objects, for a few sentences at a time.
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from itertools import chain
from typing import NamedTuple

import numpy as np

from toplabel_torch.english.grammar import pattern
from toplabel_torch.english.moods import moods
from toplabel_torch.english.negation import negated
from toplabel_torch.english.tokens import Tokens
from toplabel_torch.english.word_classes import symbol_lines


class Form(IntEnum):
    QUALITY = 0  # The room was [very clean].
    IDENTITY = 1  # It is [a waste of money].
    ACTION = 2  # The battery [does not last].
    ATTRIBUTE = 3  # [Friendly] staff.
    ABSENCE = 4  # There was [no] hot water.


class Parse(NamedTuple):
    """A row for each statement, in reading order. A span is (statements, 2): places among all the tokens."""

    text: np.ndarray
    form: np.ndarray
    subject: np.ndarray  # Empty where it is left out: "Works great".
    copula: np.ndarray  # Empty where there is none.
    predicate: np.ndarray
    adjuncts: np.ndarray  # The prepositional phrases after the predicate: "broke [after a week]".
    complete: np.ndarray  # Whether the clause ends there. If not, what follows may change the meaning.
    negated: np.ndarray
    mood: np.ndarray


Row = tuple[int, ...]  # A form, four spans, and whether it is complete.


def _predicate(before: str, copula: str, action: str = "action") -> re.Pattern[str]:
    """The groups are the same, and in the same order, wherever a predicate stands."""
    return pattern(
        f"""{before} <ALSO>? ((?P<copula> copula){copula} <ALSO>? ((?P<quality> quality) | (?P<identity> identity))
                              | (?P<action> {action}))
            (?P<adjuncts> adjuncts) (?P<complete> (?= closing))?"""
    )


_PREDICATE = _predicate("", copula="")
_AFTER_ACTION = _predicate("joint", copula="")
_AFTER_DESCRIPTION = _predicate("joint", copula="?")
_FRAGMENT = _predicate("(?! adjectives noun | <VBG>)", copula="?", action="action | <VB> complements")
# A subject does not start inside a phrase. Where a clause opens without one, the match is empty.
_CLAUSE = pattern(
    """(?<! <BE|IN|OF|TO|DT|A|THIS|SOME|NO|PRP$|JJ|NN|NNS|POS|CD>)
       (?P<first> subject) (<AND> (?P<second> noun_phrase))? (?= adverb* <NOT>? finite)
       | opening (?= action | quality | identity | copula | <VB>)"""
)
_DESCRIBED = pattern("(?P<absence> absence) | (?P<adjectives> adjectives) (?P<noun> compound)")
_ADJECTIVE = pattern("adjective")
_CLOSING = pattern("closing | prepositional")
_QUALITY, _IDENTITY, _ACTION, _ATTRIBUTE, _ABSENCE = map(int, Form)  # Plain numbers are quicker in the loops.


def parse(tokens: Tokens, tags: np.ndarray) -> Parse:
    """`tags` is from `tag_tokens`. For a large corpus, call it on each of `tokens.chunks()`."""
    lines = symbol_lines(tokens, tags)
    clauses = [*_clauses(lines)]
    taken = {row[6] for row in clauses if row[0] == _QUALITY}
    rows = np.fromiter(chain(*clauses, *_noun_phrases(lines, taken)), np.int64).reshape(-1, 10)
    rows = rows[np.argsort(rows[:, 5], kind="stable")]
    # Each line's end takes up a place in `lines`, and none among the tokens.
    text = (tokens.offsets + np.arange(len(tokens.offsets))).searchsorted(rows[:, 5], "right") - 1
    subject, copula, predicate, adjuncts = np.split(rows[:, 1:9] - text[:, None], 4, axis=1)
    denied = np.append(0, negated(tokens).cumsum())
    is_negated = (denied[predicate[:, 1]] > denied[predicate[:, 0]]) | (rows[:, 0] == _ABSENCE)
    mood = moods(tokens)[predicate[:, 1] - 1]
    return Parse(text, rows[:, 0], subject, copula, predicate, adjuncts, rows[:, 9] > 0, is_negated, mood)


def _clauses(lines: str) -> Iterator[Row]:
    """What each subject is said to be or to do. Joined predicates may share a copula: "was clean and quiet"."""
    at = 0
    while clause := _CLAUSE.search(lines, at):
        start, end = clause.span()
        subjects = [clause.span("first"), clause.span("second")] if clause["second"] else [(start, end)]
        found, copula, at = (_PREDICATE if end > start else _FRAGMENT).match(lines, end), None, max(end, start + 1)
        while found:
            _, own_copula, quality, identity, action, adjuncts, complete = found.regs
            form = _ACTION if action[0] >= 0 else _QUALITY if quality[0] >= 0 else _IDENTITY
            predicate, at = max(quality, identity, action), found.end()
            copula = own_copula if own_copula[0] >= 0 else None if form == _ACTION else copula
            for subject in subjects:
                yield form, *subject, *(copula or predicate[:1] * 2), *predicate, *adjuncts, complete[0] >= 0
            found = (_AFTER_ACTION if form == _ACTION else _AFTER_DESCRIPTION).match(lines, at)


def _noun_phrases(lines: str, taken: set[int]) -> Iterator[Row]:
    """What a noun phrase says by itself. `taken` holds the ends of the adjectives that belong to another subject."""
    for found in _DESCRIBED.finditer(lines):
        start, end = found.span()
        rest = (end, end, _CLOSING.match(lines, end) is not None)
        if found["absence"]:
            yield _ABSENCE, start + 1, end, start, start, start, start + 1, *rest
            continue
        for adjective in _ADJECTIVE.finditer(lines, *found.span("adjectives")):
            if adjective.end() not in taken:
                yield _ATTRIBUTE, *found.span("noun"), start, start, *adjective.span(), *rest
