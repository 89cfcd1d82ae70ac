"""A tagged phrase that remembers where it was said, and the tagged sentences that it is cut from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from Stemmer import Stemmer

from toplabel_torch.corpus.conversation import spoken_text
from toplabel_torch.english.stopwords import NEGATORS, is_content, word_set
from toplabel_torch.english.tagging import Word, join, tag
from toplabel_torch.records import Cluster, Label, Topic

Stems = tuple[str, ...]
Words = tuple[Word, ...]

# The stop words of speech.
_CHATTER = word_set(
    """
    actually alright basically bit bye cause course get gets getting go goes going gonna got gotta guess kay kind
    kinda know let like lot mean nope ok okay please probably right said say see sorry sort sorta stuff sure
    thank thanks thing things think thought wanna want well yeah yep yes yup
    """
)
# A negator reaches a phrase through these: "does not seem to work", "never had a problem".
_TRANSPARENT = word_set("as be been get got had have seem seems so that to want like think")
_NEGATION_REACH = 4


class Passage(NamedTuple):
    """A sentence or turn. `stems` has a content word's stem, another word in lower case, and "" for a mark."""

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
        return tuple(stem(word.text) for word in self.words)

    @cached_property
    def content(self) -> frozenset[str]:
        return frozenset(stem(word.text) for word in self.words if says_something(word))

    @cached_property
    def negated(self) -> bool:
        return any(map(_negates, self.words))

    def label(self) -> Label:
        return Label(self.text, self.sources, "phrase")

    def absorbing(self, other: "Phrase") -> "Phrase":
        """These words, with the sources of both and the better score."""
        sources = tuple(dict.fromkeys(self.sources + other.sources))
        return replace(self, sources=sources, score=max(self.score, other.score))


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    lower = word.lower()
    if not any(map(str.isalnum, word)):
        return ""
    return Stemmer("english", 0).stemWord(lower) if is_content(lower) else lower


@lru_cache(maxsize=1 << 16)
def says_something(word: Word) -> bool:
    lower = word.text.lower()
    open_class = word.tag[:2] in ("NN", "VB", "JJ", "RB")
    return open_class and is_content(lower) and lower not in _CHATTER and lower[0] not in "'’"


def passage(text: str, id: int = 0) -> Passage:
    words = tuple(tag(text))
    return Passage(id, words, tuple(stem(word.text) for word in words), tuple(map(says_something, words)))


def passages(cluster: Cluster) -> list[Passage]:
    """Only a review topic is taken as written, since users seldom mark a conversation as one."""
    said = ((s.text if isinstance(cluster, Topic) else spoken_text(s.text), s.id) for s in cluster.sentences)
    return [passage(text, id) for text, id in said if text]


def cut(source: Passage, start: int, end: int, score: float = 0.0) -> Phrase:
    """`words[start:end]`, reaching back to any negator that governs them, without a sentence's opening capital."""
    start = _negation_start(source.words, start)
    first, *rest = source.words[start:end]
    opens = start == 0 or source.words[start - 1].tag in (".", ":", '"')
    text = first.text.lower() if opens and first.text.istitle() and not first.tag.startswith("NNP") else first.text
    return Phrase((Word(text, first.tag, True), *rest), (source.id,), score)


def distinct(phrases: Iterable[Phrase]) -> list[Phrase]:
    """The first wording of each run of stems, best first."""
    found: dict[Stems, Phrase] = {}
    for phrase in phrases:
        found[phrase.stems] = found.get(phrase.stems, phrase).absorbing(phrase)
    return sorted(found.values(), key=lambda phrase: -phrase.score)


def _negates(word: Word) -> bool:
    return word.text.lower().replace("’", "'") in NEGATORS or word.text.lower() in ("dont", "doesnt", "didnt")


def _negation_start(words: Sequence[Word], start: int) -> int:
    for at in reversed(range(max(start - _NEGATION_REACH, 0), start)):
        word = words[at]
        if word.text.lower() == "only":  # "Not only" denies nothing.
            break
        if _negates(word):
            return at - 1 if at and not word.space_before and words[at - 1].text.isalpha() else at  # "does" + "n't"
        if word.tag not in ("DT", "RB", "JJ") and word.text.lower() not in _TRANSPARENT:
            break
    return start
