"""Labels that quote one sentence: Sent-label and its baselines (Barawi et al., sections 3.3 and 4.3)."""

from collections.abc import Sequence

from toplabel_torch.english.tokens import is_word, norms
from toplabel_torch.labelers.quoting import quote
from toplabel_torch.records import Label, Sentence, Topic
from toplabel_torch.settings import Settings


def sent_label(topics: Sequence[Topic], settings: Settings) -> list[list[Label]]:
    """Eq. 9."""
    return [quote(topic.covering) for topic in topics]


def top_prob(topics: Sequence[Topic], settings: Settings) -> list[list[Label]]:
    """The sentence with the highest p(sentence | l, z)."""
    return [quote(topic.relevant) for topic in topics]


def centroid(topics: Sequence[Topic], settings: Settings) -> list[list[Label]]:
    """Of the 150 most relevant sentences, the one with the highest summed cosine to the others."""
    return [quote(_most_central_first(topic.relevant)) for topic in topics]


def _most_central_first(sentences: Sequence[Sentence]) -> list[Sentence]:
    from sklearn.feature_extraction.text import TfidfVectorizer

    if not sentences:
        return []
    vectors = TfidfVectorizer(analyzer=_words, use_idf=False).fit_transform(sentence.text for sentence in sentences)
    closeness = (vectors @ vectors.T).toarray().sum(1)
    return [sentences[i] for i in (-closeness).argsort(kind="stable")]


def _words(text: str) -> list[str]:
    return [*filter(is_word, norms(text))] or [""]
