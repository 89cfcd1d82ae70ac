"""The `phrase` label: extraction, entailment and aggregation (Mehdad et al. 2013), with the result ranked."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from toplabel_torch.labelers.phrases.ranked_candidate import Candidate
from toplabel_torch.labelers.phrases.ranked_opinions import opinions
from toplabel_torch.labelers.phrases.ranked_subjects import subjects
from toplabel_torch.records import Cluster, Label, Topic
from toplabel_torch.settings import Settings
from toplabel_torch.text.vectors import unit, word_vectors

LABELS = 5
ADDRESSED = 0.3  # The share of sentences that ask or say "you", above which a cluster is taken for a conversation.
SAME_POINT = 0.5  # The cosine above which a phrase starts to repeat another cluster's label.
REPEAT_COST = 8.0

_ADDRESS = re.compile(r"\?|\byour?\b", re.IGNORECASE)


def phrase(clusters: Sequence[Cluster], settings: Settings) -> list[list[Label]]:
    """Up to five phrases for each cluster. The first is the one to show."""
    shortlists = _set_apart([[] if _is_conversation(cluster) else opinions(cluster) for cluster in clusters])
    opinionless = [place for place, shortlist in enumerate(shortlists) if not shortlist]
    for place, shortlist in zip(opinionless, subjects([clusters[place] for place in opinionless]), strict=True):
        shortlists[place] = shortlist
    return [[Label(c.text, c.sources, "phrase") for c in shortlist[:LABELS]] for shortlist in shortlists]


def _is_conversation(cluster: Cluster) -> bool:
    """Users do not always say so. Speakers address each other, and mail quotes mail; reviewers seldom do either."""
    if isinstance(cluster, Topic):
        return False
    addressed = sum(bool(_ADDRESS.search(sentence.text)) for sentence in cluster.sentences)
    return cluster.conversation or addressed > ADDRESSED * len(cluster.sentences)


def _set_apart(shortlists: list[list[Candidate]]) -> list[list[Candidate]]:
    """The cluster with the best-supported phrase chooses first, and the others pay for resembling its choice."""
    result = [*shortlists]
    taken: list[np.ndarray] = []
    filled = (place for place, shortlist in enumerate(shortlists) if shortlist)
    for place in sorted(filled, key=lambda place: -shortlists[place][0].score):
        shortlist = shortlists[place]
        vectors = unit(word_vectors([candidate.text for candidate in shortlist]))
        scores = np.array([candidate.score for candidate in shortlist])
        if taken:
            scores -= REPEAT_COST * np.maximum((vectors @ np.stack(taken).T).max(1) - SAME_POINT, 0)
        order = np.argsort(-scores, kind="stable")
        taken.append(vectors[order[0]])
        result[place] = [replace(shortlist[i], score=float(scores[i])) for i in order]
    return result
