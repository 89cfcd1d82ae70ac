"""The `sentence` label: a real sentence that is typical, stands alone, and differs from the other labels."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from toplabel_torch.english.lexicon import lexicon_for
from toplabel_torch.english.polarity import polarity, sign
from toplabel_torch.english.similarity import text_vectors
from toplabel_torch.english.stopwords import word_set
from toplabel_torch.english.words import Words, join, read_all
from toplabel_torch.labelers.quoting import quote
from toplabel_torch.labelers.repeats import repetition
from toplabel_torch.records import SIGNS, Cluster, Label, Sentence, Topic
from toplabel_torch.resources.vectors import unit
from toplabel_torch.settings import Settings

CANDIDATES = 150
NEIGHBOURS, NEIGHBOUR_WEIGHT = 4, 0.3
POLARITY_WEIGHT = 0.15
REPEAT_COST = 0.9

_CONNECTIVES = word_set(
    "also although and anyway because besides but consequently either except however instead or otherwise plus so then"
    " though unfortunately whereas which yet"
)
# Hedges, and words that refer to a sentence that the reader cannot see.
_HEDGES = word_set("also another but either even except only other pretty same still when wish")
_VAGUE = word_set("he her him his she")
_FINITE = word_set("MD VBD VBP VBZ")


def sentence(clusters: Sequence[Cluster], settings: Settings) -> list[list[Label]]:
    """Under the paper's model this is Sent-label. Otherwise earlier clusters choose first."""
    shortlists = [cluster.sentences if isinstance(cluster, Topic) else _by_typicality(cluster) for cluster in clusters]
    if settings.model == "paper":
        return [*map(quote, shortlists)]
    lexicon, labels = lexicon_for(settings), list[list[Label]]()
    for cluster, shortlist in zip(clusters, shortlists, strict=True):
        candidates = shortlist[:CANDIDATES]
        scores = _scores(cluster, candidates, clusters[: len(labels)], lexicon)
        if isinstance(cluster, Topic):
            taken = [ranked[0].text for ranked in labels if ranked]
            scores -= REPEAT_COST * repetition([candidate.text for candidate in candidates], taken)
        labels.append(quote(candidates[i] for i in np.argsort(-scores, kind="stable")))
    return labels


def _scores(
    cluster: Cluster, candidates: Sequence[Sentence], earlier: Sequence[Cluster], lexicon: Mapping[str, float]
) -> np.ndarray:
    texts = [candidate.text for candidate in candidates]
    subjects = _own_subjects(cluster, earlier) if isinstance(cluster, Topic) else set()
    wanted = SIGNS[cluster.sentiment] if isinstance(cluster, Topic) else 0
    scores = [
        candidate.score + form_score(words, subjects) + POLARITY_WEIGHT * wanted * sign(polarity(words, lexicon))
        for candidate, words in zip(candidates, read_all(texts).texts, strict=True)
    ]
    return np.array(scores) + NEIGHBOUR_WEIGHT * _density(text_vectors(texts))


def _own_subjects(topic: Topic, earlier: Sequence[Cluster]) -> set[str]:
    """Its top words, less those that already head another topic of its sentiment."""
    rivals = (other for other in earlier if isinstance(other, Topic) and other.sentiment == topic.sentiment)
    heads = {word for rival in rivals for word in [*rival.words][:2]}
    return set([word for word in topic.words if word not in heads][:4])


def _density(vectors: np.ndarray) -> np.ndarray:
    """How nearly a few other customers said the same: the mean cosine to the nearest neighbours."""
    return np.sort(vectors @ vectors.T)[:, -NEIGHBOURS - 1 : -1].sum(1) / NEIGHBOURS


def _by_typicality(cluster: Cluster) -> Sequence[Sentence]:
    """A user's cluster comes unranked: the nearest to its centre go first, and long ones pay for their length."""
    vectors = text_vectors(member.text for member in cluster.sentences)
    lengths = np.array([len(member.text.split()) for member in cluster.sentences])
    scores = vectors @ unit(vectors.sum(0)) - 0.015 * np.maximum(lengths - 8, 0) - 0.1 * np.maximum(4 - lengths, 0)
    return [replace(cluster.sentences[i], score=scores[i]) for i in np.argsort(-scores, kind="stable")]


def form_score(words: Words, subjects: set[str]) -> float:
    """Zero for a whole, plain statement that names one of `subjects`; less for each way that it falls short."""
    if not words:
        return -1.0
    norms, tags = [word.norm for word in words], [word.tag for word in words]
    plain = " ".join(norms)
    faults = (
        (0.30, norms[0] in _CONNECTIVES or not norms[0][0].isalpha()),
        (0.25, norms[-1] in (",", ";", ":", "-")),
        (0.30, "?" in norms or "if" in norms),
        (0.10, bool(re.search(r"[a-z][,.][a-z]|([a-z!])\1\1", join(words)))),
        (0.10, _FINITE.isdisjoint(tags)),
        (0.10, not any(tag.startswith("NN") for tag in tags)),
        (0.15, bool(subjects) and {part for subject in subjects for part in subject.split()[-1:]}.isdisjoint(norms)),
        (0.06, not _VAGUE.isdisjoint(norms)),
        (0.05, norms[0] in ("it", "they")),
        (0.05, any(tag.startswith("NNP") for tag in tags)),
        (0.15, any(word.text.isupper() and len(word.text) > 3 for word in words)),
        (0.15, words[0].text.islower()),
        (0.05, tags[-1] != "."),
        (0.10, sum(word.text[0].isupper() for word in words) > max(2, len(words) / 2)),
        (0.10, bool(re.search(r'[()"*/:]|\.\.| - ', plain))),
        (0.10, not _HEDGES.isdisjoint(norms) or bool(re.search(r"too bad|too [.!]|^(\S+|for one) ,", plain))),
        (0.006 * len(words), True),
    )
    return -sum(cost for cost, found in faults if found)
