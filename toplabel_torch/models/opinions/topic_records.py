"""Topic records for the default model: each topic's name, its distinctive words and its most typical clauses."""

from dataclasses import replace

import numpy as np
import torch

from toplabel_torch.english.similarity import text_vectors
from toplabel_torch.english.tokens import is_address, norms
from toplabel_torch.jst.documents import Documents
from toplabel_torch.jst.priors import NO_LABEL
from toplabel_torch.models.assignments import NO_TOPIC, Assignments
from toplabel_torch.models.inference import Inference
from toplabel_torch.models.opinions.clauses import Clauses
from toplabel_torch.models.opinions.evidence import Evidence
from toplabel_torch.models.opinions.model import OpinionModel
from toplabel_torch.models.opinions.word_model import WordFit
from toplabel_torch.records import SENTIMENTS, Sentence, Topic
from toplabel_torch.relevance.coherence import coherence
from toplabel_torch.relevance.ranking import TOP_WORDS, SentenceRanker
from toplabel_torch.relevance.topics import build_topics
from toplabel_torch.resources.vectors import unit

OVERALL = "Overall"
CONSIDERED, MEMBERS = 2000, 400
LABEL_WORDS = range(4, 17)
CERTAINTY_WEIGHT, SECOND_SUBJECT_COST, LENGTH_COST = 2.0, 0.3, 0.1  # Against a cosine to the members' centre.


def describe(
    model: OpinionModel,
    clauses: Clauses,
    evidence: Evidence,
    assignments: Assignments,
    words: WordFit,
    inference: Inference,
) -> list[Topic]:
    """In the order of their ids."""
    phi, vocabulary, per_side = model.jst.phi, model.words.vocabulary, model.jst.n_topics // len(model.ids)
    ranker = SentenceRanker(words.documents, phi.to(inference.backend.device), words.fit.topics, words.fit.shares)
    records = build_topics(
        ranker, clauses.corpus.texts, vocabulary.words, vocabulary.sentiments(model.lexicon) != NO_LABEL,
        [SENTIMENTS[k // per_side] for k in range(model.jst.n_topics)], inference.settings.literal_relevance,
        clauses.firsts[words.clauses],
    )  # fmt: skip
    frequency = torch.bincount(words.documents.words, minlength=len(phi)).clamp_min(1) / len(words.documents.words)
    distinction = phi * (phi / frequency[:, None]).log().clamp_min(0.01)
    top = distinction.topk(min(TOP_WORDS, len(phi)), dim=0).indices.T
    npmi, topics = coherence(words.documents, top), []
    for side, column in np.argwhere(model.ids != NO_TOPIC).tolist():
        id, k = int(model.ids[side, column]), side * per_side + column
        members = _distinct_members(clauses, assignments, id)
        texts = model.words.encode(clauses.corpus.tokens.select(members))
        sure = evidence.sides[clauses.of_sentence[members], side].exp().numpy()
        shown = [word for word in top[k].tolist() if vocabulary.words[word] not in model.names]
        shown = _shared_words(shown or top[k].tolist(), texts, clauses.corpus.rows[members])
        topics.append(
            replace(
                records[k], id=id, sentences=_typical(clauses, members, assignments, sure),
                words={vocabulary.words[word]: float(phi[word, k]) for word in shown}, coherence=npmi[k],
                subject=[OVERALL, *model.subjects.names][column], general=column == 0,
            )
        )  # fmt: skip
    return sorted(topics, key=lambda topic: topic.id)


def _distinct_members(clauses: Clauses, assignments: Assignments, topic: int) -> np.ndarray:
    """A fair sample of its sentences, with distinct texts."""
    members = np.flatnonzero(assignments.topics == topic)
    members = members[np.argsort(-assignments.scores[members], kind="stable")]
    return members[np.unique(clauses.of_sentence[members], return_index=True)[1][:CONSIDERED]]


def _typical(clauses: Clauses, members: np.ndarray, assignments: Assignments, sure: np.ndarray) -> tuple[Sentence, ...]:
    """The best to speak for a topic: sure to belong, like the others, on one subject, and of middling length.

    `sure` is the judge's probability of the topic's sentiment, for each member read alone.
    """
    texts = clauses.corpus.texts.take(members).to_pylist()
    vectors, lengths = text_vectors(texts), np.array([text.count(" ") + 1 for text in texts])
    off_length = np.maximum(LABEL_WORDS.start - lengths, lengths - LABEL_WORDS[-1]).clip(0, 10)
    scores = vectors @ unit(vectors.sum(0)) + CERTAINTY_WEIGHT * (assignments.scores[members] + sure)
    scores -= LENGTH_COST * off_length**0.5
    if assignments.also is not None:
        scores -= SECOND_SUBJECT_COST * (assignments.also[members] != NO_TOPIC).any(1)
    scores -= [any(map(is_address, norms(text))) for text in texts]  # No label may hold a link or a handle.
    best = np.argsort(-scores, kind="stable")[:MEMBERS]
    return tuple(Sentence(int(members[i]), texts[i], float(scores[i])) for i in best)


def _shared_words(candidates: list[int], texts: Documents, rows: np.ndarray) -> list[int]:
    """Those that more than one review uses, so that one writer's refrain is no topic word."""
    words, owners = texts.words.numpy(), rows.repeat(texts.lengths.numpy())
    return [word for word in candidates if len(np.unique(owners[words == word])) > 1] or candidates[:1]
