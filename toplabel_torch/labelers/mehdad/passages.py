"""A tagged phrase that remembers where it was said, and the tagged sentences that it is cut from."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from toplabel_torch.corpus.conversation import spoken_text
from toplabel_torch.english.stems import stem
from toplabel_torch.english.stopwords import NEGATORS, is_content, word_set
from toplabel_torch.english.tokens import is_word
from toplabel_torch.english.words import Word, Words, join, read_all, spelt_out
from toplabel_torch.records import Cluster, Label, Topic

Stems = tuple[str, ...]

# The stop words of speech.
_CHATTER = word_set(
    """
    actually alright basically bit bye cause course get gets getting go goes going gonna got gotta guess kay kind
    kinda know let like lot mean nope ok okay please probably right said say see sorry sort sorta stuff sure
    thank thanks thing things think thought wanna want well yeah yep yes yup
    """
)


class Passage(NamedTuple):
    """A sentence or turn. `stems` and `content` have an entry for each word."""

    id: int
    words: Words
    stems: Stems
    content: tuple[bool, ...]


@dataclass(frozen=True)
class Phrase:
    words: Words
    sources: tuple[int, ...] = ()
    score: float = 0.0

    @cached_property
    def text(self) -> str:
        return join(self.words)

    @cached_property
    def stems(self) -> Stems:
        return tuple(map(stem_of, self.words))

    @cached_property
    def content(self) -> frozenset[str]:
        return frozenset(stem(word.norm) for word in self.words if says_something(word))

    @cached_property
    def negated(self) -> bool:
        return any(word.norm in NEGATORS for word in self.words)

    def label(self) -> Label:
        return Label(self.text, self.sources, "phrase")

    def absorbing(self, other: "Phrase") -> "Phrase":
        """These words, with the sources of both and the better score."""
        sources = tuple(dict.fromkeys(self.sources + other.sources))
        return replace(self, sources=sources, score=max(self.score, other.score))


def stem_of(word: Word) -> str:
    """Empty for a mark."""
    return stem(word.norm) if is_word(word.norm) else ""


def says_something(word: Word) -> bool:
    return word.tag[:2] in ("NN", "VB", "JJ", "RB") and is_content(word.norm) and word.norm not in _CHATTER


def passage(words: Words, id: int = 0) -> Passage:
    return Passage(id, words, tuple(map(stem_of, words)), tuple(map(says_something, words)))


def passages(cluster: Cluster) -> list[Passage]:
    """Only a review topic is taken as written, since users seldom mark a conversation as one."""
    texts = read_all(s.text if isinstance(cluster, Topic) else spoken_text(s.text) for s in cluster.sentences).texts
    return [passage(words, sentence.id) for words, sentence in zip(texts, cluster.sentences, strict=True) if words]


def cut(source: Passage, start: int, end: int, score: float = 0.0) -> Phrase:
    """`words[start:end]`, reaching back to any negator that governs them, without a sentence's opening capital."""
    while source.words[start].negated:
        start -= 1
    first, *rest = map(spelt_out, source.words[start:end])
    opens = start == 0 or source.words[start - 1].tag in (".", ":", '"')
    text = first.text.lower() if opens and first.text.istitle() else first.text
    return Phrase((first._replace(text=text, space_before=True), *rest), (source.id,), score)


def distinct(phrases: Iterable[Phrase]) -> list[Phrase]:
    """The first wording of each run of stems, best first."""
    found: dict[Stems, Phrase] = {}
    for phrase in phrases:
        found[phrase.stems] = found.get(phrase.stems, phrase).absorbing(phrase)
    return sorted(found.values(), key=lambda phrase: -phrase.score)
