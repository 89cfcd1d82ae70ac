"""Penn Treebank tags: each word's usual tag, mended from left to right by its neighbours."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from toplabel_torch.english.stopwords import word_set
from toplabel_torch.english.word_classes import can_be_verb, usual_tag


class Word(NamedTuple):
    """A token as written. `space_before` is False for a sentence's first word."""

    text: str
    tag: str
    space_before: bool


_CLITIC = r"(?:n['’]t|['’](?:s|m|d|ll|re|ve))\b"
_TOKEN = re.compile(
    rf"""(\s*)(
        (?<=\w){_CLITIC}
      | (?:[a-z]\.){{2,}} | (?:mr|mrs|ms|dr|st|vs)\.
      | (?:\d+[.,:/](?=\d))* \w (?:(?!{_CLITIC})[-'’]?\w)*
      | [.!?]+ | -+ | \S[\ufe0f\U0001f3fb-\U0001f3ff]*
    )""",
    re.IGNORECASE | re.VERBOSE,
)

_BE = word_set("am is are was were be been being 's 'm 're get gets got isnt wasnt")
_HAVE = word_set("have has had having 've")
_DO = word_set("do does did dont doesnt didnt")
_SUBJECTS = word_set("i we they he she")
_ARTICLES = word_set("a an the every no another")
_SINGULAR_SUBJECTS = word_set("it he she this that which who everything nothing")
_NOUNS = word_set("NN NNS NNP NNPS")
_FINITE = word_set("VBZ VBP VBD MD")
_OBJECT_STARTS = word_set("DT PRP PRP$")
_CLAUSE_EDGES = word_set(". : , ( ) CC WDT WP WRB")
_SUBORDINATORS = word_set("because although though if while since that so")
# Verbs that open a review with no subject, or take an adjective: "Works great", "the lid feels cheap".
_LINKING = word_set("works looks feels smells tastes sounds fits seems lasts runs")
_PARTICLES = word_set("up out off down")
_EDGE = ("", ".")


def tag(text: str) -> list[Word]:
    """The words and marks of one sentence. Contractions come apart: "do" and "n't"."""
    return list(_tag(text))


def join(words: Iterable[Word]) -> str:
    """The text of these words, with single spaces."""
    return "".join(" " * word.space_before + word.text for word in words).lstrip()


@lru_cache(maxsize=1 << 15)
def _tag(text: str) -> tuple[Word, ...]:
    found = _TOKEN.findall(text.strip())
    texts = [token for _, token in found]
    words = [token.lower().replace("’", "'") for token in texts]
    headline = sum(token[0].isupper() for token in texts) > sum(token[0].islower() for token in texts)
    tags: list[str] = []
    for token in texts:
        opens = not tags or tags[-1] in '.:("'
        tags.append(usual_tag(token, capital_counts=not (opens or headline)))
    for at in range(len(words)):
        tags[at] = _Context(words, tags, at).mended_tag()
    return tuple(Word(token, tag, bool(space)) for (space, token), tag in zip(found, tags, strict=True))


