"""What a conversation is about: its phrases, ranked by their expected overlap with the label a person would write."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import log

from toplabel_torch.labelers.phrases.ranked_candidate import Candidate
from toplabel_torch.labelers.phrases.ranked_words import Talk, Turn, shares
from toplabel_torch.records import Cluster

SHORTLIST = 20
LONGEST = 5
KEY_TERMS = 15
# A phrase said once may be a slip of the tongue, and two phrases read less well than one.
SAID_ONCE, COORDINATED = 0.95, 0.92

_PHRASE = re.compile(r"j{0,2}n{1,3}|j?n{1,2}od?j?n{1,2}|vd?j?n{1,2}")


def subjects(clusters: Sequence[Cluster]) -> list[list[Candidate]]:
    talks = [Talk.of(cluster) for cluster in clusters]
    return [rank(talk, share) for talk, share in zip(talks, shares(talks), strict=True)]


def rank(talk: Talk, share: dict[str, float]) -> list[Candidate]:
    """Best first. A word earns its place in a phrase by raising the expected F1."""
    # People give longer talks longer labels: about two content words for a chat, and four for a meeting.
    wanted = max(0.6 * log(talk.counts.total() + 1), 1.0)

    def expected_f1(terms: frozenset[str]) -> float:
        return 2 * sum(min(wanted * share[term], 1) for term in sorted(terms)) / (len(terms) + wanted)

    key_terms = set(sorted(share, key=lambda term: -share[term])[:KEY_TERMS])
    wordings: dict[frozenset[str], Counter[str]] = defaultdict(Counter)
    sources = defaultdict(list)
    for turn in talk.turns:
        for start, end in _spans(turn, key_terms):
            terms, text = frozenset(filter(None, turn.terms[start:end])), " ".join(turn.words[start:end])
            if len(terms) == sum(map(bool, turn.terms[start:end])):  # Not a stammer.
                opens = start == 0 or turn.words[start - 1] in ".?!"
                wordings[terms][text.lower() if opens and text[1:].islower() else text] += 1
                sources[terms].append(turn.id)
    found = [
        Candidate(
            texts.most_common(1)[0][0],
            terms,
            tuple(dict.fromkeys(sources[terms])),
            expected_f1(terms) * (SAID_ONCE if texts.total() == 1 and len(terms) > 1 else 1),
        )
        for terms, texts in wordings.items()
    ]
    found = sorted(found, key=lambda candidate: -candidate.score)[:SHORTLIST]
    plain = [candidate for candidate in found if len(candidate.text.split()) == len(candidate.terms) <= 2]
    pairs = [
        Candidate(
            f"{first.text} and {second.text}",
            first.terms | second.terms,
            tuple(dict.fromkeys(first.sources + second.sources)),
            COORDINATED * expected_f1(first.terms | second.terms),
        )
        for first, second in combinations(plain, 2)
        if first.terms.isdisjoint(second.terms)
    ]
    best_pair = sorted(pairs, key=lambda pair: -pair.score)[:1]
    return sorted(found + best_pair, key=lambda candidate: -candidate.score)


def _spans(turn: Turn, key_terms: set[str]) -> Iterator[tuple[int, int]]:
    """Noun phrases, and verbs with their objects, that hold a key term and are not cut from their negation."""
    starts = {
        start for at, term in enumerate(turn.terms) if term in key_terms for start in range(max(at - 3, 0), at + 1)
    }
    for start in sorted(starts):
        letter = turn.shape[start]
        if letter not in "jnv" or (letter != "n" and "x" in turn.shape[max(start - 3, 0) : start]):
            continue
        for end in range(start + 1, min(start + LONGEST, len(turn.shape)) + 1):
            if _PHRASE.fullmatch(turn.shape, start, end) and not key_terms.isdisjoint(turn.terms[start:end]):
                yield start, end
