"""Topic records for the default model: each topic's distinctive words and its most typical clauses."""

from dataclasses import replace

import numpy as np
import torch
from scipy.special import expit
from torch import Tensor

from toplabel_torch.corpus.corpus import Corpus
from toplabel_torch.jst.documents import Documents
from toplabel_torch.jst.model import Fit
from toplabel_torch.jst.priors import NO_LABEL
from toplabel_torch.models.inference import Inference
from toplabel_torch.models.opinions.centres import MIN_SUPPORT
from toplabel_torch.models.opinions.reader import ClauseReader, Clauses
from toplabel_torch.records import SENTIMENTS, Sentence, Topic
from toplabel_torch.relevance.coherence import coherence
from toplabel_torch.relevance.equations import sum_rows
from toplabel_torch.relevance.ranking import TOP_WORDS, SentenceRanker
from toplabel_torch.relevance.topics import build_topics, word_counts

MEMBERS = 400
MIN_REVIEW_SHARE = 0.02  # Of an even share of the reviews.
LABEL_WORDS = range(4, 17)
POLARITY_WEIGHT, CONTEXT_WEIGHT = 0.4, 0.3
WORDING_WEIGHT, RARE = 0.03, 1e-4  # For the mean log phi of a clause's words: it keeps typos and asides out.


def typicality(clauses: Clauses, closeness: np.ndarray) -> np.ndarray:
    """How well each clause speaks for its topic: near the centre, plainly an opinion, and backed by its review."""
    sign = np.array([1, -1, 0], np.float32)[clauses.sides]
    strength = np.tanh(sign * clauses.evidence.praise / 3) * expit(clauses.evidence.opinion - 1)
    return closeness + POLARITY_WEIGHT * strength + CONTEXT_WEIGHT * np.tanh(sign * clauses.polarity.in_context / 5)


def _shared_words(candidates: list[int], clauses: Documents, rows: np.ndarray) -> list[int]:
    """Those that more than one review uses, so that one writer's refrain is no topic word."""
    words, owners = clauses.words.numpy(), rows.repeat(clauses.lengths.numpy())
    uses = {word: owners[words == word] for word in candidates}
    return [word for word, found in uses.items() if len(found) and found[0] != found[-1]] or candidates[:1]


def describe(
    corpus: Corpus, reader: ClauseReader, clauses: Clauses, topics: np.ndarray, closeness: np.ndarray,
    fitted: Fit, fitted_ids: Tensor, inference: Inference,
) -> list[Topic]:  # fmt: skip
    """The topics that kept their support, under their JST numbers: by sentiment, the most reviews first."""
    phi, words = fitted.model.phi, reader.vocabulary.words
    sides = np.arange(fitted.model.n_topics) * fitted.model.n_sentiments // fitted.model.n_topics
    documents, _ = clauses.documents.select(fitted_ids)
    ranker = SentenceRanker(documents, phi.to(inference.backend.device), fitted.topics, fitted.shares)
    records = build_topics(
        ranker, corpus.texts, words, reader.vocabulary.sentiments(reader.lexicon) != NO_LABEL,
        [SENTIMENTS[side] for side in sides], inference.settings.literal_relevance, fitted_ids.numpy(),
    )  # fmt: skip
    frequency = torch.bincount(documents.words, minlength=len(words)).clamp_min(1) / len(documents.words)
    distinction = phi * (phi / frequency[:, None]).log().clamp_min(0.01)
    lengths = word_counts(corpus.texts)
    off_length = np.maximum(LABEL_WORDS.start - lengths, lengths - LABEL_WORDS[-1]).clip(0, 10)

    top = distinction.topk(min(TOP_WORDS, len(words)), dim=0).indices.T
    needed = max(MIN_SUPPORT, MIN_REVIEW_SHARE * len(np.unique(corpus.rows[corpus.usable])) / len(records))
    typical = typicality(clauses, closeness)
    kept, npmi = [], coherence(documents, top)
    for k, record in enumerate(records):
        members = np.flatnonzero(topics == k)
        if (reviews := len(np.unique(corpus.rows[members]))) < needed:
            continue
        texts, _ = clauses.documents.select(torch.from_numpy(members))
        wording = (sum_rows(texts, (phi[:, k, None] + RARE).log())[:, 0] / texts.lengths).numpy()
        scores = typical[members] + WORDING_WEIGHT * wording - 0.1 * off_length[members] ** 0.5
        best = np.argsort(-scores, kind="stable")[:MEMBERS]
        sentences = tuple(Sentence(int(members[i]), corpus.texts[members[i]].as_py(), float(scores[i])) for i in best)
        shown = _shared_words(top[k].tolist(), texts, corpus.rows[members])
        top_words = {words[word]: float(phi[word, k]) for word in shown}
        kept.append(((sides[k], -reviews, k), replace(record, sentences=sentences, words=top_words, coherence=npmi[k])))
    return [record for _, record in sorted(kept, key=lambda pair: pair[0])]
