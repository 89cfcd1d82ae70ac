"""Which reviews are copies. Many write "Too expensive", so a match counts only if chance cannot explain it."""

from hashlib import blake2b

import numpy as np
import pandas as pd

from toplabel_torch.corpus.languages import totals
from toplabel_torch.english.tokens import Tokens, is_word

# A match is a copy if independent customers are expected to make fewer such matches than this.
CHANCE = 0.01
# Stock phrases are far likelier than their words are one by one: a word adds about this part of its surprisal.
NEW_IN_A_WORD = 0.25


def originals(tokens: Tokens, details: pd.DataFrame, eligible: np.ndarray) -> np.ndarray:
    """(reviews,): the row that each is a copy of, or its own. `details` holds the date, rating and group."""
    original = np.arange(len(tokens))
    rows = np.flatnonzero(eligible)
    table = pd.DataFrame({"row": rows, "text": _first_with_same_letters(tokens)[rows], "log_p": _log_p(tokens)[rows]})
    table["details"] = details.groupby([*details], dropna=False, observed=True).ngroup().to_numpy()[rows]
    by_text, by_both = table.groupby("text"), table.groupby(["text", "details"])

    too_long = by_text["log_p"].transform("max") + np.log(max(len(rows), 1)) < np.log(CHANCE)
    same_details = (table.groupby("details")["row"].transform("size") - 1) / max(len(rows) - 1, 1)
    too_alike = (by_text["row"].transform("size") - 1) * same_details < CHANCE
    # In a file that was exported twice, the long reviews show it, and then half of the short ones are copies too.
    exports = table[too_long].groupby(["text", "details"]).size()
    times = int(exports.median()) if len(exports) >= 10 else 1
    surplus = by_both.cumcount() * times >= by_both["row"].transform("size")

    firsts = [by_text["row"].transform("first"), by_both["row"].transform("first")]
    original[rows] = np.select([too_long, too_alike | surplus], firsts, rows)
    return original


def _log_p(tokens: Tokens) -> np.ndarray:
    """The log probability that a customer writes each text, from how common its words are in this corpus."""
    counts = sum(
        (
            np.bincount(ids, minlength=len(tokens.words))
            for ids in np.array_split(tokens.ids, 1 + len(tokens.ids) // 2**21)
        ),
        np.ones(len(tokens.words)),
    )
    is_counted = np.array([*map(is_word, tokens.words)], bool)
    return NEW_IN_A_WORD * totals(tokens, np.log(counts / counts.sum()) * is_counted)


def _first_with_same_letters(tokens: Tokens) -> np.ndarray:
    """The first row with the same letters and digits in the same order. Digests keep the table small."""
    letters = np.array(["".join(filter(str.isalnum, word)) for word in tokens.words], object)
    first: dict[bytes, int] = {}
    original = np.arange(len(tokens))
    # A sum over the letters tells most reviews apart, with no need to spell them out.
    sums = totals(tokens, np.array([sum(word.encode()) + (len(word) << 20) for word in letters], float))
    for row in np.flatnonzero(pd.Index(sums).duplicated(keep=False)).tolist():
        review = "".join(letters[tokens.ids[tokens.offsets[row] : tokens.offsets[row + 1]]])
        original[row] = first.setdefault(blake2b(review.encode(), digest_size=16).digest(), row)
    return original
