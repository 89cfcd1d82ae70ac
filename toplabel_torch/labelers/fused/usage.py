"""How the corpus writes: which word follows which, which way each leans, and how it is capitalised."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import log
from statistics import fmean

from toplabel_torch.labelers.fused.polarity import leanings

_TOKEN = re.compile(r"\w+(?=n't)|n't|'\w+|\w+(?:[-.,]\w+)*|[,.!;]")
_CLITICS = ("n't", "'", ",")
BIGRAM_SHARE = 0.7


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.replace("’", "'"))


class Usage:
    def __init__(self, texts: Iterable[str]) -> None:
        self.words: Counter[str] = Counter()
        self.pairs: Counter[tuple[str, str]] = Counter()
        conjoined: list[tuple[str, str]] = []
        written: Counter[str] = Counter()
        for found in map(tokens, texts):
            lower = [".", *map(str.lower, found)]
            self.words.update(lower)
            self.pairs.update(pairwise(lower))
            conjoined += [(lower[at - 1], lower[at + 1]) for at in range(len(found)) if lower[at] == "and"]
            written.update(found[1:])  # A first word's capital says nothing.
        self.leanings = leanings(conjoined)
        self.total = self.words.total()
        self.spelling = {word.lower(): word for word, count in written.items() if count > 2 * written[word.lower()]}
        self.spelling["i"] = "I"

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
        """Lower-case tokens as a sentence, with its capitals, contractions and full stop."""
        text = "".join(" " * (not word.startswith(_CLITICS)) + self.spelling.get(word, word) for word in words).lstrip()
        return f"{text[0].upper()}{text[1:]}."
