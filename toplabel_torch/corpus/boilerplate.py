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

from toplabel_torch.batching import matches
from toplabel_torch.corpus.languages import other_languages, totals
from toplabel_torch.corpus.pieces import Pieces, onward
from toplabel_torch.corpus.voices import Voice, voices
from toplabel_torch.english.stopwords import is_content
from toplabel_torch.english.tokens import Tokens, is_address, is_word, tokenize

MIN_REVIEWS = 3
MAX_AFFIX_WORDS = 16
MAX_BADGES = 4
LONG_TOKENS = 9
AT_EDGES = 0.8  # The least share of a phrase's uses that are at the edge of a line.
FORM_SHARE = 0.03  # A question in this share of the reviews is a form's, however it is worded.
ANSWERED = 0.2  # The least share of such a question's uses that have text after them.
VOTE_SHARE = 0.5  # The least share of a vote's uses that are whole reviews.
WIDESPREAD = 0.25  # Customers seldom agree on a sentence in this share of the reviews.
MARKER_SHARE = 0.01  # The least share of the reviews with a marker in mid-sentence.
SEAMLESS_SHARE = 0.05  # The least share of the lines with an affix that no mark or capital sets off.
INSEPARABLE = 0.8  # Two phrases are one notice if this share of the uses of each is beside the other.
# The most that a phrase may sound like a customer's: if neither place nor marks set it off, as a rule, if it has a
# counter, is ornamented or is widespread, and if it is too long for customers to agree on, word for word.
STRICT, USUAL, LENIENT, LAX = 0.2, 0.45, 0.7, 0.9
BADGE = 0.97  # The same, for words before a divider.
# At the end of an affix, the commonest next word has at most this share.
FREE_CHOICE = 0.6

_MONTH = "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:tember)?|oct(?:ober)?"
_MONTH += "|nov(?:ember)?|dec(?:ember)?"
_VARIABLE = rf"[0-9]+|\b(?:{_MONTH})\b"
_VARIES = re.compile(rf".*[0-9].*|{_MONTH}")
_TICKED = r"^(?:[☑☒]|[\[(]x[\])])"
_MARKER = r" (?P<marker>[(\[]\p{Lu}\p{Ll}[^()\[\]]{1,40}[)\]]) "
_PERSONAL = re.compile(r"\b(?:i|me|(?<!from )my|we|would)\b")
_DIVIDERS = "|·»"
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
    heads = pieces.opens_line | pieces.holding(":|".__contains__) | pieces.matching(r"^[(\[]", _bracketed(pieces))
    prefixes |= _find_affixes(pieces.texts.filter(heads & counted[pieces.rows]), needed, from_end=False)
    prefixes |= _find_markers(pieces, counted, needed)
    tails = pieces.closes_line | pieces.holding("?".__eq__)
    suffixes |= _find_affixes(pieces.texts.filter(tails & counted[pieces.rows]), needed, from_end=True)
    if suffixes:
        pieces = pieces.cut(rf"(?i)^(.*?) ({_any_of(suffixes)})$", tails)
    pieces = _cut_prefixes(_cut_before_markers(pieces, prefixes), prefixes)
    # Badges may stand in a row: "Size: M | Colour: Red | ...".
    for _ in range(MAX_BADGES - 1 if any(prefix[-1] in _DIVIDERS for prefix in prefixes) else 0):
        later = pieces.holding(_DIVIDERS.__contains__) & ~pieces.opens_line & counted[pieces.rows]
        prefixes |= _find_affixes(pieces.texts.filter(later), needed, from_end=False)
        pieces = _cut_prefixes(pieces, prefixes)
    sentences = {*known.sentences} | _find_sentences(pieces, counted, needed)
    # After a review that ends with no stop, a notice is part of its last sentence.
    if notices := [phrase for phrase in sentences if phrase.count(" ") >= 2 and not phrase[0].isdigit()]:
        pieces = pieces.cut(rf"(?i)([\pL\pN]) ((?:{_any_of(notices)})(?: |$))", np.ones(len(pieces), bool))
        pieces = _cut_prefixes(pieces, prefixes)
    return pieces, Boilerplate(*(tuple(sorted(found)) for found in (sentences, prefixes, suffixes)))


def _bracketed(pieces: Pieces) -> np.ndarray:
    return pieces.holding({"(", "["}.__contains__)


def _find_markers(pieces: Pieces, counted: np.ndarray, needed: int) -> set[str]:
    """A site's words in brackets, in the middle of many sentences."""
    texts = pieces.texts.filter(_bracketed(pieces) & counted[pieces.rows])
    uses = templates(pc.struct_field(pc.extract_regex(texts, _MARKER), 0).drop_null()).to_pandas().value_counts()
    common = uses.index[uses >= max(needed, MARKER_SHARE * counted.sum())].tolist()
    return {marker for marker, chance in zip(common, voices(common)[:, Voice.CUSTOMER], strict=True) if chance < USUAL}


