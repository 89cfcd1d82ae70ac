"""JST over the opinions. The evidence sets each clause's priors, and the sweeps learn each topic's words.

For each sentiment there is a topic for overall verdicts, one for each subject, and a background topic for the rest.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from toplabel_torch.corpus.vocabulary import Vocabulary
from toplabel_torch.english.negation import with_negations
from toplabel_torch.english.tokens import Tokens
from toplabel_torch.errors import InputError
from toplabel_torch.jst.documents import Documents
from toplabel_torch.jst.model import Fit, Model
from toplabel_torch.jst.priors import Priors
from toplabel_torch.models.inference import Inference
from toplabel_torch.models.judges.judgement import BIAS, SCALE
from toplabel_torch.models.opinions.clauses import Clauses
from toplabel_torch.models.opinions.context import HEADING
from toplabel_torch.models.opinions.evidence import Evidence
from toplabel_torch.relevance.equations import topic_given_sentence

ALPHA_MASS, GAMMA_MASS = 3.0, 20.0  # In tokens: a clause's words can move its topic, and seldom its sentiment.
PRIOR_FLOOR = 1e-3
NO_OPINIONS = "These reviews share no opinion: no topic has clear support from three of them."


@dataclass(frozen=True)
class WordModel:
    vocabulary: Vocabulary
    jst: Model

    def encode(self, tokens: Tokens) -> Documents:
        return self.vocabulary.encode(with_negations(tokens), np.ones(len(tokens), bool))

    def shares(self, tokens: Tokens) -> Tensor:
        """(texts, sentiments, topics): Barawi's Eq. 3, from the words alone."""
        return topic_given_sentence(self.encode(tokens), self.jst.phi).unflatten(1, (self.jst.n_sentiments, -1))


@dataclass(frozen=True)
class WordFit:
    model: WordModel
    fit: Fit
    documents: Documents
    clauses: np.ndarray  # (documents,): the clause that each is


def fit_words(
    clauses: Clauses, evidence: Evidence, n_subjects: int, lexicon: Mapping[str, float], inference: Inference
) -> WordFit:
    settings = inference.settings
    # A long review gives only its share of clauses. Their order is a hash, so their places are as good as random.
    is_heard = np.arange(len(clauses)) % 100 < 100 * clauses.weights
    sides = evidence.sides + torch.from_numpy(clauses.headings) @ HEADING
    chosen = np.flatnonzero(is_heard & (sides.argmax(1) < settings.n_sentiments).numpy())[: settings.max_clauses]
    tokens, everything = with_negations(clauses.tokens(chosen)), np.ones(len(chosen), bool)
    vocabulary = Vocabulary.of(tokens, everything, lexicon, settings.min_count, settings.max_words)
    documents = vocabulary.encode(tokens, everything)
    if not len(documents.words):
        raise InputError(NO_OPINIONS)

    theta = _topic_odds(evidence, chosen, n_subjects).softmax(1)
    pi = sides[chosen, : settings.n_sentiments].softmax(1)
    start = pi.argmax(1) * theta.shape[1] + theta.argmax(1)
    alpha = (ALPHA_MASS * theta + PRIOR_FLOOR).repeat(1, settings.n_sentiments)
    beta = torch.full((len(vocabulary.words), alpha.shape[1]), settings.beta)
    fit = inference.fit(documents, Priors(alpha, GAMMA_MASS * pi + PRIOR_FLOOR, beta), start=start)
    return WordFit(WordModel(vocabulary, fit.model), fit, documents, chosen)


def _topic_odds(evidence: Evidence, chosen: np.ndarray, n_subjects: int) -> Tensor:
    """(chosen, subjects + 2) log odds against the background topic, which is last."""
    odds = torch.full((len(chosen), n_subjects + 2), -torch.inf)
    odds.scatter_(1, 1 + evidence.nearest[chosen].long(), SCALE * evidence.cosines[chosen].float() + BIAS)
    odds[:, -1] = 0
    odds[:, 0] = evidence.general[chosen] + odds.logsumexp(1)
    return odds
