"""What a conversation is about: its phrases, ranked by their expected overlap with the label a person would write."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import log

from toplabel_torch.english.tagging import Word
from toplabel_torch.labelers.mehdad.passages import Phrase, Words
from toplabel_torch.labelers.phrase.salience import Talk, Turn, shares
from toplabel_torch.records import Cluster

SHORTLIST = 16
LONGEST = 5
KEY_TERMS = 15
# A phrase said once may be a slip of the tongue, and two phrases read less well than one.
SAID_ONCE, COORDINATED = 0.95, 0.92

# A noun phrase, two joined by "of", or a verb with its object.
_PHRASE = re.compile(r"(?:xd?)?j{0,2}n{1,3}|j?n{1,2}od?j?n{1,2}|x?vd?j?n{1,2}")
_LONE_WORD = re.compile(r"x?[jv]")  # The last resort, where nothing is named: "Excellent!"
_NEGATED = re.compile(r"xv?d?j*n*$")
_TAGS = {"n": "NN", "j": "JJ", "v": "VB", "d": "DT", "o": "IN", "x": "RB"}
_AND = Word("and", "CC", True)


def subjects(clusters: Sequence[Cluster]) -> list[list[Phrase]]:
    talks = [Talk.of(cluster) for cluster in clusters]
    return [
        rank(talk, share) or rank(talk, share, _LONE_WORD) for talk, share in zip(talks, shares(talks), strict=True)
    ]


def rank(talk: Talk, share: dict[str, float], pattern: re.Pattern[str] = _PHRASE) -> list[Phrase]:
    """Best first. A word earns its place in a phrase by raising the expected F1."""
    # People give longer talks longer labels: about two content words for a chat, and four for a meeting.
    wanted = max(0.6 * log(talk.counts.total() + 1), 1.0)

    def expected_f1(terms: frozenset[str]) -> float:
        return 2 * sum(min(wanted * share[term], 1) for term in sorted(terms)) / (len(terms) + wanted)

    key_terms = set(sorted(share, key=lambda term: -share[term])[:KEY_TERMS])
    wordings: dict[frozenset[str], dict[Words, list[int]]] = defaultdict(lambda: defaultdict(list))
    for turn in talk.turns:
        for start, end in _spans(turn, key_terms, pattern):
            terms = [term for term in turn.terms[start:end] if term]
            if len(terms) == len(set(terms)):  # Not a stammer.
                wordings[frozenset(terms)][_words(turn, start, end)].append(turn.id)

    def commonest(terms: frozenset[str]) -> Phrase:
        words, sources = max(wordings[terms].items(), key=lambda wording: len(wording[1]))
        doubt = SAID_ONCE if len(sources) == 1 and len(terms) > 1 else 1
        return Phrase(words, tuple(dict.fromkeys(sources)), doubt * expected_f1(terms))

    best = {terms: commonest(terms) for terms in sorted(wordings, key=expected_f1, reverse=True)[:SHORTLIST]}
    nominal = [terms for terms, found in best.items() if len(found.words) <= 2 and found.words[0].tag in ("NN", "JJ")]
    pairs = [(a, b) for a, b in combinations(nominal, 2) if a.isdisjoint(b) and a | b not in wordings]
    if pairs:
        a, b = max(pairs, key=lambda pair: expected_f1(pair[0] | pair[1]))
        words, sources = (*best[a].words, _AND, *best[b].words), best[a].absorbing(best[b]).sources
        best[a | b] = Phrase(words, sources, COORDINATED * expected_f1(a | b))
    return sorted(best.values(), key=lambda found: -found.score)


def _words(turn: Turn, start: int, end: int) -> Words:
    texts = turn.words[start:end]
    if (start == 0 or turn.words[start - 1] in ".?!") and " ".join(texts)[1:].islower():
        texts[0] = texts[0].lower()
    return tuple(Word(text, _TAGS[letter], True) for text, letter in zip(texts, turn.shape[start:end], strict=True))


def _spans(turn: Turn, key_terms: set[str], pattern: re.Pattern[str]) -> Iterator[tuple[int, int]]:
    """The matches that hold a key term and are not cut from their negation."""
    starts = {
        start for at, term in enumerate(turn.terms) if term in key_terms for start in range(max(at - 3, 0), at + 1)
    }
    for start in sorted(starts):
        letter = turn.shape[start]
        if letter not in "jnvx" or _NEGATED.search(turn.shape, max(start - 4, 0), start):
            continue
        for end in range(start + 1, min(start + LONGEST, len(turn.shape)) + 1):
            if pattern.fullmatch(turn.shape, start, end) and not key_terms.isdisjoint(turn.terms[start:end]):
                yield start, end
