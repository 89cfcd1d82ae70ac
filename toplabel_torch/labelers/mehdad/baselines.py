"""The baselines of Mehdad et al. (2013, section 4.1). They differ only in how they weigh a word."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from math import ceil, log1p, sqrt

from toplabel_torch.labelers.mehdad.candidates import MAX_WORDS
from toplabel_torch.labelers.mehdad.passages import Passage, Phrase, cut, distinct, passages
from toplabel_torch.records import Cluster, Label
from toplabel_torch.settings import Settings

LABELS = 5
LEADING_SENTENCES = 3
RELEVANCE_WEIGHT = 0.5  # MMR's lambda.


def freq(clusters: Sequence[Cluster], settings: Settings) -> list[list[Label]]:
    """Freq-BL: a word weighs its count."""
    return [_labels(document, _counts(document)) for document in map(passages, clusters)]


def lead(clusters: Sequence[Cluster], settings: Settings) -> list[list[Label]]:
    """Lead-BL: log(count in the leading sentences + 1) * log(count in the cluster + 1)."""
    return [_labels(document, _lead_weights(document)) for document in map(passages, clusters)]


def _lead_weights(document: list[Passage]) -> dict[str, float]:
    # A turn such as "Yeah" leads nowhere.
    leading = _counts([passage for passage in document if any(_keywords(passage))][:LEADING_SENTENCES])
    counts = _counts(document)
    return {word: log1p(count) * log1p(counts[word]) for word, count in leading.items()}


def _keywords(passage: Passage) -> list[str]:
    """The stem of each noun or adjective, and "" for any other word."""
    words = zip(passage.words, passage.stems, passage.content, strict=True)
    return [stem if content and word.tag[0] in "NJ" else "" for word, stem, content in words]


def _counts(document: list[Passage]) -> Counter[str]:
    return Counter(stem for passage in document for stem in _keywords(passage) if stem)


def _labels(document: list[Passage], weights: Mapping[str, float]) -> list[Label]:
    """As in TextRank (Mihalcea and Tarau 2004), the best third of the words are keywords, and neighbours join."""
    best = sorted(weights, key=lambda word: -weights[word])[: max(ceil(len(weights) / 3), LABELS)]
    keywords = {word: weights[word] for word in best}
    phrases = distinct(phrase for passage in document for phrase in _runs(passage, keywords))
    return [phrase.label() for phrase in _diverse(phrases)]


def _runs(passage: Passage, keywords: Mapping[str, float]) -> Iterator[Phrase]:
    stems = _keywords(passage)
    for is_keyword, group in groupby(range(len(stems)), lambda at: stems[at] in keywords):
        if is_keyword:
            run = list(group)[-MAX_WORDS:]
            yield cut(
                passage, run[0], run[-1] + 1, sum(map(keywords.__getitem__, dict.fromkeys(stems[i] for i in run)))
            )


def _diverse(phrases: list[Phrase]) -> list[Phrase]:
    """Maximal marginal relevance (Carbonell and Goldstein 1998). `phrases` come best first."""
    chosen, waiting = phrases[:1], phrases[1:]

    def gain(phrase: Phrase) -> float:
        cosines = (len(phrase.content & c.content) / sqrt(len(phrase.content) * len(c.content)) for c in chosen)
        return RELEVANCE_WEIGHT * phrase.score / chosen[0].score - (1 - RELEVANCE_WEIGHT) * max(cosines)

    while waiting and len(chosen) < LABELS:
        chosen.append(max(waiting, key=gain))
        waiting.remove(chosen[-1])
    return chosen
