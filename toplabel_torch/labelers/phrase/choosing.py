"""The `phrase` label: extraction, entailment and aggregation (Mehdad et al. 2013), with the result ranked."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from toplabel_torch.english.lexicon import lexicon_for
from toplabel_torch.english.polarity import VERDICTS, polarity
from toplabel_torch.english.similarity import text_vectors
from toplabel_torch.english.stems import stem
from toplabel_torch.entailment import classifier_for
from toplabel_torch.labelers.mehdad.merging import merge
from toplabel_torch.labelers.mehdad.passages import Phrase
from toplabel_torch.labelers.mehdad.related import Entails, related_pairs
from toplabel_torch.labelers.phrase.opinions import opinions
from toplabel_torch.labelers.phrase.subjects import subjects
from toplabel_torch.labelers.quoting import LABELS
from toplabel_torch.labelers.repeats import repetition
from toplabel_torch.records import Cluster, Label, Topic
from toplabel_torch.resources import wordnet
from toplabel_torch.settings import Settings

SPOKEN = 0.1  # The share of turn-like sentences above which a cluster is taken for a conversation.
REPEAT_COST = 4.0
PARTNER_GAP = 1.2  # How far a phrase may score below the first and still join it.
SYNONYMS = 0.4  # The cosine above which two words would say the same thing twice.

_VERDICT_STEMS = frozenset(map(stem, VERDICTS))
# A question, a reply's first word, a filler, a courtesy, or quoted mail.
_TURN_LIKE = re.compile(
    r"""\? | ^(?:yes|yeah|no|ok|okay|oh|mm|right|sure|well)\ ?[,.-] | ^(?:hi|hello|dear|>|&gt;)(?![a-z])
      | \b(?:uh|um|thank\ you|thanks(?!\ to)|please|regards|cheers|wrote:|(?:do|are|can|will|would)\ you)(?!\w)""",
    re.IGNORECASE | re.VERBOSE,
)


def phrase(clusters: Sequence[Cluster], settings: Settings) -> list[list[Label]]:
    """Up to five phrases for each cluster. The first is the one to show."""
    lexicon = lexicon_for(settings)
    shortlists = _set_apart([[] if _is_conversation(cluster) else opinions(cluster, lexicon) for cluster in clusters])
    shortlists = [_with_partner(shortlist, lexicon) for shortlist in shortlists]
    opinionless = [place for place, shortlist in enumerate(shortlists) if not shortlist]
    for place, shortlist in zip(opinionless, subjects([clusters[place] for place in opinionless]), strict=True):
        shortlists[place] = shortlist
    pools = _without_entailed([*map(_varied, shortlists)], classifier_for(settings).entails)
    return [[found.label() for found in pool] for pool in pools]


def _is_conversation(cluster: Cluster) -> bool:
    """Users do not always say so."""
    if isinstance(cluster, Topic):
        return False
    turns = sum(bool(_TURN_LIKE.search(sentence.text)) for sentence in cluster.sentences)
    return cluster.conversation or turns > max(SPOKEN * len(cluster.sentences), 1)


def _set_apart(shortlists: list[list[Phrase]]) -> list[list[Phrase]]:
    """The cluster with the best-supported phrase chooses first, and the others pay for resembling its choice."""
    result = [*shortlists]
    taken: list[str] = []
    filled = (place for place, shortlist in enumerate(shortlists) if shortlist)
    for place in sorted(filled, key=lambda place: -shortlists[place][0].score):
        shortlist = shortlists[place]
        costs = REPEAT_COST * repetition([candidate.text for candidate in shortlist], taken)
        scores = np.array([candidate.score for candidate in shortlist]) - costs
        order = np.argsort(-scores, kind="stable")
        taken.append(shortlist[order[0]].text)
        result[place] = [replace(shortlist[i], score=float(scores[i])) for i in order]
    return result


def _with_partner(shortlist: list[Phrase], lexicon: Mapping[str, float]) -> list[Phrase]:
    """The first opinion, merged with one about as well backed that adds to it: "friendly and helpful staff"."""
    merged = (merge(shortlist[0], other) for other in shortlist[1:LABELS] if _adds(shortlist[0], other, lexicon))
    both = next(filter(None, merged), None)
    return [both, *shortlist[1:]] if both else shortlist


def _adds(first: Phrase, other: Phrase, lexicon: Mapping[str, float]) -> bool:
    """Whether they differ in one adjective or infinitive, and those neither repeat nor contradict each other."""
    if len(first.words) != len(other.words) or len(other.sources) < 2 or first.score - other.score > PARTNER_GAP:
        return False
    differing = [at for at, stems in enumerate(zip(first.stems, other.stems, strict=True)) if stems[0] != stems[1]]
    if len(differing) != 1:
        return False
    [at] = differing
    texts = [first.words[at].text, other.words[at].text]
    vectors = text_vectors(texts)
    opposed = polarity([first.words[at]], lexicon) * polarity([other.words[at]], lexicon) < 0
    senses = [
        {near for sense in wordnet.senses(text, "a")[:2] for near in (sense, *sense.similar_tos)} for text in texts
    ]
    clash = opposed or vectors[0] @ vectors[1] > SYNONYMS or senses[0] & senses[1]
    return (first.words[at].tag == "JJ" or "to" in first.stems[:at]) and VERDICTS.isdisjoint(texts) and not clash


def _varied(shortlist: list[Phrase]) -> list[Phrase]:
    """The best few that each bring a new word. The rest are entailed on their face, and need no classifier."""
    kept: list[Phrase] = []
    for found in shortlist:
        news = found.content - _VERDICT_STEMS  # After "great battery", "good battery" is no news.
        if not any(news <= earlier.content and found.negated == earlier.negated for earlier in kept):
            kept.append(found)
    return kept[:LABELS]


def _without_entailed(pools: list[list[Phrase]], entails: Entails) -> list[list[Phrase]]:
    """Each pool without the phrases that its first label entails."""
    asked = [[pair for pair in related_pairs(pool) if pair[0] == pool[0].text] for pool in pools]
    pairs = list(dict.fromkeys(pair for own in asked for pair in own))
    edges = set(compress(pairs, entails(pairs))) if pairs else set()
    return [[found for found in pool if (pool[0].text, found.text) not in edges] for pool in pools]
