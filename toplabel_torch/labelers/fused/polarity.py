"""The polarity of a predicate: the lexicon's, widened by the corpus (Hatzivassiloglou and McKeown 1997)."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from toplabel_torch.english.lexicon import default_lexicon
from toplabel_torch.english.stopwords import NEGATORS, is_content, word_set

# Praise and blame that say nothing more. Two of them in one label say it twice.
VERDICTS = word_set(
    """
    amazing awesome awful bad best brilliant decent disappointing excellent exceptional fabulous fantastic fine good
    great horrible ideal incredible lovely nice ok okay outstanding perfect perfectly phenomenal poor superb terrible
    terrific unbelievable well wonderful worst
    """
)


def leanings(conjoined: Iterable[tuple[str, str]]) -> dict[str, float]:
    """Words joined by "and" tend to agree, so "spacious and clean" tells us about "spacious"."""
    votes: dict[str, list[float]] = defaultdict(list)
    for pair in conjoined:
        for word, other in (pair, pair[::-1]):
            if other in default_lexicon() and is_content(word):
                votes[word].append(1.0 if default_lexicon()[other] > 0 else -1.0)
    return {word: sum(cast) for word, cast in votes.items() if 2 * abs(sum(cast)) >= len(cast)}


def polarity(words: Sequence[str], shape: str, learned: Mapping[str, float]) -> int:
    """1, -1, or 0 where it cannot tell. Only adjectives are guessed at. A negation alone is a complaint."""
    negated = not NEGATORS.isdisjoint(words)
    if "too" in words and not negated:
        return -1
    adjectives = (word for word, letter in zip(words, shape, strict=True) if letter == "J")
    total = sum(default_lexicon().get(word, 0.0) for word in words) or learned.get(next(adjectives, ""), 0.0)
    sign = (total > 0) - (total < 0)
    return -(sign or 1) if negated else sign
