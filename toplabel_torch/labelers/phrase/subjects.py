"""What a conversation is about: its phrases, ranked by their expected overlap with the label a person would write."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import log

from toplabel_torch.english.grammar import pattern
from toplabel_torch.english.word_classes import SYMBOLS, symbols
from toplabel_torch.english.words import Word, Words, spelt_out
from toplabel_torch.labelers.mehdad.passages import Phrase
from toplabel_torch.labelers.phrase.salience import Talk, Turn, shares
from toplabel_torch.records import Cluster

SHORTLIST = 16
LONGEST = 5
KEY_TERMS = 15
# A phrase said once may be a slip of the tongue, and two phrases read less well than one.
SAID_ONCE, COORDINATED = 0.95, 0.92

_PHRASE = pattern(
    """(<NO> | <NOT> <A>?)? <JJ>{0,2} noun{1,3}                                   # visa application, no hot water
     | <JJ>? noun{1,2} <OF> <DT|A|PRP$>? <JJ>? noun{1,2}                          # cost of the remote
     | <NOT>? <VB|VBD|VBG|VBN|VBP|VBZ> <DT|A|PRP$>? <JJ>? noun{1,2}               # book a room"""
)
_LONE_WORD = pattern("<NOT>? <JJ|VB|VBD|VBG|VBN|VBP|VBZ>")  # The last resort, where nothing is named: "Excellent!"
_AND = Word.of("and", "CC")


def subjects(clusters: Sequence[Cluster]) -> list[list[Phrase]]:
    talks = [Talk.of(cluster) for cluster in clusters]
    return [
        rank(talk, share) or rank(talk, share, _LONE_WORD) for talk, share in zip(talks, shares(talks), strict=True)
    ]


def rank(talk: Talk, share: dict[str, float], shapes: re.Pattern[str] = _PHRASE) -> list[Phrase]:
    """Best first. A word earns its place in a phrase by raising the expected F1."""
    # People give longer talks longer labels: about two content words for a chat, and four for a meeting.
    wanted = max(0.6 * log(talk.counts.total() + 1), 1.0)

    def expected_f1(terms: frozenset[str]) -> float:
        return 2 * sum(min(wanted * share[term], 1) for term in sorted(terms)) / (len(terms) + wanted)

    key_terms = set(sorted(share, key=lambda term: -share[term])[:KEY_TERMS])
    wordings: dict[frozenset[str], dict[Words, list[int]]] = defaultdict(lambda: defaultdict(list))
    for turn in talk.turns:
        for start, end in _spans(turn, key_terms, shapes):
            terms = [term for term in turn.terms[start:end] if term]
            if len(terms) == len(set(terms)):  # Not a stammer.
                wordings[frozenset(terms)][_words(turn, start, end)].append(turn.id)

    def commonest(terms: frozenset[str]) -> Phrase:
        words, sources = max(wordings[terms].items(), key=lambda wording: len(wording[1]))
        doubt = SAID_ONCE if len(sources) == 1 and len(terms) > 1 else 1
        return Phrase(words, tuple(dict.fromkeys(sources)), doubt * expected_f1(terms))

    best = {terms: commonest(terms) for terms in sorted(wordings, key=expected_f1, reverse=True)[:SHORTLIST]}
    nominal = [
        terms for terms, found in best.items() if len(found.words) <= 2 and found.words[0].tag[:2] in ("NN", "JJ")
    ]
    pairs = [(a, b) for a, b in combinations(nominal, 2) if a.isdisjoint(b) and a | b not in wordings]
    if pairs:
        a, b = max(pairs, key=lambda pair: expected_f1(pair[0] | pair[1]))
        words, sources = (*best[a].words, _AND, *best[b].words), best[a].absorbing(best[b]).sources
        best[a | b] = Phrase(words, sources, COORDINATED * expected_f1(a | b))
    return sorted(best.values(), key=lambda found: -found.score)


def _words(turn: Turn, start: int, end: int) -> Words:
    first, *rest = map(spelt_out, turn.words[start:end])
    opens = start == 0 or turn.words[start - 1].tag == "."
    if opens and " ".join(word.text for word in (first, *rest))[1:].islower():
        first = first._replace(text=first.text.lower())
    return first._replace(space_before=True), *rest


def _spans(turn: Turn, key_terms: set[str], wanted: re.Pattern[str]) -> Iterator[tuple[int, int]]:
    """The matches that hold a key term and are not cut from their negation."""
    starts = {
        start for at, term in enumerate(turn.terms) if term in key_terms for start in range(max(at - 3, 0), at + 1)
    }
    if not starts:
        return
    # Chatter such as "thing" or "guess" is hidden from the pattern.
    shape = "".join(
        SYMBOLS["UH"] if not term and word.tag[:2] in ("NN", "JJ", "VB") else symbol
        for word, term, symbol in zip(turn.words, turn.terms, symbols(turn.words), strict=True)
    )
    for start in sorted(start for start in starts if not turn.words[start].negated):
        for end in range(start + 1, min(start + LONGEST, len(shape)) + 1):
            if wanted.fullmatch(shape, start, end) and not key_terms.isdisjoint(turn.terms[start:end]):
                yield start, end
