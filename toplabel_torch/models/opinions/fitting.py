"""Fits the default model: judge the clauses, choose the subjects, fit JST, and keep the topics that have support."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from toplabel_torch.corpus.corpus import Corpus
from toplabel_torch.errors import InputError
from toplabel_torch.models.assignments import NO_TOPIC, Assignments, Fitted
from toplabel_torch.models.inference import Inference
from toplabel_torch.models.opinions.clauses import MIN_VOICES, Clauses
from toplabel_torch.models.opinions.context import in_context
from toplabel_torch.models.opinions.evidence import gather, judge_sample
from toplabel_torch.models.opinions.judging import Judge
from toplabel_torch.models.opinions.model import OpinionModel
from toplabel_torch.models.opinions.names import proper_names
from toplabel_torch.models.opinions.ratings import ratings_of
from toplabel_torch.models.opinions.subjects import find_subjects
from toplabel_torch.models.opinions.topic_records import describe
from toplabel_torch.models.opinions.word_model import NO_OPINIONS, fit_words

MIN_REVIEWS = 3


def fit(corpus: Corpus, lexicon: Mapping[str, float], inference: Inference) -> tuple[OpinionModel, Fitted]:
    settings, progress = inference.settings, inference.progress
    with progress.stage("Finding subjects"):
        clauses = Clauses.of(corpus)
        judge = Judge(settings, lexicon, proper_names(clauses), inference.backend.device)
        sample = judge_sample(clauses, judge)
        subjects = find_subjects(clauses, sample, judge)
    with progress.stage("Judging clauses"):
        evidence = gather(clauses, judge, subjects, sample)
        polarity = in_context(clauses, evidence, ratings_of(corpus, judge))
    words = fit_words(clauses, evidence, len(subjects.names), lexicon, inference)
    with progress.stage("Filing clauses"):
        shape = (settings.n_sentiments, 1 + len(subjects.names))
        model = OpinionModel(
            dict(lexicon), judge.names, subjects, words.model, np.arange(np.prod(shape)).reshape(shape)
        )
        assignments = model.assignments(clauses, evidence, polarity)
        numbers = _supported(assignments, clauses, shape)
        model, assignments = replace(model, ids=numbers.reshape(shape)), assignments.renumbered(numbers)
    with progress.stage("Ranking sentences"):
        topics = describe(model, clauses, evidence, assignments, words, inference)
    return model, Fitted(assignments, topics, words.fit.trace)


def _supported(assignments: Assignments, clauses: Clauses, shape: tuple[int, int]) -> np.ndarray:
    """An id for each topic that enough customers back: by sentiment, the most reviews first and verdicts last."""
    filed = assignments.topics != NO_TOPIC

    def distinct(owners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return np.divmod(
            np.unique(assignments.topics[filed].astype(np.int64) * len(owners) + owners[filed]), len(owners)
        )

    reviews = np.bincount(distinct(clauses.corpus.rows)[0], minlength=np.prod(shape))
    topics, texts = distinct(clauses.of_sentence)
    voices = np.bincount(topics, clauses.weights[texts], len(reviews))
    is_backed = (reviews >= MIN_REVIEWS) & (voices >= MIN_VOICES)
    sides, columns = np.divmod(np.arange(len(reviews)), shape[1])
    for side, sign in enumerate((1, -1)):
        # A few angry reviews may agree on little, and must be heard all the same.
        if not is_backed[sides == side].any() and (sign * assignments.polarity > 0).sum() >= MIN_REVIEWS:
            is_backed |= (sides == side) & (reviews >= MIN_REVIEWS - 1) & (voices >= MIN_VOICES - 1)
    kept = [topic for topic in np.lexsort([-reviews, columns == 0, sides]) if is_backed[topic]]
    if not kept:
        raise InputError(NO_OPINIONS)
    numbers = np.full(len(reviews), NO_TOPIC, np.int16)
    numbers[kept] = range(len(kept))
    return numbers
