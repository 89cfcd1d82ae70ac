"""The 18 features of Mehdad, Carenini, Ng and Joty 2013, section 2.2.2, each over the hypothesis's length."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from toplabel_torch.entailment.features import Pair
from toplabel_torch.entailment.overlap import common_subsequence, edit_distance, lesk_overlap, shared_runs
from toplabel_torch.entailment.relations import RELATIONS, related
from toplabel_torch.entailment.terms import CACHED_PHRASES, Phrase, analyse
from toplabel_torch.entailment.user_tables import Links, read_paraphrases, read_verbocean
from toplabel_torch.resources.wordnet import Sense

ORDERS = (1, 2, 3, 4, 5)


class _Profile(NamedTuple):
    """All that a phrase brings to a pair, worked out once."""

    stems: tuple[str, ...]
    content: frozenset[str]
    related: tuple[frozenset[str], ...]  # The stems that each of RELATIONS leads to.
    lineages: dict[str, tuple[tuple[str, int, int], ...]]  # For a stem: each ancestor, its depth, the edges to it.
    ancestors: dict[str, int]  # The fewest edges from any word.


class PaperFeatures:
    """Verb relations and paraphrases come from WordNet unless their files are given."""

    names: Sequence[str] = (
        *("word_overlap", "edit_distance", "ngram_overlap", "common_subsequence", "lesk", "common_subsumer"),
        *RELATIONS,
        *(f"phrase_match_{order}" for order in ORDERS),
    )

    def __init__(self, verbocean: Path | None = None, paraphrases: Path | None = None) -> None:
        self._tables: dict[str, Links] = {}
        if verbocean:
            self._tables["verb_relations"] = read_verbocean(verbocean)
        if paraphrases:
            self._tables["paraphrases"] = read_paraphrases(paraphrases)
        self._profile = lru_cache(CACHED_PHRASES)(self._make_profile)

    def score(self, pairs: Sequence[Pair]) -> np.ndarray:
        rows = [_row(self._profile(premise), self._profile(hypothesis)) for premise, hypothesis in pairs]
        return np.array(rows, float).reshape(-1, len(self.names))

    def _make_profile(self, text: str) -> _Profile:
        phrase = analyse(text)
        content = frozenset(term.stem for term in phrase.terms)
        lineages = {term.stem: _lineage(term.sense) for term in phrase.terms if term.sense}
        nearest_last = sorted((step for steps in lineages.values() for step in steps), key=lambda step: -step[2])
        reached = tuple(self._related(phrase, relation) - content for relation in RELATIONS)
        return _Profile(phrase.stems, content, reached, lineages, {key: edges for key, _, edges in nearest_last})

    def _related(self, phrase: Phrase, relation: str) -> frozenset[str]:
        if table := self._tables.get(relation):
            runs = (phrase.stems[at : at + order] for order in ORDERS for at in range(len(phrase.stems)))
            return frozenset().union(*(table.get(run, ()) for run in runs))
        return related(phrase, relation)


def _row(premise: _Profile, hypothesis: _Profile) -> list[float]:
    words, terms = len(hypothesis.stems) or 1, len(hypothesis.content) or 1
    runs = shared_runs(premise.stems, hypothesis.stems)
    matches = [0.0] * len(ORDERS)
    for run in filter(None, runs):
        for shorter in range(min(run, len(ORDERS))):
            matches[shorter] += 1 / (words - shorter)
    return [
        len(hypothesis.content & premise.content) / terms,
        # Capped, or a long premise and a one-word hypothesis would outweigh every other feature.
        min(edit_distance(premise.stems, hypothesis.stems) / words, 3),
        sum(matches[:3]) / min(words, 3),
        common_subsequence(premise.stems, hypothesis.stems) / words,
        lesk_overlap(runs) / words**2,
        _subsumer_similarity(premise, hypothesis) / terms,
        *[len(hypothesis.content & stems) / terms for stems in premise.related],
        *matches,
    ]


def _subsumer_similarity(premise: _Profile, hypothesis: _Profile) -> float:
    """Wu and Palmer's similarity of each hypothesis word to its nearest in the premise, summed."""
    total, above = float(len(hypothesis.content & premise.content)), premise.ancestors
    for word, lineage in hypothesis.lineages.items():
        if word not in premise.content:
            shared = [2 * depth / (2 * depth + edges + above[key]) for key, depth, edges in lineage if key in above]
            total += max(shared, default=0)
    return total


@cache
def _lineage(sense: Sense) -> tuple[tuple[str, int, int], ...]:
    return tuple((f"{above.pos}{above.offset}", above.depth + 1, edges) for above, edges in sense.ancestors.items())
