"""The `sentence` label: a real sentence that is typical, stands alone, and differs from the other labels."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from toplabel_torch.english.lexicon import default_lexicon
from toplabel_torch.english.stopwords import NEGATORS, word_set
from toplabel_torch.english.tagging import Word, join, tag
from toplabel_torch.labelers.barawi.extractive import quote
from toplabel_torch.records import Cluster, Label, Sentence, Topic
from toplabel_torch.resources.vectors import unit, word_vectors
from toplabel_torch.settings import Settings

CANDIDATES = 150
ECHOES, ECHO_WEIGHT = 4, 0.3
PLAIN_WEIGHT = 0.15
SAME_POINT = 0.55  # The cosine above which a sentence starts to repeat another topic's label.

_LEANS_BACK = word_set(
    "also although and anyway because besides but consequently either except however instead or otherwise plus so then"
    " though unfortunately whereas which yet"
)
# Hedges, and words that lean on a sentence that the reader cannot see.
_HEDGES = word_set("also another but either even except only other pretty same still when wish")
_VAGUE = word_set("he her him his she")
_FINITE = word_set("MD VBD VBP VBZ")


def sentence(clusters: Sequence[Cluster], settings: Settings) -> list[list[Label]]:
    """Under the paper's model this is Sent-label. Otherwise earlier clusters choose first."""
    if settings.model == "paper":
        return [
            quote(cluster.sentences if isinstance(cluster, Topic) else _by_typicality(cluster)) for cluster in clusters
        ]
    taken: list[np.ndarray] = []
    labels: list[list[Label]] = []
    for cluster in clusters:
        candidates = (cluster.sentences if isinstance(cluster, Topic) else _by_typicality(cluster))[:CANDIDATES]
        vectors = unit(word_vectors([candidate.text.lower().replace("n't", " not") for candidate in candidates]))
        subjects = _own_subjects(cluster, clusters[: len(labels)]) if isinstance(cluster, Topic) else set()
        scores = np.array([candidate.score + form_score(tag(candidate.text), subjects) for candidate in candidates])
        scores += ECHO_WEIGHT * _echoes(vectors)
        if isinstance(cluster, Topic) and cluster.sentiment != "neutral":
            scores += PLAIN_WEIGHT * np.array([_says_so(candidate.text, cluster.sentiment) for candidate in candidates])
        if taken and candidates and isinstance(cluster, Topic):
            scores -= 2 * np.maximum((vectors @ np.stack(taken).T).max(1) - SAME_POINT, 0)
        order = np.argsort(-scores, kind="stable")
        taken.extend(vectors[order[:1]])
        labels.append(quote(candidates[i] for i in order))
    return labels


def _own_subjects(topic: Topic, earlier: Sequence[Cluster]) -> set[str]:
    """Its top words, less those that already head another topic of its sentiment."""
    rivals = (other for other in earlier if isinstance(other, Topic) and other.sentiment == topic.sentiment)
    heads = {word for rival in rivals for word in [*rival.words][:2]}
    return set([word for word in topic.words if word not in heads][:4])


def _says_so(text: str, sentiment: str) -> bool:
    """Whether a word shows the polarity. The network alone takes some narrative for a complaint."""
    words = [word.text.lower() for word in tag(text)]
    polarity = sum(default_lexicon().get(word, 0) for word in words)
    return polarity > 0 if sentiment == "positive" else polarity < 0 or not NEGATORS.isdisjoint(words)


def _echoes(vectors: np.ndarray) -> np.ndarray:
    """How nearly a few other customers said the same: the mean cosine to the closest of them."""
    return np.sort(vectors @ vectors.T)[:, -ECHOES - 1 : -1].sum(1) / ECHOES


def _by_typicality(cluster: Cluster) -> Sequence[Sentence]:
    """A user's cluster comes unranked: the nearest to its centre go first, and long ones pay for their length."""
    vectors = unit(word_vectors([member.text.lower() for member in cluster.sentences]))
    lengths = np.array([len(member.text.split()) for member in cluster.sentences])
    scores = vectors @ unit(vectors.sum(0)) - 0.015 * np.maximum(lengths - 8, 0) - 0.1 * np.maximum(4 - lengths, 0)
    return [replace(cluster.sentences[i], score=scores[i]) for i in np.argsort(-scores, kind="stable")]


def form_score(words: Sequence[Word], subjects: set[str]) -> float:
    """Zero for a whole, plain statement that names one of `subjects`; less for each way that it falls short."""
    if not words:
        return -1.0
    texts, tags = [word.text.lower() for word in words], [word.tag for word in words]
    plain = " ".join(texts)
    faults = (
        (0.30, texts[0] in _LEANS_BACK or not texts[0][0].isalpha()),
        (0.25, texts[-1] in (",", ";", ":", "-")),
        (0.30, "?" in plain or "if" in texts),
        (0.10, bool(re.search(r"[a-z][,.][a-z]|([a-z])\1\1", join(words)))),
        (0.10, _FINITE.isdisjoint(tags)),
        (0.10, not any(t.startswith("NN") for t in tags)),
        (0.15, bool(subjects) and {part for subject in subjects for part in subject.split()[-1:]}.isdisjoint(texts)),
        (0.06, not _VAGUE.isdisjoint(texts)),
        (0.05, texts[0] in ("it", "they")),
        (0.05, any(word.tag.startswith("NNP") for word in words[1:])),
        (0.15, any(word.text.isupper() and len(word.text) > 3 for word in words)),
        (0.15, words[0].text.islower()),
        (0.05, tags[-1] != "."),
        (0.10, sum(word.text[0].isupper() for word in words) > max(2, len(words) / 2)),
        (0.10, bool(re.search(r'[()"*/:]|\.\.|![!.]| --? ', plain))),
        (0.10, not _HEDGES.isdisjoint(texts) or bool(re.search(r"too bad|too [.!]|^(\S+|for one) ,", plain))),
        (0.006 * len(words), True),
    )
    return -sum(cost for cost, found in faults if found)
