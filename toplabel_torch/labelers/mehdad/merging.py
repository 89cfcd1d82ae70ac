"""Phrase merging (Mehdad et al. 2013, section 2.3.2 and Table 2). In a pattern, c is the shared word or segment."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from toplabel_torch.english.stems import stem
from toplabel_torch.english.words import Word, Words
from toplabel_torch.labelers.mehdad.passages import Phrase, distinct, says_something

MAX_WORDS = 7  # The longest of the paper's examples. With no limit, a cluster's phrases merge into one.
_AND = (Word.of("and", "CC"),)


def merge_all(phrases: Sequence[Phrase]) -> list[Phrase]:
    """Best first. Phrases that share the most words merge first, and then the results merge with each other."""
    waiting, merged = dict(enumerate(phrases)), []
    for i, j in sorted(combinations(waiting, 2), key=lambda at: -len(phrases[at[0]].content & phrases[at[1]].content)):
        if i in waiting and j in waiting and (both := merge(phrases[i], phrases[j])):
            merged.append(both)
            del waiting[i], waiting[j]
    return merge_all(distinct([*merged, *waiting.values()])) if merged else list(phrases)


def merge(left: Phrase, right: Phrase) -> Phrase | None:
    """By the first pattern that fits. A negated phrase merges with none, as its "not" would spread or be lost."""
    if left.negated or right.negated or not left.content & right.content:
        return None
    for pattern in (one_inside_other, same_start, same_end, chain, reverse_chain, same_middle):
        if words := pattern(left.words, right.words):
            content = [stem(word.norm) for word in words if says_something(word)]
            # A second "and" leaves unclear what joins what, except in pattern 5.
            clear = pattern is same_middle or sum(word.tag == "CC" for word in words) < 2
            if clear and len(words) <= MAX_WORDS and len(content) == len(set(content)):
                return replace(left.absorbing(right), words=words)
    return None


def one_inside_other(left: Words, right: Words) -> Words | None:
    """Any pattern with nothing left to conjoin: "fan" and "loud fan" become "loud fan"."""
    short, long = sorted((left, right), key=len)
    return long if any(_shared(short, long[at : at + len(short)]) for at in range(len(long))) else None


def same_start(left: Words, right: Words) -> Words | None:
    """Pattern 1: cA + cB = cA and B."""
    size = max((n for n in _sizes(left, right) if _shared(left[:n], right[:n])), default=0)
    return left + _AND + right[size:] if size and _parallel(left[size:], right[size:]) else None


def same_end(left: Words, right: Words) -> Words | None:
    """Pattern 2: Ac + Bc = A and Bc."""
    size = max((n for n in _sizes(left, right) if _shared(left[-n:], right[-n:])), default=0)
    return left[:-size] + _AND + right if size and _parallel(left[:-size], right[:-size]) else None


def chain(left: Words, right: Words) -> Words | None:
    """Pattern 3: Ac + cB = AcB."""
    size = max((n for n in _sizes(left, right) if _shared(left[-n:], right[:n])), default=0)
    return left + right[size:] if size else None


def reverse_chain(left: Words, right: Words) -> Words | None:
    """Pattern 4: cA + Bc = BcA."""
    return chain(right, left)


def same_middle(left: Words, right: Words) -> Words | None:
    """Pattern 5: a c x + b c y = a and b c y and x, where a matches b in part of speech, and x matches y."""
    ends_match = _parallel(left[:1], right[:1]) and _parallel(left[-1:], right[-1:])
    return left[:1] + _AND + right + _AND + left[-1:] if ends_match and _shared(left[1:-1], right[1:-1]) else None


def _sizes(left: Words, right: Words) -> range:
    return range(1, min(len(left), len(right)))


def _parallel(one: Words, other: Words) -> bool:
    """Whether "and" can join them: they start with like content words, and end with like ones."""
    ends = ((one[0], other[0]), (one[-1], other[-1]))
    return all(a.tag[:2] == b.tag[:2] and says_something(a) and says_something(b) for a, b in ends)


def _shared(one: Words, other: Words) -> bool:
    """The same stems in the same parts of speech, with a noun, verb or adjective among them."""
    same = [(stem(word.norm), word.tag[:2]) for word in one] == [(stem(word.norm), word.tag[:2]) for word in other]
    return same and any(says_something(word) and word.tag[0] in "NVJ" for word in one)