def _cut_before_markers(pieces: Pieces, prefixes: set[str]) -> Pieces:
    """A marker such as "(Original)" is one in mid-sentence too, as it is after a review with no last stop."""
    markers = [prefix for prefix in prefixes if prefix[0] in "([" and prefix[-1] in ")]"]
    return pieces.cut(rf"(?i)(\S) ({_any_of(markers)})", _bracketed(pieces)) if markers else pieces


def _cut_prefixes(pieces: Pieces, prefixes: set[str]) -> Pieces:
    return pieces.cut(rf"(?i)^({_any_of(prefixes)}) (.)", np.ones(len(pieces), bool)) if prefixes else pieces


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


def _find_sentences(pieces: Pieces, counted: np.ndarray, needed: int) -> set[str]:
    """The whole pieces that are notices or a form's questions."""
    keys = fingerprints(pieces.tokens)
    codes = pd.factorize(keys)[0]
    repeated = np.bincount(codes, counted[pieces.rows])[codes] >= needed
    ids = np.flatnonzero(repeated & counted[pieces.rows] & (keys != 0))
    found = _describe_phrases(pieces, keys, repeated, ids)
    # The model of voices knows only English, and a ticked option is the customer's choice.
    spelled = pa.array(found["text"].tolist(), pa.large_string())
    found = found[(found["reviews"] >= needed) & (other_languages(spelled) == "") & ~matches(spelled, _TICKED)]
    texts, shares = found["text"].tolist(), found["reviews"] / max(counted.sum(), 1)

    asks = np.array([text.endswith("?") for text in texts], bool) & (found["size"] > 2)
    is_form = asks & (found["followed"] >= ANSWERED) & (found["reviews"] >= 2 * needed) & (shares >= FORM_SHARE)
    is_vote = (found["alone"] >= VOTE_SHARE) & (found["size"] < LONG_TOKENS)
    limits = np.array([*map(_sentence_limit, texts, found["size"], shares)])
    limits = np.where((found["edge"] >= AT_EDGES) & ~is_vote, limits, STRICT)
    is_notice = voices(texts)[:, Voice.CUSTOMER] < limits
    notices = _with_companions(pieces, keys, ids, found.index[is_notice | is_form], found.index[is_form])
    return {*found["text"][found.index.isin(notices)]}


def _describe_phrases(pieces: Pieces, keys: np.ndarray, repeated: np.ndarray, ids: np.ndarray) -> pd.DataFrame:
    """A row for each fingerprint among the pieces `ids`: its text, its tokens and the number of its reviews.

    Then the shares of its uses that are at the `edge` of a line, `followed` by more text, and `alone` in a review.
    """
    # Only other repeated text may lie between a piece and the edge of its line.
    inside = onward(~repeated, pieces.opens_line) & onward(~repeated[::-1], pieces.closes_line[::-1])[::-1]
    facts = {"key": keys, "row": pieces.rows, "edge": ~inside, "size": pieces.sizes, "followed": pieces.has_more}
    uses = pd.DataFrame({name: values[ids] for name, values in facts.items()})
    uses = uses.assign(text=templates(pieces.texts.take(ids)).to_pandas())
    # The commonest spelling speaks for each, and the alphabet breaks ties.
    phrases = uses.assign(n=uses.groupby("text")["key"].transform("size")).sort_values(["n", "text"]).groupby("key")
    # Reviews of one phrase are all alike, so here the copies count too.
    alone = pd.Series((np.bincount(pieces.rows)[pieces.rows] == 1)[repeated]).groupby(keys[repeated]).mean()
    found = phrases[["edge", "size", "followed"]].mean()
    return found.assign(text=phrases["text"].last(), reviews=phrases["row"].nunique(), alone=alone[found.index])


def _sentence_limit(text: str, tokens: float, share: float) -> float:
    """The most that a sentence in this share of the reviews may sound like a customer's, and be boilerplate."""
    if tokens >= LONG_TOKENS:
        return USUAL if _PERSONAL.search(text) else LAX
    if _PERSONAL.search(text):
        return STRICT
    return LENIENT if share >= WIDESPREAD or "0" in text or text[0] in "([-*=_" else USUAL


def _with_companions(
    pieces: Pieces, keys: np.ndarray, ids: np.ndarray, found: pd.Index, questions: pd.Index
) -> pd.Index:
    """Add the phrases that share their lines with these and are seldom seen apart. An answer is no such thing."""
    uses = pd.Series(keys[ids]).value_counts()
    firsts = ids[~pieces.closes_line[ids] & ~np.isin(keys[ids], questions)]
    pairs = pd.DataFrame({"first": keys[firsts], "second": keys[firsts + 1]}).value_counts().reset_index()
    pairs = pairs[pairs["count"] >= INSEPARABLE * np.maximum(pairs["first"].map(uses), pairs["second"].map(uses))]
    pairs = pairs[~pairs["second"].isin(questions)]
    while (reached := pairs["first"].isin(found) != pairs["second"].isin(found)).any():
        found = found.union(np.unique(pairs.loc[reached, ["first", "second"]]))
    return found


