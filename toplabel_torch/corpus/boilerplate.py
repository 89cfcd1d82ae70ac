"""Finds the text that a site or a form adds to reviews.

Boilerplate recurs in many different reviews, and at the edge of a line. So does "Highly recommend", so the wording
decides. The less likely customers are to agree on a phrase, the less it has to sound like a site's.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from toplabel_torch.corpus.languages import totals
from toplabel_torch.corpus.pieces import Pieces, onward
from toplabel_torch.corpus.voices import Voice, voices
from toplabel_torch.english.tokens import Tokens, is_address, is_word, tokenize

MIN_REVIEWS = 3
MAX_AFFIX_WORDS = 16
LONG_TOKENS = 9
AT_EDGES = 0.8  # The least share of a phrase's uses that are at the edge of a line.
FORM_SHARE = 0.03  # A question in this share of the reviews is a form's, however it is worded.
# The most that a phrase may sound like a customer's: as a rule, if its form is telling, and if nothing sets it off.
PLAIN, TELLING, UNMARKED = 0.4, 0.75, 0.15
# At the end of an affix, the commonest next word has at most this share.
FREE_CHOICE = 0.6

_MONTH = "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:tember)?|oct(?:ober)?"
_MONTH += "|nov(?:ember)?|dec(?:ember)?"
_VARIABLE = rf"[0-9]+|\b(?:{_MONTH})\b"
_VARIES = re.compile(rf".*[0-9].*|{_MONTH}")
_SET_OFF = re.compile(r"^[^\w\"']|[^\w\"'.,!]$")


@dataclass(frozen=True)
class Boilerplate:
    """Phrases in lower case, with "0" for any number or month. A run keeps them, to find them in new reviews."""

    sentences: tuple[str, ...] = ()
    prefixes: tuple[str, ...] = ()
    suffixes: tuple[str, ...] = ()

    @property
    def phrases(self) -> list[str]:
        return [*self.sentences, *self.prefixes, *self.suffixes]


NO_BOILERPLATE = Boilerplate()


def find_boilerplate(pieces: Pieces, known: Boilerplate) -> tuple[Pieces, Boilerplate]:
    """The pieces with glued boilerplate cut off, and all that is now known."""
    counted = _distinct_reviews(pieces)
    needed = reviews_needed(int(counted.sum()))
    prefixes, suffixes = {*known.prefixes}, {*known.suffixes}
    heads = pieces.opens_line | pieces.holding(":|".__contains__)
    prefixes |= _affixes(pieces.texts.filter(heads & counted[pieces.rows]), needed, from_end=False)
    tails = pieces.closes_line | pieces.holding("?".__eq__)
    suffixes |= _affixes(pieces.texts.filter(tails & counted[pieces.rows]), needed, from_end=True)
    if suffixes:
        pieces = pieces.cut(rf"(?i)^(.*?) ({_any_of(suffixes)})$", tails)
    if prefixes:
        pieces = pieces.cut(rf"(?i)^({_any_of(prefixes)}) (.)", np.ones(len(pieces), bool))
    sentences = {*known.sentences} | _sentences(pieces, counted, needed)
    return pieces, Boilerplate(*(tuple(sorted(found)) for found in (sentences, prefixes, suffixes)))


def reviews_needed(reviews: int) -> int:
    """How many of so many reviews must share a phrase: 3 of 300, and 37 of 50,000."""
    return max(MIN_REVIEWS, round(reviews**0.5 / 6))


def fingerprints(tokens: Tokens) -> np.ndarray:
    """A number for each text, shared by those with the same words. Marks, numbers, months and links add nothing."""
    hashes = pd.util.hash_array(np.array(tokens.words, object), categorize=False) >> np.uint64(24)
    fixed = [is_word(word) and not is_address(word) and not _VARIES.fullmatch(word) for word in tokens.words]
    return totals(tokens, hashes * np.array(fixed, float)).astype(np.int64)


def fingerprints_of(phrases: list[str]) -> np.ndarray:
    return fingerprints(tokenize(pa.array(phrases, pa.large_string())))


def _distinct_reviews(pieces: Pieces) -> np.ndarray:
    """(reviews,): one of each set of reviews with the same tokens, so that copies make no boilerplate."""
    hashes = pd.util.hash_array(np.array(pieces.tokens.words, object), categorize=False) >> np.uint64(32)
    sums = np.bincount(pieces.rows, totals(pieces.tokens, hashes.astype(float)))
    return ~pd.Index(sums).duplicated() & (sums > 0)


def _sentences(pieces: Pieces, counted: np.ndarray, needed: int) -> set[str]:
    keys = fingerprints(pieces.tokens)
    codes = pd.factorize(keys)[0]
    seen = counted[pieces.rows]
    repeated = np.bincount(codes, seen)[codes] >= needed
    # Only other repeated text may lie between a piece and the edge of its line.
    inside = onward(~repeated, pieces.opens_line) & onward(~repeated[::-1], pieces.closes_line[::-1])[::-1]
    ids = np.flatnonzero(repeated & seen & (keys != 0))
    uses = pd.DataFrame({"key": keys[ids], "row": pieces.rows[ids], "edge": ~inside[ids], "size": pieces.sizes[ids]})
    uses = uses.assign(text=templates(pieces.texts.take(ids)).to_pandas())
    # The commonest spelling speaks for each, and the alphabet breaks ties.
    uses = uses.assign(n=uses.groupby("text")["key"].transform("size")).sort_values(["n", "text"])
    found = uses.groupby("key").agg(
        text=("text", "last"), reviews=("row", "nunique"), edge=("edge", "mean"), size=("size", "mean")
    )
    found = found[found["reviews"] >= needed]
    texts = found["text"].tolist()
    customer = voices(texts)[:, Voice.CUSTOMER]
    telling = (found["size"] >= LONG_TOKENS) | np.array([text[0] in "([" for text in texts], bool)
    asks = np.array([text.endswith("?") for text in texts], bool) & (found["size"] > 2)
    is_form = asks & (found["reviews"] >= max(2 * needed, FORM_SHARE * counted.sum()))
    is_notice = (found["edge"] >= AT_EDGES) & (customer < np.where(telling, TELLING, PLAIN))
    return {*found["text"][is_form | is_notice | (customer < UNMARKED)]}


def _affixes(texts: pa.Array, needed: int, from_end: bool) -> set[str]:
    """The runs of words that start (or end) many texts, are followed by anything at all, and are no customer's."""
    split = pc.ascii_split_whitespace(texts, max_splits=MAX_AFFIX_WORDS, reverse=from_end)
    offsets = split.offsets.to_numpy()
    lengths, live, groups = np.diff(offsets), np.arange(len(texts)), np.zeros(len(texts), np.int64)
    phrases: list[tuple[str, ...]] = [()]
    found: set[str] = set()
    for place in range(MAX_AFFIX_WORDS + 1):
        live, groups = live[lengths[live] > place], groups[lengths[live] > place]
        if not len(live):
            break
        at = offsets[live + 1] - 1 - place if from_end else offsets[live] + place
        words = templates(split.values.take(at)).dictionary_encode()
        width = len(words.dictionary)
        pairs, longer, counts = np.unique(
            groups * width + words.indices.to_numpy(), return_inverse=True, return_counts=True
        )
        choices = pd.Series(counts).groupby(pairs // width).agg(["sum", "max", "size"])
        is_free = (choices["max"] <= FREE_CHOICE * choices["sum"]) & (choices["size"] >= MIN_REVIEWS)
        is_free |= np.array([place > 0 and not from_end and phrases[id][-1][-1] in ":|" for id in choices.index], bool)
        free = choices.index[is_free & (choices["sum"] >= needed)] if place else []
        added = _not_customers({id: " ".join(phrases[id][:: -1 if from_end else 1]) for id in free})
        found |= {*added.values()}
        grows = (counts >= needed) & ~np.isin(pairs // width, [*added])
        phrases = [(*phrases[pair // width], words.dictionary[pair % width].as_py()) for pair in pairs[grows].tolist()]
        live, groups = live[grows[longer]], (grows.cumsum() - 1)[longer[grows[longer]]]
    return found


def _not_customers(affixes: dict[int, str]) -> dict[int, str]:
    def limit(affix: str) -> float:
        if affix[0] in "([" and affix[-1] in ")]" or affix[-1] == "|":
            return TELLING
        return PLAIN if _SET_OFF.search(affix) else UNMARKED if " " in affix else 0

    worded = {id: affix for id, affix in affixes.items() if limit(affix) and re.search("[a-z]{2}", affix)}
    customer = voices([*worded.values()])[:, Voice.CUSTOMER]
    return {id: affix for (id, affix), share in zip(worded.items(), customer, strict=True) if share < limit(affix)}


def templates(texts: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(pc.utf8_lower(texts), _VARIABLE, "0")


def _any_of(phrases: Iterable[str]) -> str:
    """An RE2 pattern that prefers the longest."""
    quoted = (re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", each) for each in sorted(phrases, key=lambda t: (-len(t), t)))
    return "|".join(quoted).replace("0", f"(?:{_VARIABLE})")
