"""What a cluster of review sentences says: its short opinions, ranked by how many of its members agree."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cache, lru_cache
from math import log

import numpy as np

from toplabel_torch.english.lexicon import default_lexicon
from toplabel_torch.english.stopwords import NEGATORS, is_content
from toplabel_torch.english.tagging import Word
from toplabel_torch.labelers.fused.polarity import VERDICTS
from toplabel_torch.labelers.mehdad.passages import Phrase, stem
from toplabel_torch.labelers.phrase.patterns import Opinion, opinions_in
from toplabel_torch.records import Cluster, Topic
from toplabel_torch.resources.vectors import unit, word_vectors

SHORTLIST = 30
TOP_WORDS = 6
CLEAR = 0.2  # A polarity this strong leaves no doubt.
TAGGED_WORDS = 1250  # Tagging is the slow step, so a topic's phrases come from its most typical members.
MAX_SENTENCES = 1000  # An even sample of this many shows a larger cluster's common opinions.

_WORD = re.compile(r"\w+(?:[-']\w+)*")
_SIGNS = {"positive": 1, "negative": -1}
_TAGS = {"n": "NN", "j": "JJ", "w": "JJ", "v": "VB", "g": "VBG", "e": "VBN", "r": "RB", "x": "RB", "z": "RB"}
# How far a word's polarity is the writer's own: "a dead battery" is a complaint, and "kill people" a plot.
_TRUST = {"n": 0.4, "v": 0.7}


def opinions(cluster: Cluster) -> list[Phrase]:
    """Best first, in the commonest wording of each."""
    cluster = replace(cluster, sentences=cluster.sentences[:: 1 + len(cluster.sentences) // MAX_SENTENCES])
    wordings = _extract(cluster)
    if not wordings:
        return []
    holders = defaultdict(set)
    for place, sentence in enumerate(cluster.sentences):
        for term in map(_term, _WORD.findall(sentence.text.lower().replace("’", "'"))):
            holders[term].add(place)

    said = [max(own, key=lambda opinion: len(own[opinion])) for own in wordings.values()]
    centre = unit(unit(word_vectors([member.text.lower() for member in cluster.sentences[:100]])).sum(0))
    scores = 3 * unit(word_vectors([" ".join(opinion.words) for opinion in said])) @ centre
    top_terms = [_term(word.split()[-1]) for word in cluster.words] if isinstance(cluster, Topic) else []
    for at, (terms, own) in enumerate(wordings.items()):
        # A member that holds all of a phrase's words backs it, as "very friendly desk staff" does "friendly staff".
        backing = len(set.intersection(*(holders[term] for term in terms)))
        on_subject = max(len(holders[term]) for term in terms - {"not"}) / len(cluster.sentences)
        scores[at] += 0.6 * log(sum(map(len, own.values()))) + 0.4 * log(backing + 1) + 0.5 * log(on_subject + 0.01)
        scores[at] += 0.5 * (not terms.isdisjoint(top_terms[:TOP_WORDS]))
        scores[at] += 1.5 * len(terms.intersection(top_terms)) / len(terms - {"not"})

    sign = _SIGNS.get(cluster.sentiment, 0) if isinstance(cluster, Topic) else None
    groups, best = [*wordings.values()], np.argsort(-scores, kind="stable")[: 4 * SHORTLIST]
    found = (_phrase(said[at], groups[at][said[at]], scores[at] + _stance(said[at], sign)) for at in best)
    return sorted(found, key=lambda phrase: -phrase.score)[:SHORTLIST]


def _phrase(opinion: Opinion, sources: list[int], score: float) -> Phrase:
    words = tuple(Word(text, _TAGS.get(letter, "IN"), True) for text, letter in zip(*opinion, strict=True))
    return Phrase(words, tuple(sources), float(score))


@lru_cache(maxsize=1 << 16)
def _term(word: str) -> str:
    """A stem, "not" for any negator, and nothing for a function word."""
    return "not" if word in NEGATORS else stem(word) if is_content(word) or word == "too" else ""


def _extract(cluster: Cluster) -> dict[frozenset[str], dict[Opinion, list[int]]]:
    """For each set of terms, its wordings and where they were said."""
    wordings: dict[frozenset[str], dict[Opinion, list[int]]] = defaultdict(lambda: defaultdict(list))
    budget = TAGGED_WORDS if isinstance(cluster, Topic) else np.inf
    for sentence in cluster.sentences:
        for opinion in opinions_in(sentence.text):
            terms = frozenset(map(_term, opinion.words)) - {""}
            if len(terms) > 1:
                wordings[terms][opinion].append(sentence.id)
        budget -= sentence.text.count(" ") + 1
        if budget < 0:
            break
    return wordings


def _stance(opinion: Opinion, wanted: int | None) -> float:
    """Best is a clear, specific opinion of the wanted sign. A plain cluster wants either sign."""
    warmth = _warmth(opinion)
    agreement = abs(warmth) if wanted is None else warmth * wanted if wanted else -abs(warmth)
    verdict = not VERDICTS.isdisjoint(opinion.words) or "h" in opinion.shape
    subjectless = verdict and set(opinion.shape).isdisjoint("nvge")  # "too bad"
    # A verb with an object, or with no subject, more often tells the story than the opinion.
    story = bool(re.match("r?v(?!g)", opinion.shape))
    ends_in_verb = opinion.shape.endswith("xv")  # It may have lost the words that it needs: "does not stay".
    return 2.5 * min(agreement / CLEAR, 1) - 1.1 * verdict - 2 * subjectless - 0.9 * story - 0.4 * ends_in_verb


def opposed(one: str, other: str) -> bool:
    """Whether one adjective praises and the other blames."""
    return _warmth(Opinion((one,), "j")) * _warmth(Opinion((other,), "j")) < 0


def _warmth(opinion: Opinion) -> float:
    """Above zero for praise. A negation with nothing else to go on is a complaint, and so is "too"."""
    lexicon, _ = _polarities()
    words = [*zip(*opinion, strict=True)]
    known = sum(lexicon.get(word, 0.0) * _TRUST.get(letter, 1) for word, letter in words)
    warmth = known or sum(_leaning(word) * _TRUST.get(letter, 1) for word, letter in words if letter in "jevgr")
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
