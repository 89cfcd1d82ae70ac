"""What a cluster of review sentences says: its short opinions, ranked by how many of its members agree."""

import re
from collections import defaultdict
from functools import cache, lru_cache
from math import log

import numpy as np

from toplabel_torch.labelers.fusion.polarity import VERDICTS
from toplabel_torch.labelers.phrases.ranked_candidate import Candidate
from toplabel_torch.labelers.phrases.ranked_patterns import Opinion, opinions_in
from toplabel_torch.records import Cluster, Topic
from toplabel_torch.text.lexicon import default_lexicon
from toplabel_torch.text.stopwords import NEGATORS, is_content
from toplabel_torch.text.vectors import unit, word_vectors

SHORTLIST = 40
CLEAR = 0.2  # A polarity this strong leaves no doubt.
TAGGED_WORDS = 2000  # Tagging is the slow step, so a topic's phrases come from its most typical members.

_WORD = re.compile(r"\w+(?:[-']\w+)*")
_SIGNS = {"positive": 1, "negative": -1}


def opinions(cluster: Cluster) -> list[Candidate]:
    """Best first."""
    said = _extract(cluster)
    if not said:
        return []
    holders = defaultdict(set)
    for place, sentence in enumerate(cluster.sentences):
        for word in _WORD.findall(sentence.text.lower().replace("’", "'")):
            holders[term(word)].add(place)

    texts = [" ".join(opinion.words) for opinion in said]
    centre = unit(unit(word_vectors([member.text.lower() for member in cluster.sentences[:150]])).sum(0))
    vectors = unit(word_vectors(texts))
    counts = np.array([len(sources) for sources in said.values()])
    sign = _SIGNS.get(cluster.sentiment, 0) if isinstance(cluster, Topic) else None

    found = []
    for (opinion, sources), text, typicality in zip(said.items(), texts, vectors @ centre, strict=True):
        terms = frozenset(filter(None, map(term, opinion.words)))
        if not terms or (len(terms) < 2 and "too" not in opinion.words):
            continue
        agreeing = set.intersection(*(holders[each] for each in terms))
        coverage = max(len(holders[each]) for each in terms if each != "not") / len(cluster.sentences)
        score = 0.6 * log(len(sources)) + 0.4 * log(len(agreeing) + 1) + 0.4 * log(coverage + 0.01) + 3 * typicality
        found.append((Candidate(text, terms, tuple(sources), float(score)), opinion))
    found.sort(key=lambda pair: -pair[0].score)
    judged = [
        Candidate(c.text, c.terms, c.sources, c.score + _stance(opinion, sign)) for c, opinion in found[: 4 * SHORTLIST]
    ]
    return sorted(judged, key=lambda candidate: -candidate.score)[:SHORTLIST]


@lru_cache(maxsize=1 << 16)
def term(word: str) -> str:
    """A rough stem, "not" for any negator, and nothing for a function word."""
    if word in NEGATORS:
        return "not"
    return re.sub(r"(?<=\w{3})(?:ing|ed|(?<!s)e?s|e)$", "", word) if is_content(word) else ""


def _extract(cluster: Cluster) -> dict[Opinion, list[int]]:
    said = defaultdict(list)
    budget = TAGGED_WORDS if isinstance(cluster, Topic) else np.inf
    for sentence in cluster.sentences:
        for opinion in opinions_in(sentence.text):
            said[opinion].append(sentence.id)
        budget -= sentence.text.count(" ") + 1
        if budget < 0:
            break
    return said


def _stance(opinion: Opinion, wanted: int | None) -> float:
    """Best is a clear, specific opinion of the wanted sign. A plain cluster wants either sign."""
    warmth = _warmth(opinion)
    agreement = abs(warmth) if wanted is None else warmth * wanted if wanted else -abs(warmth)
    return 2.5 * min(agreement / CLEAR, 1) - 0.7 * (not VERDICTS.isdisjoint(opinion.words))


def _warmth(opinion: Opinion) -> float:
    """Above zero for praise. A negation with nothing else to go on is a complaint, and so is "too"."""
    lexicon, _ = _polarities()
    guessed = (word for word, letter in zip(*opinion, strict=True) if letter in "jevgr")
    warmth = sum(lexicon.get(word, 0.0) for word in opinion.words) or sum(map(_leaning, guessed))
    if "z" in opinion.shape:
        warmth = -CLEAR
    if "x" in opinion.shape:
        return -warmth if abs(warmth) >= CLEAR / 2 else -CLEAR / 2
    return warmth


@cache
def _polarities() -> tuple[dict[str, float], np.ndarray]:
    """The lexicon, and the direction from its bad words to its good ones."""
    lexicon = default_lexicon()
    scores = np.array([*lexicon.values()])
    return lexicon, unit((scores - scores.mean()) @ unit(word_vectors([*lexicon])))


@lru_cache(maxsize=1 << 14)
def _leaning(word: str) -> float:
    return float(unit(word_vectors([word]))[0] @ _polarities()[1])