def _find_affixes(texts: pa.Array, needed: int, from_end: bool) -> set[str]:
    """The runs of words that start (or end) many texts and are no customer's. They grow a word at a time."""
    split = pc.ascii_split_whitespace(texts, max_splits=MAX_AFFIX_WORDS, reverse=from_end)
    offsets, step = split.offsets.to_numpy(), -1 if from_end else 1
    lengths, edges = np.diff(offsets), offsets[1:] - 1 if from_end else offsets[:-1]
    live, groups, phrases = np.arange(len(texts)), np.zeros(len(texts), np.int64), [""]
    caseless = ~matches(texts, r"\p{Lu}")
    found: set[str] = set()
    for place in range(MAX_AFFIX_WORDS + 1):
        live, groups = live[lengths[live] > place], groups[lengths[live] > place]
        if not len(live):
            break
        at = edges[live] + step * place
        spellings = split.values.take(at).dictionary_encode()
        words = templates(spellings.dictionary).dictionary_encode().take(spellings.indices)
        uses = pd.DataFrame({"group": groups, "word": words.indices.to_numpy(), "caseless": caseless[live]})
        if place:
            uses["capital"] = ~matches(split.values.take(at + from_end), r"^\p{Ll}") & ~matches(
                split.values.take(at + from_end - 1), ",$"
            )
            found |= _finished_affixes(uses, phrases, needed, len(texts), from_end)
        longer = uses.groupby(["group", "word"])
        counts, ids = longer.size(), longer.ngroup().to_numpy()
        is_open = np.array([phrase not in found for phrase in phrases], bool)
        grows = (counts.to_numpy() >= needed) & is_open[counts.index.get_level_values("group")]
        grown = ([phrases[group], words.dictionary[word].as_py()] for group, word in counts.index[grows])
        phrases = [" ".join(parts[::step]).strip() for parts in grown]
        live, groups = live[grows[ids]], (grows.cumsum() - 1)[ids[grows[ids]]]
    return found


def _finished_affixes(uses: pd.DataFrame, phrases: list[str], needed: int, texts: int, from_end: bool) -> set[str]:
    """The phrases that end at a seam: a mark, or a capital and a free choice of the next word."""
    choices = uses.value_counts(["group", "word"]).groupby("group").agg(["sum", "max", "size"])
    is_free = (choices["max"] <= FREE_CHOICE * choices["sum"]) & (choices["size"] >= MIN_REVIEWS)
    is_seam = is_free & (uses.groupby("group")["capital"].mean() >= AT_EDGES)
    limits = {
        phrases[group]: _affix_limit(phrases[group], from_end)
        for group, seam in is_seam[choices["sum"] >= needed].items()
        if seam or (not from_end and phrases[group][-1] in f":]){_DIVIDERS}")
    }
    # Text in lower case has no capital to show the seam, so the phrase must be common and plainly a site's.
    common = choices.index[is_free & (uses.groupby("group")["caseless"].sum() >= max(needed, SEAMLESS_SHARE * texts))]
    limits = {phrases[group]: STRICT for group in common if " " in phrases[group]} | limits
    customer = voices([*limits])[:, Voice.CUSTOMER]
    return {phrase for (phrase, limit), share in zip(limits.items(), customer, strict=True) if share < limit}


def _affix_limit(affix: str, from_end: bool) -> float:
    if not re.search("[a-z]{2}|^[a-z]:", affix):
        return 0
    # Only a plain opinion, as in the title of "Fast delivery | It came in a day", is a customer's here.
    if (affix[0] in "([" and affix[-1] in ")]") or affix[0] == "|" or affix[-1] in _DIVIDERS:
        return BADGE if affix[0].isalpha() else LENIENT if affix[0] == "(" else 1
    # A name has a capital too, as in "we stayed at the Ritz", and a lone word such as "Staff:" may be the subject.
    if " " in affix:
        return USUAL if _SET_OFF.search(affix) or from_end or is_content(affix.rpartition(" ")[2]) else 0
    return STRICT if _SET_OFF.search(affix) else 0


def templates(texts: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(pc.utf8_lower(texts), _VARIABLE, "0")


def _any_of(phrases: Iterable[str]) -> str:
    """An RE2 pattern that prefers the longest."""
    quoted = (re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", each) for each in sorted(phrases, key=lambda t: (-len(t), t)))
    return "|".join(quoted).replace("0", f"(?:{_VARIABLE})")
