"""Which pieces of a review its customer did not write, and why."""

from enum import IntEnum

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from toplabel_torch.corpus.boilerplate import Boilerplate, fingerprints, fingerprints_of, reviews_needed
from toplabel_torch.corpus.forms import find_headings, non_answers, unticked_options
from toplabel_torch.corpus.languages import other_languages
from toplabel_torch.corpus.pieces import Pieces, onward, right_after, starts_of
from toplabel_torch.corpus.voices import Voice, voices

LIKELY_REPLY, SURE_REPLY = 0.5, 0.65
MIN_REPLY_SHARE = 0.01

_ADDRESS = r"(?:\.?@\w\S*|(?:https?://|www\.)\S+)"
_MAY_OPEN_REPLY = r"(?i)^.{0,40}\b(?:respon[sd]|repl[yi]|answer|dear\b|your?\b|sorry|apolog|thank|we\b)"
_GREETING = r"^(?:Hi|Hello|Hey|Dear) (?:\p{Lu}\S* )?\S+[,!]"


class LeftOut(IntEnum):
    """`reason.name.lower()` is the spelling in the results. KEPT is null there."""

    KEPT = 0
    BOILERPLATE = 1
    HEADING = 2
    REPLY = 3
    UNTICKED = 4
    NON_ANSWER = 5
    LINK = 6
    UNTRANSLATED = 7


def cut_addresses(pieces: Pieces) -> Pieces:
    """Make pieces of the handles and links that start or end a sentence."""
    pieces = pieces.cut(rf"^((?:{_ADDRESS} )*{_ADDRESS}) (.)", pieces.has_address)
    return pieces.cut(rf"^(.*?) ((?:{_ADDRESS} )*{_ADDRESS})$", pieces.has_address)


def left_out_of(pieces: Pieces, boilerplate: Boilerplate) -> tuple[np.ndarray, np.ndarray]:
    """Each piece's LeftOut, and the polarity of the heading that it is under. Both are int8."""
    keys, known = fingerprints(pieces.tokens), fingerprints_of(boilerplate.phrases)
    is_boilerplate = np.isin(keys, known[known != 0])
    is_heading, headings = find_headings(pieces, is_boilerplate)
    links = pieces.matching(r"^(?:\S*[@./]\S+ ?|[^\pL\pN])+$", pieces.has_address)
    reasons = {
        LeftOut.REPLY: _replies(pieces, is_boilerplate, ~(is_boilerplate | is_heading | links), boilerplate, keys),
        LeftOut.UNTICKED: unticked_options(pieces),
        LeftOut.HEADING: is_heading,
        LeftOut.NON_ANSWER: non_answers(pieces, is_heading | is_boilerplate | links, headings),
        LeftOut.BOILERPLATE: is_boilerplate,
        LeftOut.LINK: links,
    }
    left_out = np.select([*reasons.values()], [*reasons], LeftOut.KEPT).astype(np.int8)
    left_out[_untranslated(pieces, left_out == LeftOut.KEPT, is_boilerplate, keys)] = LeftOut.UNTRANSLATED
    return left_out, headings


def _replies(
    pieces: Pieces, is_boilerplate: np.ndarray, written: np.ndarray, boilerplate: Boilerplate, keys: np.ndarray
) -> np.ndarray:
    """From a reply's first words to the end of the text. As a rule, words that are `written` come before it."""
    after_review = right_after(onward(written, pieces.opens_cell), pieces.opens_cell)
    heard = voices(boilerplate.phrases)
    is_reply = heard[:, Voice.REPLY] > np.maximum(heard[:, Voice.SITE], LIKELY_REPLY)
    phrases = is_boilerplate & np.isin(keys, fingerprints_of(boilerplate.phrases)[is_reply])
    labels = pieces.matching(" .*:$", phrases)
    openings = pieces.matching(_MAY_OPEN_REPLY, phrases & after_review)
    markers = _markers_of_replies(pieces, is_boilerplate & after_review, keys)
    return onward(labels | openings | markers | _varied_openings(pieces, after_review), pieces.opens_cell)


def _markers_of_replies(pieces: Pieces, candidates: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Labels such as "Acme wrote:", known by the voice of what usually follows them. A question is a form's."""
    ids = np.flatnonzero(pieces.matching(r"[^?.!]$", candidates & pieces.has_more))
    heard = pd.Series(_reply_chances(pieces.texts.take(ids + 1))).groupby(keys[ids]).transform("mean")
    return np.isin(np.arange(len(pieces)), ids[heard > LIKELY_REPLY])


def _varied_openings(pieces: Pieces, after_review: np.ndarray) -> np.ndarray:
    """Lines that sound like the start of a reply, if many reviews have one. Their words need not recur."""
    greetings = pieces.matching(_GREETING, after_review & pieces.opens_line)
    candidates = greetings | pieces.matching(_MAY_OPEN_REPLY, after_review & pieces.opens_line)
    # A label is judged alone too, and without the name in "Response from Ann".
    texts = pieces.texts.filter(candidates)
    labels = pc.replace_substring_regex(texts, r"^(\S+ from) .*|: .*", r"\1:")
    found = np.zeros(len(pieces), bool)
    found[candidates] = np.maximum(_reply_chances(labels), _reply_chances(texts)) > SURE_REPLY
    # Where most lines that greet someone are replies, so are the rest.
    if 2 * (found & greetings).sum() > greetings.sum():
        found |= greetings
    reviews = int(starts_of(pieces.rows).sum())
    return found & (len(np.unique(pieces.rows[found])) >= max(reviews_needed(reviews), MIN_REPLY_SHARE * reviews))


def _reply_chances(texts: pa.Array) -> np.ndarray:
    spellings = texts.dictionary_encode()
    return voices(spellings.dictionary.to_pylist())[spellings.indices.to_numpy(), Voice.REPLY]


def _untranslated(pieces: Pieces, kept: np.ndarray, is_boilerplate: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Where boilerplate parts a review into passages, those in another language, if one is in English."""
    opens = kept & (pieces.opens_cell | np.roll(~kept, 1))
    marked = opens & right_after(is_boilerplate, pieces.opens_cell)
    parted = np.isin(pieces.cells, pieces.cells[marked]) & (np.bincount(pieces.cells, opens)[pieces.cells] > 1)
    ids = np.flatnonzero(kept & parted)
    starts = np.flatnonzero(opens[ids])
    passages = pa.LargeListArray.from_arrays(np.append(starts, len(ids)), pieces.texts.take(ids))
    foreign = other_languages(pc.binary_join(passages, pa.scalar(" ", pieces.texts.type))) != ""
    # "Super!" passes for English, but not after a marker that most often leads to another language.
    firsts = ids[starts]
    usual = pd.Series(foreign).groupby(np.where(marked[firsts], keys[firsts - 1], 0)).transform("mean")
    foreign |= (usual.to_numpy() > 0.5) & marked[firsts]
    foreign &= np.isin(pieces.cells[firsts], pieces.cells[firsts[~foreign]])
    return ids[foreign[opens[ids].cumsum() - 1]]
