"""Topic records from a topic-word matrix and the sentences of a corpus."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import torch
from torch import Tensor

from toplabel_torch.english.words import read_all
from toplabel_torch.records import Sentence, Topic
from toplabel_torch.relevance.coherence import coherence
from toplabel_torch.relevance.ranking import TOP_WORDS, Best, SentenceRanker

SHORTLIST = 150
LABEL_WORDS = range(5, 26)
TAGGED_SENTENCES_A_WORD = 7
SAMPLED_TOKENS = 2**21


def build_topics(
    ranker: SentenceRanker,
    texts: pa.Array,
    words: Sequence[str],
    is_opinion: Tensor,
    sentiments: Sequence[str],
    literal: bool = False,
    ids: np.ndarray | None = None,
) -> list[Topic]:
    """One for each column of phi. Its members are its best sentences by Eq. 5.

    `ids` gives the place in `texts` of each of the ranker's sentences, where it holds only some of them.
    """
    places = np.arange(len(texts)) if ids is None else ids

    def text_of(sentence: int) -> str:
        return texts[places[sentence]].as_py()

    weights, top_words = (t.T.cpu() for t in ranker.phi.topk(min(TOP_WORDS, len(words)), dim=0))
    is_aspect = _nouns_among(top_words.unique(), ranker, text_of, words) & ~is_opinion
    lengths = torch.from_numpy(word_counts(texts)[places])
    allowed = literal | ((lengths >= LABEL_WORDS.start) & (lengths < LABEL_WORDS.stop))
    relevant = ranker.most_relevant(SHORTLIST, per_word=not literal)
    covering = ranker.best_labels(SHORTLIST, is_aspect, is_opinion, allowed, literal)

    def listed(best: Best, topic: int) -> tuple[Sentence, ...]:
        return tuple(Sentence(int(places[i]), text_of(i), score) for i, score in best.of(topic))

    topics, npmi = [], coherence(ranker.sentences, top_words)
    for k, sentiment in enumerate(sentiments):
        by_relevance = listed(relevant, k)
        members = listed(covering, k) or by_relevance
        top = {words[w]: phi for w, phi in zip(top_words[k].tolist(), weights[k].tolist(), strict=True) if phi}
        topics.append(
            Topic(
                k, members, sentiment=sentiment, words=top, coherence=npmi[k], relevant=by_relevance, covering=members
            )
        )
    return topics


def word_counts(texts: pa.Array) -> np.ndarray:
    """Cleaned text has single spaces."""
    return pc.count_substring(texts, " ").to_numpy() + 1


def _nouns_among(
    candidates: Tensor, ranker: SentenceRanker, text_of: Callable[[int], str], words: Sequence[str]
) -> Tensor:
    """(words,): the candidates that are mostly tagged as nouns, in sentences from all over the corpus."""
    sentences = ranker.sentences
    step = max(1, len(sentences.words) // SAMPLED_TOKENS)
    sampled, order = sentences.words[::step].cpu().sort(stable=True)
    firsts, lasts = (torch.searchsorted(sampled, candidates.int(), right=side).tolist() for side in (False, True))
    is_noun = torch.zeros(len(words), dtype=torch.bool)
    for word, first, last in zip(candidates.tolist(), firsts, lasts, strict=True):
        tokens = order[first : last : 1 + (last - first) // TAGGED_SENTENCES_A_WORD] * step
        owners = torch.searchsorted(sentences.offsets.cpu(), tokens, right=True) - 1
        tagged = (token for text in read_all(map(text_of, owners.tolist())).texts for token in text)
        votes = Counter(token.tag.startswith("NN") for token in tagged if token.norm == words[word])
        is_noun[word] = votes[True] > votes[False]
    return is_noun
