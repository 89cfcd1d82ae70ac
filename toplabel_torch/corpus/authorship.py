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
_MAY_OPEN_REPLY = r"(?i)^.{0,40}\b(?:respon[sd]|repl[yi]|answer|dear\b|your?\b|sorry|apolog)"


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
    stock = np.isin(keys, known[known != 0])
    is_heading, headings = find_headings(pieces, stock)
    links = pieces.matching(r"^(?:\S*[@./]\S+ ?|[^\pL\pN])+$", pieces.has_address)
    heard = voices(boilerplate.phrases)
    reply_marks = np.isin(keys, known[heard[:, Voice.REPLY] > np.maximum(heard[:, Voice.SITE], LIKELY_REPLY)]) & stock
    reasons = {
        LeftOut.REPLY: _replies(pieces, reply_marks, ~(stock | is_heading | links)),
        LeftOut.UNTICKED: unticked_options(pieces),
        LeftOut.HEADING: is_heading,
        LeftOut.NON_ANSWER: non_answers(pieces, is_heading | stock | links, headings),
        LeftOut.BOILERPLATE: stock,
        LeftOut.LINK: links,
    }
    left_out = np.select([*reasons.values()], [*reasons], LeftOut.KEPT).astype(np.int8)
    left_out[_untranslated(pieces, left_out == LeftOut.KEPT, stock, keys)] = LeftOut.UNTRANSLATED
    return left_out, headings


def _replies(pieces: Pieces, marks: np.ndarray, written: np.ndarray) -> np.ndarray:
    """From a reply's first words to the end of the text. Those words vary, so their voice may be all that recurs."""
    marks = pieces.matching(f"{_MAY_OPEN_REPLY}| .*:$", marks)
    answers = right_after(onward(written & ~marks, pieces.opens_cell), pieces.opens_cell)
    voiced = pieces.matching(_MAY_OPEN_REPLY, answers & pieces.opens_line)
    # A label is judged without what follows it, and without the name in "Response from Ann".
    openings = pc.replace_substring_regex(pieces.texts.filter(voiced), r"^(\S+ from) .*|: .*", r"\1:").to_pylist()
    voiced[voiced.copy()] = voices(openings)[:, Voice.REPLY] > SURE_REPLY
    reviews = int(starts_of(pieces.rows).sum())
    recurs = len(np.unique(pieces.rows[voiced])) >= max(reviews_needed(reviews), MIN_REPLY_SHARE * reviews)
    labels = pieces.matching(":$", marks)
    return onward(marks & answers | labels | voiced & recurs, pieces.opens_cell)


def _untranslated(pieces: Pieces, kept: np.ndarray, stock: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Where boilerplate parts a review into passages, those in another language, if one is in English."""
    opens = kept & (pieces.opens_cell | np.roll(~kept, 1))
    marked = opens & right_after(stock, pieces.opens_cell)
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
