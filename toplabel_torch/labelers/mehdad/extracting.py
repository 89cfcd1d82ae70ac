"""Phrase extraction (Mehdad et al. 2013, section 2.1): filter the n-grams, then widen keywords to their chunks."""

from collections.abc import Iterator, Sequence

import numpy as np

from toplabel_torch.labelers.chunking import chunks
from toplabel_torch.labelers.mehdad.candidates import MAX_WORDS, Candidates, candidates, features
from toplabel_torch.labelers.mehdad.keyphrase_filter import filter_for
from toplabel_torch.labelers.mehdad.passages import Passage, Phrase, cut, distinct, passages
from toplabel_torch.records import Cluster
from toplabel_torch.settings import Settings

# These two bound the pool, so the later stages, which compare pairs, cost no more in a larger cluster.
MAX_KEYPHRASES = 12
WORDINGS = 2


def extract(clusters: Sequence[Cluster], settings: Settings) -> list[list[Phrase]]:
    """Each cluster's phrases, best first. A score is the filter's log odds."""
    model = filter_for(settings)
    documents = [passages(cluster) for cluster in clusters]
    pools = [candidates(document) for document in documents]
    return [
        _keyphrases(document, pool, model.log_odds(table), table[:, 0])
        for document, pool, table in zip(documents, pools, features(documents, pools), strict=True)
    ]


def _keyphrases(document: list[Passage], pool: Candidates, log_odds: np.ndarray, tfidf: np.ndarray) -> list[Phrase]:
    # Bins tie often, so TF-IDF decides within them.
    best = np.lexsort((-tfidf, -log_odds))[:MAX_KEYPHRASES]
    accepted = best[: max(np.count_nonzero(log_odds > 0), 1)]
    entries, phrases = list(pool.items()), []
    for index in accepted:
        (stems, places), score = entries[index], float(log_odds[index])
        said = [cut(document[place], start, start + len(stems), score) for place, start in places]
        if len(stems) == 1:
            said = [cut(*span, score) for at, start in places for span in _chunk_around(document[at], start)] or said
        phrases += _commonest(said)
    return distinct(phrases)


def _chunk_around(passage: Passage, at: int) -> Iterator[tuple[Passage, int, int]]:
    """The chunk that holds a word, less the stop words at its ends, if it adds to the word."""
    # A window, so that a frequent word in one long text does not have it chunked again and again.
    offset = max(at - 2 * MAX_WORDS, 0)
    for start, end, _ in chunks(passage.words[offset : at + 2 * MAX_WORDS]):
        inside = [place for place in range(offset + start, offset + end) if passage.content[place]]
        fluent = len({passage.stems[place] for place in inside}) == len(inside)
        if at in inside and fluent and 0 < inside[-1] - inside[0] < MAX_WORDS:
            yield passage, inside[0], inside[-1] + 1


def _commonest(occurrences: list[Phrase]) -> list[Phrase]:
    groups: dict[tuple[str, ...], list[Phrase]] = {}
    for phrase in occurrences:
        groups.setdefault(phrase.stems, []).append(phrase)
    return [
        Phrase(group[0].words, tuple(dict.fromkeys(phrase.sources[0] for phrase in group)), group[0].score)
        for group in sorted(groups.values(), key=len, reverse=True)[:WORDINGS]
    ]
