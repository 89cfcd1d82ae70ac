"""What a sentence says without a whole clause: "Friendly staff", "Works great", "... broke after a month"."""

import re
from collections.abc import Iterator

from toplabel_torch.english.stopwords import NEGATORS, word_set
from toplabel_torch.labelers.fused.letters import Spelling, spell
from toplabel_torch.labelers.fused.statements import Statement, predicates
from toplabel_torch.records import Sentence

# After one of these, "a quiet room" may be a room that the writer never had.
_UNREAL = NEGATORS | word_set(
    """
    ask asked asking could expecting hoping looking may might need needed needs prefer promised request requested
    should than want wanted wants will would 'd 'll
    """
)
_DESCRIBED = re.compile(r"(?:^|(?<=[,.CbBHV]))[Da]?((?:L*J(?:,?C|,)?){0,2}L*J)(N{1,3})(?=[,.Cb]|I[DdaJN]|$)")
_ADJECTIVE = re.compile("L*J")
_AFTER_COPULA = re.compile(r"B(?:L*J[,C]+)*$")
_PAIR = re.compile(r"D?(N{1,2})CD?(N{1,2})B(L*J)(?=\.|$)")
_FAILED = re.compile(r"^([Dd]?J?N{1,3}|[Pd]|)(V[GU]?)(?=I)")
_SOON = re.compile(r"(?:after|within) (?:\w+ ){0,4}(?:day|week|month|year|use)s?\b")


def implied(sentence: Sentence) -> list[Statement]:
    spelling = spell(sentence.text)
    readers = (_described, _paired, _subjectless, _timed)
    return [statement for read in readers for statement in read(spelling, sentence.id)]


def _described(spelling: Spelling, source: int) -> Iterator[Statement]:
    """An adjective before its noun says what it would say after a copula."""
    _, texts, letters = spelling
    for phrase in _DESCRIBED.finditer(letters):
        if not _UNREAL.isdisjoint(texts[: phrase.end()]):
            return
        adjectives = [*_ADJECTIVE.finditer(letters, *phrase.span(1))]
        # In "the room was clean, great view", only the last one is surely the noun's.
        for found in adjectives[-1:] if _AFTER_COPULA.search(letters, 0, phrase.start(1)) else adjectives:
            noun, quality = texts[slice(*phrase.span(2))], texts[slice(*found.span())]
            yield Statement(noun, ("is",), quality, found[0], "VBZ", source, implied=True)


def _paired(spelling: Spelling, source: int) -> Iterator[Statement]:
    """If the lid and the handle are flimsy, each of them is."""
    _, texts, letters = spelling
    if (pair := _PAIR.match(letters)) and texts[pair.end(2)] in ("are", "were"):
        for noun in (texts[slice(*pair.span(1))], texts[slice(*pair.span(2))]):
            yield Statement(noun, ("is",), texts[slice(*pair.span(3))], pair[3], "VBZ", source, implied=True)


def _subjectless(spelling: Spelling, source: int) -> Iterator[Statement]:
    """A review that opens with a verb or an adjective has left out "it" or "it is"."""
    words, texts, letters = spelling
    if letters:
        for copula, span in predicates("PB" + letters, 2, slice(1, 2)):
            own = slice(span.start - 2, span.stop - 2)
            verb = ("is",) if copula.stop else ()
            yield Statement(("it",), verb, texts[own], letters[own], words[own.start].tag, source, implied=True)


def _timed(spelling: Spelling, source: int) -> Iterator[Statement]:
    """What broke after a week and what broke after a year both broke."""
    words, texts, letters = spelling
    found = _FAILED.match(letters)
    if found and words[found.start(2)].tag == "VBD" and _SOON.match(" ".join(texts[found.end() :])):
        subject, deed = texts[: found.end(1)], texts[slice(*found.span(2))]
        yield Statement(subject or ("it",), (), deed, found[2], "VBD", source, implied=not subject)
