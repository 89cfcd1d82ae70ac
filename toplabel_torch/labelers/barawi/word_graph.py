"""The word graph (Barawi et al., section 3.4.1, after Filippova 2010 and Boudin and Morin 2013)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TypeAlias

from toplabel_torch.english.stopwords import STOP_WORDS
from toplabel_torch.english.tokens import is_word
from toplabel_torch.english.words import Word

Key: TypeAlias = tuple[str, str]  # A word's norm and its tag.

START, END = 0, 1
_START_WORD, _END_WORD = Word.of("<start>", ""), Word.of("<end>", "")


def key_of(word: Word) -> Key:
    return word.norm, word.tag


@dataclass
class Node:
    """`places` gives the node's offset in each sentence that has it, so its size is freq(i)."""

    key: Key
    places: dict[int, int] = field(default_factory=dict)
    before: Counter[Key] = field(default_factory=Counter)
    after: Counter[Key] = field(default_factory=Counter)


class WordGraph:
    """Each sentence is a loop-free path from START to END. The graph depends on their order."""

    def __init__(self, sentences: Iterable[Sequence[Word]]) -> None:
        self.sentences = [[_START_WORD, *words, _END_WORD] for words in sentences]
        self.nodes = [Node(key_of(_START_WORD)), Node(key_of(_END_WORD))]
        self._nodes_of = {node.key: [index] for index, node in enumerate(self.nodes)}
        # The sentences in which each edge's two words are adjacent.
        self.edges: dict[tuple[int, int], list[int]] = {}
        for sentence, words in enumerate(self.sentences):
            for edge in pairwise(self._add(sentence, [*map(key_of, words)])):
                self.edges.setdefault(edge, []).append(sentence)

    def weight(self, first: int, second: int) -> float:
        """Eq. 10 and 11. Every sentence with `first` before `second` counts, adjacent or not."""
        left, right = self.nodes[first].places, self.nodes[second].places
        closeness = sum(1 / (right[s] - left[s]) for s in left.keys() & right.keys() if left[s] < right[s])
        return (len(left) + len(right)) / closeness / (len(left) * len(right))

    def _add(self, sentence: int, keys: list[Key]) -> list[int]:
        """Map a sentence's tokens in the paper's four passes, and give their nodes."""
        repeats, path = Counter(keys), [START] * len(keys)
        self.nodes[START].places[sentence], self.nodes[END].places[sentence], path[-1] = 0, len(keys) - 1, END

        def turn(at: int) -> int:
            text = keys[at][0]
            ambiguous = repeats[keys[at]] > 1 or len(self._nodes_of.get(keys[at], ())) > 1
            return 3 if not is_word(text) else 2 if text in STOP_WORDS else int(ambiguous)

        for at in sorted(range(1, len(keys) - 1), key=turn):
            before, key, after = keys[at - 1 : at + 2]
            path[at] = self._match(sentence, before, key, after) or self._create(key)
            node = self.nodes[path[at]]
            node.places[sentence] = at
            node.before[before] += 1
            node.after[after] += 1
        return path

    def _match(self, sentence: int, before: Key, key: Key, after: Key) -> int | None:
        """The free node that shares the most context with a token, and then the most frequent."""
        mark, stop = not is_word(key[0]), key[0] in STOP_WORDS
        # "Of the" is everywhere, so one stop word is no evidence for another.
        left_counts, right_counts = (not (stop and side[0] in STOP_WORDS) for side in (before, after))
        best, best_rank = None, (0, 0)
        for index in self._nodes_of.get(key, ()):
            node = self.nodes[index]
            left, right = node.before.get(before, 0) * left_counts, node.after.get(after, 0) * right_counts
            fits = (left and right) if mark else (left or right) if stop else True
            if fits and sentence not in node.places and (rank := (left + right, len(node.places))) > best_rank:
                best, best_rank = index, rank
        return best

    def _create(self, key: Key) -> int:
        self._nodes_of.setdefault(key, []).append(len(self.nodes))
        self.nodes.append(Node(key))
        return len(self.nodes) - 1
