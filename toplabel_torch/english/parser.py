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


Span = tuple[int, int]
Row = tuple[int, ...]  # A form, four spans, and whether it is complete.

_ENDING = "(?P<adjuncts> adjuncts) (?P<complete> (?= closing))?"
_DESCRIPTION = "(?P<quality> quality) | (?P<identity> identity)"
_PREDICATE = pattern(f"<ALSO>? ((?P<copula> copula) <ALSO>? ({_DESCRIPTION}) | (?P<action> action)) {_ENDING}")
_NEXT_DESCRIPTION = pattern(f"<ALSO>? ({_DESCRIPTION}) {_ENDING}")
_FRAGMENT = pattern(f"(?! adjectives noun | <VBG>) ((?P<action> action | <VB> complements) | {_DESCRIPTION}) {_ENDING}")
# A subject does not start inside a phrase. Where a clause opens without one, the empty alternative matches.
_CLAUSE = pattern(
    """(?<! <BE|IN|OF|TO|DT|A|THIS|SOME|NO|PRP$|JJ|NN|NNS|POS|CD>)
       (?P<first> subject) (<AND> (?P<second> noun_phrase))? (?= adverb* <NOT>? finite)
       | opening"""
)
_JOINT = pattern("<,>? <AND|BUT> | <,>")
_DESCRIBED = pattern("(?P<absence> absence) | (?P<adjectives> adjectives) (?P<noun> compound)")
_ADJECTIVE = pattern("adjective")
_CLOSING = pattern("closing | prepositional")
_FORMS = {"quality": Form.QUALITY, "identity": Form.IDENTITY, "action": Form.ACTION}


def parse(tokens: Tokens, tags: np.ndarray) -> Parse:
    """`tags` is from `tag_tokens`. For a large corpus, call it on each of `tokens.chunks()`."""
    lines = symbol_lines(tokens, tags)
    clauses = [*_clauses(lines)]
    taken = {row[6] for row in clauses if row[0] == Form.QUALITY}
    rows = np.fromiter(chain(*clauses, *_noun_phrases(lines, taken)), np.int64).reshape(-1, 10)
    rows = rows[np.argsort(rows[:, 5], kind="stable")]
    # Each line's end takes up a place in `lines`, and none among the tokens.
    text = (tokens.offsets + np.arange(len(tokens.offsets))).searchsorted(rows[:, 5], "right") - 1
    subject, copula, predicate, adjuncts = np.split(rows[:, 1:9] - text[:, None], 4, axis=1)
    denied = np.append(0, negated(tokens).cumsum())
    is_negated = (denied[predicate[:, 1]] > denied[predicate[:, 0]]) | (rows[:, 0] == Form.ABSENCE)
    mood = moods(tokens)[predicate[:, 1] - 1]
    return Parse(text, rows[:, 0], subject, copula, predicate, adjuncts, rows[:, 9] > 0, is_negated, mood)


def _clauses(lines: str) -> Iterator[Row]:
    """What each subject is said to be or to do."""
    at = 0
    while at < len(lines) and (clause := _CLAUSE.search(lines, at)):
        at = max(clause.end(), clause.start() + 1)
        subjects = [clause.span(name) for name in ("first", "second") if clause[name]]
        first = (_PREDICATE if subjects else _FRAGMENT).match(lines, clause.end())
        for copula, found in _predicates(lines, first):
            at, name = found.end(), next(filter(found.groupdict().get, _FORMS))
            nothing = (found.start(),) * 2
            said = (*(copula or nothing), *found.span(name), *found.span("adjuncts"), found["complete"] is not None)
            yield from ((_FORMS[name], *subject, *said) for subject in subjects or [nothing])


def _predicates(lines: str, found: re.Match[str] | None) -> Iterator[tuple[Span | None, re.Match[str]]]:
    """A predicate and those joined to it, each with the copula that it has or shares: "was clean and quiet"."""
    copula = None
    while found:
        groups = found.groupdict()
        copula = found.span("copula") if groups.get("copula") else None if groups.get("action") else copula
        yield copula, found
        if not (joint := _JOINT.match(lines, found.end())):
            return
        goes_on = not groups.get("action") and _NEXT_DESCRIPTION.match(lines, joint.end())
        found = goes_on or _PREDICATE.match(lines, joint.end())


def _noun_phrases(lines: str, taken: set[int]) -> Iterator[Row]:
    """What a noun phrase says by itself. `taken` holds the ends of the adjectives that belong to another subject."""
    for found in _DESCRIBED.finditer(lines):
        start, end = found.span()
        rest = (end, end, _CLOSING.match(lines, end) is not None)
        if found["absence"]:
            yield Form.ABSENCE, start + 1, end, start, start, start, start + 1, *rest
            continue
        for adjective in _ADJECTIVE.finditer(lines, *found.span("adjectives")):
            if adjective.end() not in taken:
                yield Form.ATTRIBUTE, *found.span("noun"), start, start, *adjective.span(), *rest
