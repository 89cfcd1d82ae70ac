"""The default model: a clause is a document, its polarity sets its gamma, and its vector sets its alpha."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from toplabel_torch.corpus.corpus import Corpus
from toplabel_torch.errors import InputError
from toplabel_torch.jst.fold_in import fold_in
from toplabel_torch.jst.kernels import Backend, choose_backend
from toplabel_torch.jst.model import Model
from toplabel_torch.jst.priors import Priors, topic_shares
from toplabel_torch.models.assignments import NO_TOPIC, Assignments, Fitted
from toplabel_torch.models.inference import Inference
from toplabel_torch.models.opinions.centres import find_centres
from toplabel_torch.models.opinions.members import describe, typicality
from toplabel_torch.models.opinions.reader import NO_SIDE, ClauseReader, Clauses
from toplabel_torch.settings import Settings

ALPHA_MASS, GAMMA_MASS = 5.0, 20.0  # In tokens: a clause's words can move its topic, and seldom its sentiment.
TEMPERATURE = 0.1
PRIOR_FLOOR = 1e-6
MIN_CLOSENESS = 0.05  # A clause that is further than this from every centre of its sentiment fits no topic.
FOLD_IN_SAMPLES = 5
CHUNK_CLAUSES = 2**17


@dataclass(frozen=True)
class OpinionModel:
    reader: ClauseReader
    centres: np.ndarray  # (sentiments, topics, width)
    jst: Model
    ids: np.ndarray  # (sentiments * topics,): the id of each JST topic, or NO_TOPIC

    def file(self, corpus: Corpus, settings: Settings) -> Assignments:
        backend = choose_backend(settings.device, settings.kernel)
        clauses = self.reader.read(corpus, settings, backend.device)
        return self.assignments(clauses, *_assign(self.jst, self.centres, clauses, backend, settings))

    def assignments(self, clauses: Clauses, topics: np.ndarray, closeness: np.ndarray) -> Assignments:
        ids = np.where(topics == NO_TOPIC, NO_TOPIC, self.ids[topics])
        return Assignments(ids, typicality(clauses, closeness), clauses.polarity.of_review, clauses.polarity.is_opinion)


def fit(corpus: Corpus, lexicon: Mapping[str, float], inference: Inference) -> tuple[OpinionModel, Fitted]:
    settings, backend, progress = inference.settings, inference.backend, inference.progress
    with progress.stage("Weighing evidence"):
        reader, clauses = ClauseReader.learn(corpus, lexicon, settings, backend.device)
    with progress.stage("Setting priors"):
        centres, supported = find_centres(clauses, corpus.rows, settings)
        if not supported.any():
            raise InputError("These reviews share no opinion: no topic has clear support from three of them.")
        candidates = np.flatnonzero(clauses.sides != NO_SIDE)
        candidates = candidates[:: -(-len(candidates) // settings.max_clauses)]
        ids, _, alpha, gamma = map(torch.cat, zip(*_with_priors(candidates, clauses, centres), strict=True))
        documents, _ = clauses.documents.select(ids)
        beta = torch.full((len(reader.vocabulary.words), alpha.shape[1]), settings.beta)
        start = _likeliest(topic_shares(torch.zeros(1, alpha.shape[1]), alpha, gamma), len(centres))
    fitted = inference.fit(documents, Priors(alpha, gamma, beta), start=start)
    del alpha, gamma
    with progress.stage("Filing clauses"):
        topics, closeness = _assign(fitted.model, centres, clauses, backend, settings)
        topics[~supported[topics]] = NO_TOPIC
    with progress.stage("Ranking sentences"):
        records = describe(corpus, reader, clauses, topics, closeness, fitted, ids, inference)
    numbers = np.full(fitted.model.n_topics, NO_TOPIC, np.int16)
    numbers[[record.id for record in records]] = range(len(records))
    model = OpinionModel(reader, centres, fitted.model, numbers)
    records = [replace(record, id=number) for number, record in enumerate(records)]
    return model, Fitted(model.assignments(clauses, topics, closeness), records, fitted.trace)


def _with_priors(
    ids: np.ndarray, clauses: Clauses, centres: np.ndarray
) -> Iterator[tuple[Tensor, Tensor, Tensor, Tensor]]:
    """Chunks of the clauses that lie near a topic: their ids, cosines to the centres, alpha and gamma."""
    exists = torch.from_numpy(centres.any(2))
    for chunk in np.array_split(ids, 1 + len(ids) // CHUNK_CLAUSES):
        cosines = torch.from_numpy(clauses.evidence.vectors(chunk) @ centres.reshape(-1, centres.shape[2]).T)
        by_side = cosines.unflatten(1, exists.shape).masked_fill(~exists, -2)
        sides, praise = (torch.from_numpy(values[chunk]) for values in (clauses.sides, clauses.polarity.in_context))
        near = by_side[torch.arange(len(chunk)), sides.long()].amax(1) > MIN_CLOSENESS
        alpha = ALPHA_MASS * (by_side / TEMPERATURE).softmax(2).flatten(1)
        odds = torch.stack([praise, -praise, torch.where(sides == 2, 50.0, -50.0)], 1).float()[:, : len(centres)]
        gamma = GAMMA_MASS * odds.masked_fill(~exists.any(1), -100).softmax(1)
        yield torch.from_numpy(chunk)[near], cosines[near], alpha[near] + PRIOR_FLOOR, gamma[near] + PRIOR_FLOOR


def _assign(
    jst: Model, centres: np.ndarray, clauses: Clauses, backend: Backend, settings: Settings
) -> tuple[np.ndarray, np.ndarray]:
    """Each clause's JST topic, and its cosine to that topic's centre. With no sweeps, the priors decide."""
    topics, closeness = np.full(len(clauses.sides), NO_TOPIC, np.int16), np.zeros(len(clauses.sides), np.float32)
    for ids, cosines, alpha, gamma in _with_priors(np.flatnonzero(clauses.sides != NO_SIDE), clauses, centres):
        if settings.sweeps:
            shares = fold_in(
                jst, clauses.documents.select(ids)[0], backend, settings.seed, FOLD_IN_SAMPLES, alpha, gamma
            )
        else:
            shares = topic_shares(torch.zeros_like(alpha), alpha, gamma)
        best = _likeliest(shares, len(centres))
        topics[ids.numpy()], closeness[ids.numpy()] = best.numpy(), cosines.gather(1, best[:, None])[:, 0].numpy()
    return topics, closeness


def _likeliest(shares: Tensor, n_sentiments: int) -> Tensor:
    """The likeliest topic of the likeliest sentiment."""
    by_sentiment = shares.unflatten(1, (n_sentiments, -1))
    sentiment = by_sentiment.sum(2).argmax(1)
    return sentiment * by_sentiment.shape[2] + by_sentiment[torch.arange(len(shares)), sentiment].argmax(1)
