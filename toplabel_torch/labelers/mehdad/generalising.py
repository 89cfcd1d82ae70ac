"""Phrase generalisation (Mehdad et al. 2013, section 2.3.1): near words give way to their WordNet parent."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product

from toplabel_torch.english.stems import stem
from toplabel_torch.english.tagger import is_known
from toplabel_torch.english.words import Word
from toplabel_torch.labelers.mehdad.passages import Phrase, distinct, says_something
from toplabel_torch.resources.wordnet import Sense, lemma, part_of_speech, senses

MAX_EDGES = 2
# A parent near the root, or with very many kinds, says nothing: "attribute", "change", "person", "device".
_MIN_DEPTH = {"n": 6, "v": 1}
_MAX_KINDS = 50


def generalise(phrases: Sequence[Phrase], max_edges: int = MAX_EDGES) -> list[Phrase]:
    """A word is replaced once at most, and better phrases choose first."""
    # A negated phrase is left alone: "no rats" does not mean "no rodents".
    plain = [phrase for phrase in phrases if not phrase.negated]
    parents: dict[tuple[str, str], str] = {}
    for left, right in combinations(plain, 2):
        for one, other in product(_own_words(left, right), _own_words(right, left)):
            parent = common_parent(one, other, max_edges)
            if parent and all(parents.get(_key(word), parent) == parent for word in (one, other)):
                parents[_key(one)] = parents[_key(other)] = parent
    return distinct(phrase if phrase.negated else _reworded(phrase, parents) for phrase in phrases)


def common_parent(one: Word, other: Word, max_edges: int = MAX_EDGES) -> str | None:
    """The base form that can stand for both words, each taken in its most frequent sense."""
    first, second = _sense(one), _sense(other)
    if first is None or second is None or first.pos != second.pos or second in first.antonyms:
        return None
    if first == second:
        return lemma(one.text, first.pos)
    paths = {above: up + second.ancestors[above] for above, up in first.ancestors.items() if above in second.ancestors}
    parent = min(paths, key=paths.__getitem__, default=None)
    if parent is None or paths[parent] > max_edges or _is_vacuous(parent):
        return None
    name = lemma(one.text, first.pos) if parent == first else parent.lemmas[0]
    name = lemma(other.text, first.pos) if parent == second else name
    # A reader takes the name in its own commonest sense.
    return name if name.isalpha() and senses(name, parent.pos)[0] == parent else None


def inflect(base: str, tag: str) -> str | None:
    """The regular form for a Penn tag, or None where English has no such word: "mouses", "runned"."""
    ending = {"NNS": "s", "VBZ": "s", "VBG": "ing", "VBD": "ed", "VBN": "ed"}.get(tag)
    if ending is None:
        return base
    if ending == "s":
        forms = [re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|x|z|ch|sh)$", r"\1e", base)) + "s"]
    else:
        root = re.sub(r"(?<=[^aeiou])y$", "i", base) if ending == "ed" else base
        forms = [base + base[-1] + ending, root.removesuffix("e") + ending, root + ending]
    return next(filter(is_known, forms), None)


def _own_words(phrase: Phrase, other: Phrase) -> list[Word]:
    return [word for word in phrase.words if says_something(word) and stem(word.norm) not in other.content]


def _key(word: Word) -> tuple[str, str]:
    return stem(word.norm), word.tag[:2]


def _sense(word: Word) -> Sense | None:
    """Only common nouns and verbs have one here, or Monday would merge with Friday."""
    pos = part_of_speech(word.tag)
    if pos not in _MIN_DEPTH or word.tag.startswith("NNP"):
        return None
    sense = next(iter(senses(word.norm, pos)), None)
    return sense if sense and sense.lemmas[0].islower() else None


def _is_vacuous(sense: Sense) -> bool:
    return sense.depth < _MIN_DEPTH[sense.pos] or len(sense.hyponyms) > _MAX_KINDS


def _reworded(phrase: Phrase, parents: dict[tuple[str, str], str]) -> Phrase:
    words = list(phrase.words)
    for at, word in enumerate(phrase.words):
        form = inflect(parents[_key(word)], word.tag) if _key(word) in parents else None
        if form and stem(form) not in {stem(other.norm) for other in words}:
            words[at] = word._replace(text=form, norm=form)
            if at and words[at - 1].text in ("a", "an"):
                words[at - 1] = words[at - 1]._replace(text="an" if form[0] in "aeiou" else "a")
    return replace(phrase, words=tuple(words))
