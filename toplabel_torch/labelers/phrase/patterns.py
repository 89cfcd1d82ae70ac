"""The short opinions that a review sentence holds, found by patterns over its tags."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from toplabel_torch.english.stopwords import NEGATORS, is_content, word_set
from toplabel_torch.english.tagging import Word, tag


class Opinion(NamedTuple):
    """Lower-case words, and a letter for each."""

    words: tuple[str, ...]
    shape: str


# n noun, j adjective, e participle, v verb, g gerund, r adverb, p particle, x negator, b "be", a auxiliary,
# d determiner, o "of", f "for", h "with", t "to", z "too", w "worth", c "and" or comma, i a word that shows a phrase
# to be unfinished, N a name, and a dot for the rest.
_WORDS = {
    "b": "am is are was were be been 's 're 'm",
    "a": "do does did will would could can ca wo 'd 'll has have had 've",
    "d": "a an the this these my your our its their",
    "o": "of",
    "f": "for",
    "h": "with",
    "t": "to",
    "z": "too",
    "w": "worth",
    "c": "and , &",
    "i": "i we it they you me us him her them that at",
    "r": "well",
    "j": "best worst broken",
    ".": "first last next little ok okay only second third whole entire able sure due lot lots bit thing things way",
}
_BY_WORD = {word: letter for letter, words in _WORDS.items() for word in words.split()}
_BY_TAG = {"NN": "n", "NNS": "n", "JJ": "j", "VBN": "e", "VBG": "g", "RB": "r", "RP": "p", "NNP": "N", "NNPS": "N"}
_BY_TAG |= dict.fromkeys(("VB", "VBD", "VBP", "VBZ"), "v")
_INTENSIFIERS = word_set(
    "absolutely actually also always completely definitely even ever extremely fairly incredibly just pretty quite"
    " rather really simply so still super totally truly very"
)
_SPELLED_OUT = {"n't": "not", "ca": "can", "wo": "will", "'d": "would", "'ll": "will", "'ve": "have"}
_NO_APOSTROPHE = re.compile(r"\b(do|does|did|is|was|were|are|ca|wo|would|could)nt\b", re.IGNORECASE)
# What follows these is not something that the writer found to be so.
_UNASSERTED = word_set("expect expected expecting hope hoped hoping if should supposed thought unless want wanted wish")
_SCOPE_ENDS = word_set("but ; . ! -")

_NOUN = r"n{1,2}(?:g(?=[.c]|$))?(?![nNjog])"  # Whole: not "noise" out of "noise cancelling".
_SUBJECT = r"(?<![nNof])(?<![of]d)(n{1,2})"
# Each pattern's groups, in the order given, are the phrase.
_PATTERNS = [
    (re.compile(f"(?={pattern})"), order)
    for pattern, order in (
        (rf"(?<!z)((?:xd?)?j{_NOUN})", (1,)),  # friendly staff
        (rf"(?<!z)(j)cj({_NOUN})", (1, 2)),
        (rf"{_SUBJECT}a?b(j)(?![nNjt])", (2, 1)),  # the staff were friendly
        (rf"{_SUBJECT}a?bjc?(?:jc{{1,2}})?(j)(?![nNjt])", (2, 1)),  # ... friendly and helpful
        (rf"{_SUBJECT}b(x[je]|zj|r?ep?)(?=[.c]|$)", (1, 2)),  # lid not watertight
        (rf"(?<![nd])(x?[je]hd{_NOUN})", (1,)),  # happy with this purchase
        (r"(x?z?jtvp?)(?![dnNji])", (1,)),  # easy to clean
        (rf"(x?r?w(?:d?{_NOUN}|g))", (1,)),  # not worth the money
        (rf"(?<![nj])(j?n[of]{_NOUN})", (1,)),  # waste of money
        (rf"(?<![txa])((?:ax|x)?r?v(?:gp?|[jr](?![nNjt])|p|p?d?j?{_NOUN}))", (1,)),  # stopped working
        (r"(axvp?)(?=[.cfh]|$)", (1,)),  # does not work
        (rf"{_SUBJECT}(axvp?|v[gpjr]?)(?=[.c]|$)", (1, 2)),  # lid leaks
        (r"(x[je]|zj|re)(?=[.c]|$)", (1,)),  # too noisy, well made
    )
]


@lru_cache(maxsize=1 << 14)
def opinions_in(sentence: str) -> tuple[Opinion, ...]:
    """A phrase in the scope of a negator holds that negator, or is left out."""
    if "?" in sentence:
        return ()
    tagged = [word for word in tag(_NO_APOSTROPHE.sub(r"\1n't", sentence)) if word.text.lower() not in _INTENSIFIERS]
    words = [word.text.lower().replace("’", "'") for word in tagged]
    shape = "".join(map(_letter, words, tagged))
    words = [_SPELLED_OUT.get(word, word) for word in words]
    found = (
        Opinion(tuple(words[at] for at in places), "".join(shape[at] for at in places))
        for places in _matches(shape)
        if _stands_alone(places, words)
    )
    return tuple(dict.fromkeys(found))


def _letter(text: str, word: Word) -> str:
    if text in NEGATORS:
        return "x" if text in ("n't", "not", "never", "no", "cannot") else "."
    if text == "'s" and word.tag == "POS":
        return "N"
    return _BY_WORD.get(text) or (_BY_TAG.get(word.tag, ".") if is_content(text) else ".")


def _matches(shape: str) -> Iterator[list[int]]:
    for pattern, order in _PATTERNS:
        for match in pattern.finditer(shape):
            yield [at for group in order for at in range(*match.span(group))]


def _stands_alone(places: list[int], words: list[str]) -> bool:
    # "Clean rooms were not to be found": a negator just after the phrase may govern it too.
    after = takewhile(lambda word: word not in _SCOPE_ENDS | {",", "and"}, words[max(places) + 1 : max(places) + 4])
    if not NEGATORS.isdisjoint(after):
        return False
    for at in range(max(places), -1, -1):
        if words[at] in _SCOPE_ENDS:
            break
        if at not in places and (words[at] in NEGATORS or words[at] in _UNASSERTED):
            return False
    return True
