"""Where the evidence comes from: the bundled network and static vectors, or transformers beside them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from toplabel_torch.corpus.corpus import Corpus
from toplabel_torch.parts import encoder_for, polarity_for
from toplabel_torch.resources.transformer import Encoder, PolarityClassifier
from toplabel_torch.resources.vectors import unit
from toplabel_torch.settings import Settings

TRANSFORMER_SCALE = 0.2  # Its log odds run about three times as high as the bundled network's.
NETWORK_SHARE = 0.6
STATIC_SHARE = 0.4
CLAUSES_A_REVIEW = 7
RIDGE = 0.3
PRAISE = ("It is great.", "They were very good.", "This was excellent.", "I loved it.", "It is wonderful.")
BLAME = ("It is terrible.", "They were very bad.", "This was awful.", "I hated it.", "It is disappointing.")


@dataclass(frozen=True)
class Evidence:
    praise: np.ndarray  # (clauses,) log odds against blame
    opinion: np.ndarray  # (clauses,) log odds against a plain fact
    ratings: np.ndarray  # (reviews,) on any scale, or NaN
    vectors: Callable[[np.ndarray], np.ndarray]  # clause ids to unit rows, made on demand to bound memory


def static_evidence(corpus: Corpus, logits: np.ndarray, counts: csr_array, table: np.ndarray) -> Evidence:
    return Evidence(
        logits[:, 0], logits[:, 1], corpus.reviews["rating"].to_numpy(), lambda ids: unit(counts[ids] @ table)
    )


def with_own_models(evidence: Evidence, corpus: Corpus, settings: Settings) -> Evidence:
    """The user's models read every clause, and their answers replace the package's."""
    if polarity := polarity_for(settings):
        praise = polarity(corpus.texts.to_pylist())
        evidence = replace(evidence, praise=praise, opinion=abs(praise))
    if encoder := encoder_for(settings):
        vectors = unit(encoder(corpus.texts.to_pylist()))
        evidence = replace(evidence, vectors=lambda ids: vectors[ids])
    return evidence


def with_transformers(static: Evidence, corpus: Corpus, settings: Settings, device: str) -> Evidence:
    """On a CPU, only `neural_sample` clauses are read. A ridge regression from `static` speaks for the rest."""
    read = _affordable(np.flatnonzero(corpus.usable), settings.neural_sample, settings, device)
    texts = corpus.texts.take(read).to_pylist()
    own, blank = settings.own_models, np.zeros(len(texts), np.float32)  # `with_own_models` replaces a blank.
    verdicts = blank if "polarity_model" in own else _log_odds(settings.polarity_model, texts, device)
    outputs = np.c_[verdicts, blank if "embedding_model" in own else _subjects(settings.embedding_model, texts, device)]

    def inputs(ids: np.ndarray) -> np.ndarray:
        return np.c_[
            static.vectors(ids), static.praise[ids], np.tanh(static.praise[ids]), np.ones(len(ids), np.float32)
        ]

    sample = slice(None, None, 1 + len(read) // 100_000)
    known = inputs(read[sample])
    student = np.linalg.solve(
        known.T @ known + RIDGE * np.eye(known.shape[1], dtype=np.float32), known.T @ outputs[sample]
    )

    def answers(ids: np.ndarray, columns: slice) -> np.ndarray:
        places = np.searchsorted(read, ids).clip(max=len(read) - 1)
        found, unread = outputs[places, columns], read[places] != ids
        found[unread] = inputs(ids[unread]) @ student[:, columns]
        return found

    def vectors(ids: np.ndarray) -> np.ndarray:
        return unit(
            np.c_[
                STATIC_SHARE**0.5 * static.vectors(ids), (1 - STATIC_SHARE) ** 0.5 * unit(answers(ids, slice(1, None)))
            ]
        )

    chunks = np.array_split(np.arange(len(static.praise)), 1 + len(static.praise) // 2**16)
    verdicts = np.concatenate([answers(ids, slice(1))[:, 0] for ids in chunks])
    ratings = _guess_ratings(corpus, settings, device) if np.isnan(static.ratings).all() else static.ratings
    return Evidence(NETWORK_SHARE * static.praise + TRANSFORMER_SCALE * verdicts, static.opinion, ratings, vectors)


def _subjects(name: str, texts: list[str], device: str) -> np.ndarray:
    """Embeddings less their polarity, and half of what all verdicts share, so that clauses gather by subject."""
    vectors, praise, blame = (Encoder(name, device).embed(each).numpy() for each in (texts, PRAISE, BLAME))
    axes = unit(np.stack([(praise - blame).sum(0), (praise + blame).sum(0)]))
    return vectors - (vectors @ axes.T * np.array([1, 0.5], np.float32)) @ axes


def _guess_ratings(corpus: Corpus, settings: Settings, device: str) -> np.ndarray:
    """From -1 to 1. A model that reads the whole review sees what its clauses, one by one, do not show."""
    rows = _affordable(
        np.unique(corpus.rows[corpus.usable]), settings.neural_sample // CLAUSES_A_REVIEW, settings, device
    )
    bounds = corpus.first_sentences
    texts = [" ".join(corpus.texts[bounds[row] : bounds[row + 1]].to_pylist()) for row in rows]
    ratings = np.full(len(corpus.reviews), np.nan)
    ratings[rows] = _log_odds(settings.review_model, texts, device).clip(-5, 5).round() / 5
    return ratings


def _affordable(ids: np.ndarray, on_cpu: int, settings: Settings, device: str) -> np.ndarray:
    if device != "cpu" or len(ids) <= on_cpu:
        return ids
    return np.sort(np.random.default_rng(settings.seed).choice(ids, on_cpu, replace=False))


def _log_odds(name: str, texts: list[str], device: str) -> np.ndarray:
    return PolarityClassifier(name, device).log_odds(texts).numpy()
