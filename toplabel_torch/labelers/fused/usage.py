"""How the corpus writes: which word follows which, and how each is capitalised."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import log
from statistics import fmean

from toplabel_torch.english.tokens import split

BIGRAM_SHARE = 0.7


class Usage:
    """Its methods take norms."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.words: Counter[str] = Counter()
        self.pairs: Counter[tuple[str, str]] = Counter()
        written: Counter[str] = Counter()
        for tokens in map(split, texts):
            norms = [".", *(token.norm for token in tokens)]
            self.words.update(norms)
            self.pairs.update(pairwise(norms))
            written.update(token.text for token in tokens[1:])  # A first word's capital says nothing.
        self.total = self.words.total()
        self.spelling = {word.lower(): word for word, count in written.items() if count > 2 * written[word.lower()]}
        self.spelling |= {"i": "I", "not": "not"}

    def fluency(self, words: Sequence[str]) -> float:
        """The mean log probability of a word under an interpolated bigram model."""
        return fmean(
            log(
                BIGRAM_SHARE * self.pairs[before, word] / (self.words[before] + 1)
                + (1 - BIGRAM_SHARE) * (self.words[word] + 1) / (self.total + 1)
            )
            for before, word in pairwise([".", *words, "."])
        )

    def follows_copula(self, word: str) -> bool:
        return any(self.pairs[before, word] for before in ("is", "are", "was", "were", "very"))

    def write(self, words: Sequence[str]) -> str:
        """As a sentence, with its capitals and full stop."""
        text = " ".join(self.spelling.get(word, word) for word in words)
        text = text.replace(" ,", ",").replace(" 's", "'s").replace("can not", "cannot")
        return f"{text[0].upper()}{text[1:]}."
