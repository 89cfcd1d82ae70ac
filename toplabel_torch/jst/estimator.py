"""JST as a scikit-learn estimator over a document-term matrix."""

from numbers import Integral
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data
from torch import Tensor

from toplabel_torch.errors import InputError, SettingsError
from toplabel_torch.jst.algorithms import fitter_class
from toplabel_torch.jst.documents import Documents
from toplabel_torch.jst.fold_in import fold_in, perplexity
from toplabel_torch.jst.isolation import isolated
from toplabel_torch.jst.kernels import MAX_TOPICS, choose_backend
from toplabel_torch.jst.priors import NO_LABEL, Priors, paper_priors


class JST(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """The joint sentiment-topic model. Topics are numbered sentiment-major.

    Parameters
    ----------
    n_topics : topics for each sentiment.
    n_sentiments : sentiment labels. By convention 0 is positive, 1 negative and 2 neutral.
    n_sweeps : passes over the corpus, or rounds of minibatch steps in variational inference.
    word_labels : (words,), each lexicon word's sentiment and -1 for other words. Without it, or a `gamma`
        for each document, nothing tells the sentiments apart and the model is LDA.
    alpha, gamma : a number, or one for each topic or sentiment. The defaults are the paper's.
    beta : the prior on each topic's words.
    alpha_every : sweeps between Minka's updates of a shared alpha; 0 keeps it fixed.
    inference : "gibbs", or "variational", which needs the `pyro` extra.
    random_state : a seed or a RandomState. None takes a fresh seed, and not one from NumPy's global generator.
    device : "auto", "cpu", "cuda" or "cuda:N".
    kernel : "auto", "numba", "triton" or "torch".

    Attributes
    ----------
    components_ : (n_sentiments * n_topics, words); each row sums to one.
    alpha_, gamma_ : the priors that `transform` uses.
    trace_ : (sweep, log likelihood a token) pairs.
    """

    def __init__(
        self,
        n_topics: int = 10,
        n_sentiments: int = 2,
        n_sweeps: int = 1000,
        *,
        word_labels: ArrayLike | None = None,
        alpha: ArrayLike | None = None,
        gamma: ArrayLike | None = None,
        beta: float = 0.01,
        alpha_every: int = 50,
        inference: str = "gibbs",
        random_state: int | np.random.RandomState | None = None,
        device: str = "auto",
        kernel: str = "auto",
    ) -> None:
        self.n_topics = n_topics
        self.n_sentiments = n_sentiments
        self.n_sweeps = n_sweeps
        self.word_labels = word_labels
        self.alpha = alpha
        self.gamma = gamma
        self.beta = beta
        self.alpha_every = alpha_every
        self.inference = inference
        self.random_state = random_state
        self.device = device
        self.kernel = kernel

    @isolated()
    def fit(self, X: Any, y: None = None, alpha: ArrayLike | None = None, gamma: ArrayLike | None = None) -> "JST":
        """`alpha` (documents, topics) and `gamma` (documents, sentiments) give each document its own prior."""
        self._check_settings()
        backend = choose_backend(self.device, self.kernel)
        documents = self._documents(X, reset=True)
        if not len(documents.words):
            raise InputError("The document-term matrix holds no words.")
        labels = self._word_labels()
        paper = paper_priors(labels, len(documents.words) / len(documents), self.n_sentiments, self.n_topics, self.beta)
        priors = Priors(
            _prior("alpha", self.alpha if alpha is None else alpha, paper.alpha, len(documents)),
            _prior("gamma", self.gamma if gamma is None else gamma, paper.gamma, len(documents)),
            paper.beta,
        )
        generator = np.random.RandomState() if self.random_state is None else check_random_state(self.random_state)
        self.seed_ = int(generator.randint(2**31))
        fitter = fitter_class(self.inference)(documents, priors, backend, self.seed_).start_at_random(labels)
        self.model_, self.trace_ = fitter.run(self.n_sweeps, self.alpha_every).model(), fitter.trace
        self.components_ = self.model_.phi.T.numpy()
        self.alpha_, self.gamma_ = self.model_.alpha[0].numpy(), self.model_.gamma[0].numpy()
        self._n_features_out = len(self.components_)
        return self

    def fit_transform(
        self, X: Any, y: None = None, alpha: ArrayLike | None = None, gamma: ArrayLike | None = None
    ) -> np.ndarray:
        return self.fit(X, alpha=alpha, gamma=gamma).transform(X, alpha, gamma)

    @isolated()
    def transform(self, X: Any, alpha: ArrayLike | None = None, gamma: ArrayLike | None = None) -> np.ndarray:
        """p(sentiment, topic | document), (documents, n_sentiments * n_topics). Each row is folded in alone."""
        documents = self._documents(X, reset=False)
        return fold_in(
            self.model_, documents, choose_backend(self.device, self.kernel), self.seed_,
            alpha=_prior("alpha", alpha, self.model_.alpha, len(documents)),
            gamma=_prior("gamma", gamma, self.model_.gamma, len(documents)),
        ).numpy()  # fmt: skip

    @isolated()
    def perplexity(self, X: Any) -> float:
        """Of half of each document's tokens, given the other half. Lower is better."""
        documents = self._documents(X, reset=False)
        # Shuffle each document: its tokens are sorted by word, so a repeated word would leak into both halves.
        jitter = torch.rand(len(documents.words), dtype=torch.float64, generator=torch.Generator().manual_seed(0))
        shuffled = Documents(documents.words[(documents.owners() + jitter).argsort()], documents.offsets)
        return perplexity(self.model_, shuffled, choose_backend(self.device, self.kernel), self.seed_)

    def score(self, X: Any, y: None = None) -> float:
        """Held-out log likelihood a token, for model selection. Higher is better."""
        return -float(np.log(self.perplexity(X)))

    def _documents(self, X: Any, reset: bool) -> Documents:
        if not reset:
            check_is_fitted(self)
        counts = sparse.csr_array(validate_data(self, X, accept_sparse="csr", reset=reset), copy=True)
        check_non_negative(counts, "JST")
        if (counts.data % 1).any():
            raise InputError("JST needs whole-number word counts, as from CountVectorizer, not weights.")
        counts = counts.astype(np.int64)
        counts.sum_duplicates()
        words = torch.from_numpy(counts.indices.astype(np.int32).repeat(counts.data))
        return Documents.from_lengths(words, torch.from_numpy(counts.sum(1)))

    def _word_labels(self) -> Tensor:
        if self.word_labels is None:
            return torch.full((self.n_features_in_,), NO_LABEL)
        labels = np.asarray(self.word_labels)
        if labels.shape != (self.n_features_in_,) or not np.isin(labels, range(NO_LABEL, self.n_sentiments)).all():
            raise SettingsError(
                f"word_labels needs a number from -1 to {self.n_sentiments - 1} "
                f"for each of the {self.n_features_in_} words."
            )
        return torch.from_numpy(labels.astype(np.int64))

    def _check_settings(self) -> None:
        for name, least in (("n_topics", 1), ("n_sentiments", 1), ("n_sweeps", 0), ("alpha_every", 0)):
            value = getattr(self, name)
            if not isinstance(value, Integral) or int(value) < least:
                raise SettingsError(f"{name} must be a whole number, {least} or more, not {value!r}.")
        if self.n_topics * self.n_sentiments > MAX_TOPICS:
            raise SettingsError(f"The limit is {MAX_TOPICS} topics over all sentiments.")
        if not 0 < self.beta < np.inf:
            raise SettingsError(f"beta must be above zero, not {self.beta!r}.")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


def _prior(name: str, given: ArrayLike | None, default: Tensor, n_documents: int) -> Tensor:
    if given is None:
        return default
    prior, width = torch.tensor(np.asarray(given, dtype=np.float32)), default.shape[1]
    if prior.shape not in ((), (width,), (n_documents, width)):
        raise SettingsError(f"{name} must be a number or of shape ({width},) or ({n_documents}, {width}).")
    if not ((prior > 0) & prior.isfinite()).all():
        raise SettingsError(f"Every value of {name} must be finite and above zero.")
    return (prior * torch.ones_like(default)).contiguous()
