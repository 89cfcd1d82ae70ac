"""The words that a model sees. Forms of one stem count together, and show as their commonest spelling."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from scipy.sparse import csr_array
from torch import Tensor

from toplabel_torch.batching import spans
from toplabel_torch.corpus.corpus import Corpus
from toplabel_torch.english.stems import stem
from toplabel_torch.english.stopwords import is_content
from toplabel_torch.english.tokens import Tokens
from toplabel_torch.jst.documents import Documents
from toplabel_torch.jst.priors import NO_LABEL

CHUNK_TOKENS = 2**22
# A small corpus keeps its rare words, or little would be left of it.
TOKENS_A_MIN_COUNT = 5000


@dataclass(frozen=True)
class Vocabulary:
    words: list[str]  # Commonest first.
    ids: dict[str, int]  # Every spelling of each.

    @classmethod
    def of(
        cls, tokens: Tokens, usable: np.ndarray, lexicon: Mapping[str, float], min_count: int, max_words: int
    ) -> "Vocabulary":
        """From the content words of the texts that `usable` marks.

        Forms that the lexicon tells apart stay apart, or "timely" would make praise of "time".
        """
        forms = pd.DataFrame({"word": tokens.words, "n": token_counts(tokens, usable)})
        forms = forms[(forms["n"] > 0) & np.array([*map(is_content, tokens.words)], bool)]
        forms = forms.sort_values("n", ascending=False, kind="stable")
        words = forms["word"].tolist()
        stems, signs = [*map(stem, words)], np.sign([lexicon.get(word, 0) for word in words])
        families = forms.groupby([np.array(stems, object), signs])
        forms = forms.assign(shown=families["word"].transform("first"), n=families["n"].transform("sum"))
        forms = forms[forms["n"] >= min(min_count, 1 + families["n"].sum().sum() // TOKENS_A_MIN_COUNT)]
        forms = forms.sort_values("n", ascending=False, kind="stable")
        ids, shown = pd.factorize(forms["shown"])
        pairs = zip(forms["word"].tolist(), ids.tolist(), strict=True)
        return cls(shown[:max_words].tolist(), {word: id for word, id in pairs if id < max_words})

    def encode(self, tokens: Tokens, usable: np.ndarray) -> Documents:
        """A document for each text. Those that `usable` does not mark are empty."""
        ids = np.array([self.ids.get(word, -1) for word in tokens.words], np.int32)
        sizes, words, lengths = np.diff(tokens.offsets), [], []
        for first, last in spans(sizes, CHUNK_TOKENS):
            offsets = tokens.offsets[first : last + 1]
            chunk = ids[tokens.ids[offsets[0] : offsets[-1]]]
            kept = (chunk >= 0) & usable[first:last].repeat(sizes[first:last])
            words.append(chunk[kept])
            lengths.append(np.diff(np.append(0, kept.cumsum())[offsets - offsets[0]]))
        return Documents.from_lengths(*(torch.from_numpy(np.concatenate(parts)) for parts in (words, lengths)))

    def polarities(self, lexicon: Mapping[str, float]) -> np.ndarray:
        """(words,): each one's polarity in the lexicon, or zero."""
        return np.array([lexicon.get(word, 0) for word in self.words])

    def sentiments(self, lexicon: Mapping[str, float]) -> Tensor:
        """(words,): 0 for praise, 1 for blame, else NO_LABEL."""
        polarity = self.polarities(lexicon)
        return torch.from_numpy(np.select([polarity > 0, polarity < 0], [0, 1], NO_LABEL))


def as_matrix(documents: Documents, n_words: int) -> csr_array:
    """(documents, words), with an entry of one for each token. It shares the documents' memory."""
    offsets = documents.offsets.int() if len(documents.words) < 2**31 else documents.offsets
    return csr_array(
        (np.ones(len(documents.words), np.float32), documents.words.numpy(), offsets.numpy()), (len(documents), n_words)
    )


def content_counts(tokens: Tokens) -> np.ndarray:
    """The number of content words in each text."""
    everything = Vocabulary([""], {word: 0 for word in tokens.words if is_content(word)})
    return everything.encode(tokens, np.ones(len(tokens.offsets) - 1, bool)).lengths.numpy()


def token_counts(tokens: Tokens, usable: np.ndarray) -> np.ndarray:
    """How often each of `tokens.words` occurs in the texts that `usable` marks."""
    sizes, counts = np.diff(tokens.offsets), np.zeros(len(tokens.words), np.int64)
    for first, last in spans(sizes, CHUNK_TOKENS):
        chunk = tokens.ids[tokens.offsets[first] : tokens.offsets[last]]
        counts += np.bincount(chunk[usable[first:last].repeat(sizes[first:last])], minlength=len(counts))
    return counts


def by_review(sentences: Documents, corpus: Corpus) -> Documents:
    """The same tokens, with a document for each review."""
    return Documents(sentences.words, sentences.offsets[torch.from_numpy(corpus.first_sentences)])