class _Context:
    """A word among its neighbours. Tags to its left are final; those to its right are only the usual ones."""

    def __init__(self, words: list[str], tags: list[str], at: int) -> None:
        self._words, self._tags, self._at = words, tags, at
        self.word, self.tag = words[at], tags[at]
        self.previous, self.previous_tag = (words[at - 1], tags[at - 1]) if at else _EDGE
        self.next, self.next_tag = (words[at + 1], tags[at + 1]) if at + 1 < len(words) else _EDGE
        # Adverbs are looked through: "did not really work".
        self.head, self.head_tag = self.previous, self.previous_tag
        if self.head_tag == "RB":
            self.head, self.head_tag = next((pair for pair in self._left() if pair[1] != "RB"), _EDGE)

    # Few words need these, and working them out for all would double the tagger's time.
    @property
    def verb_before(self) -> bool:
        return not _FINITE.isdisjoint(_clause(self._left()))

    @property
    def verb_after(self) -> bool:
        right = slice(self._at + 1, self._at + 12)
        return not _FINITE.isdisjoint(_clause(zip(self._words[right], self._tags[right], strict=True)))

    @property
    def determined(self) -> bool:
        return any(tag in ("DT", "PRP$") for tag in _clause(self._left()))

    @property
    def last_verb(self) -> str:
        return self._last_verb()[0]

    @property
    def last_verb_tag(self) -> str:
        return self._last_verb()[1]

    def _last_verb(self) -> tuple[str, str]:
        return next((pair for pair in self._left() if pair[1][:2] == "VB"), _EDGE)

    def _left(self) -> Iterable[tuple[str, str]]:
        return ((self._words[at], self._tags[at]) for at in range(self._at - 1, max(self._at - 16, -1), -1))

    def mended_tag(self) -> str:
        return self._function_word() or self._noun() or self._past() or self._present() or self.tag

    def _function_word(self) -> str | None:
        if self.word == "'s":
            if self.previous == "let":
                return "PRP"
            pronoun = self.previous_tag in ("PRP", "DT", "IN", "EX", "WP", "WDT", "WRB", "RB")
            return "VBZ" if pronoun or self.next_tag in ("DT", "RB") else "POS"
        if self.word == "that" and (self.next_tag in _FINITE or self.next == "'s"):
            return "WDT" if self.previous_tag in _NOUNS else "DT"
        if self.word == "that" and self.previous_tag in ("IN", ".") and self.next_tag in ("NN", "JJ"):
            return "DT"
        if self.word in _PARTICLES and self.previous_tag.startswith("VB") and self.previous not in _BE:
            return "RP"
        if self.word == "right" and self.next_tag not in _NOUNS:
            return "RB"
        if self.word == "like" and (self.head in _SUBJECTS | _DO or self.head_tag in ("MD", "TO")):
            return "VBP" if self.head in _SUBJECTS else "VB"
        if self.word in ("pretty", "way", "super", "overall") and self.next_tag[:2] not in ("JJ", "RB", ","):
            return "NN" if self.word == "way" else "JJ" if self.previous else "RB"
        return None

    def _noun(self) -> str | None:
        """A verb form where only a noun can stand: "the handle", "a great buy"."""
        if self.tag not in ("VB", "VBP", "VBZ", "VBG", "MD") or self.word in _BE | _HAVE | _DO:
            return None
        determined = self.previous in _ARTICLES or self.previous_tag in ("PRP$", "POS")
        if self.tag == "VBG":
            subject = self.next in ("is", "was") and self.previous_tag in ("JJ", "NN", ".")
            return ("JJ" if self.next_tag in _NOUNS else "NN") if determined or subject else None
        if self.tag == "MD":
            return "NN" if determined else None
        subject = self.tag != "VBZ" and self.next in ("is", "was", "has") and self.head_tag != "TO"
        governed = self.previous_tag == "JJ" or self.previous in (
            "/",
            "of",
            "for",
            "in",
            "with",
            "after",
            "at",
        )
        if determined or governed or (subject and self.head_tag != "PRP"):
            return "NNS" if self.tag == "VBZ" else "NN"
        return None

    def _past(self) -> str | None:
        """Simple past or participle: "the lid cracked", "the lid was cracked"."""
        if self.tag not in ("VBD", "VBN") or self.word in _BE | _DO | {"had", "broke"}:
            return None
        if (self.head in _BE | _HAVE and self.head_tag != "POS") or self.previous in _ARTICLES:
            return "VBN"
        if self.head_tag == "CC" and self.last_verb in _BE and self.next_tag not in _OBJECT_STARTS:
            return "VBN"
        if self.head in _SUBJECTS or (not self.head and self.next_tag in _OBJECT_STARTS):
            return "VBD"
        regular = self.word.endswith(("ed", "t", "d", "ade"))  # "broken" and "gone" are only participles.
        subject = self.head_tag in _NOUNS | {"PRP", "WDT", "WP"} or self.head in _SINGULAR_SUBJECTS
        if regular and subject and not self.verb_before and self.next != "by":
            return "VBD"
        return "VBD" if regular and self.head_tag == "CC" and self.last_verb_tag == "VBD" else None

    def _present(self) -> str | None:
        """A noun, adjective or base form that is the clause's verb: "I love it", "the lid leaks"."""
        if self.tag not in ("NN", "NNS", "JJ", "VB", "VBP") or not can_be_verb(self.word):
            return None
        if self.tag == "NNS":
            return "VBZ" if self.word.endswith("s") and self._is_third_person() else None
        verb, takes_object = self.tag.startswith("VB"), self.next_tag in _OBJECT_STARTS
        if self.head_tag == "MD" or (self.head in _DO and (verb or self.previous_tag == "RB")):
            return "VB"
        if self.head == "to":
            closes = self.next_tag in _CLAUSE_EDGES | {"RB", "RP"} or self.next in ("up", "out")
            return "VB" if verb or takes_object or closes or self.next_tag == "IN" else None
        if self.head in _SUBJECTS or (self.head == "you" and not self.verb_before):
            return "VBP"
        if self.head_tag == "NNS" and not self.verb_before:
            return "VBP" if verb or (self.tag == "NN" and self._is_predicate()) else None
        if self.head_tag in (".", ":", ",", "CC") and takes_object and self.tag == "NN":
            # In "last time we stayed", the pronoun is a subject.
            return None if self.next in _SUBJECTS else "VBP"
        return None

    def _is_third_person(self) -> bool:
        if self.head in _SINGULAR_SUBJECTS:
            return self.head in ("it", "he", "she") or not self.verb_after or self.head_tag == "WDT"
        if self.head_tag in ("NN", "NNP") or self.head == "one":
            # "The lid leaks" has a verb and "Great hotel rooms" has none.
            bare = self.next_tag in _CLAUSE_EDGES and not self.determined and self.word not in _LINKING
            return not self.verb_before and not bare and self._is_predicate()
        if self.head_tag in (".", ":", ",", "CC") and self.next_tag not in _FINITE:
            coordinated = self.head_tag == "CC" and self.last_verb_tag == "VBZ" and self.next_tag in ("RB", "JJ")
            return self.word in _LINKING or self.next_tag in _OBJECT_STARTS or coordinated
        return False

    def _is_predicate(self) -> bool:
        """Whether the rest of the clause leaves room for this word to be its verb."""
        return not self.verb_after and self.next != "of"


def _clause(neighbours: Iterable[tuple[str, str]]) -> Iterable[str]:
    """The tags from a word outward, as far as its clause goes."""
    for word, tag in neighbours:
        if tag in _CLAUSE_EDGES or word in _SUBORDINATORS:
            return
        yield tag
        if word in _SUBJECTS:
            return
