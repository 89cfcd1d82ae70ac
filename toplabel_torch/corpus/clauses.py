"""Cut sentences where their opinion turns: "The sound is superb, | but the case is flimsy."."""

import re

import numpy as np
import pyarrow as pa

from toplabel_torch.batching import each, map_chunks, matches, update
from toplabel_torch.corpus.splitting import CUT, cut

MIN_WORDS = 3


_TURN = re.compile(r"(?<=;) | (?=(?:but|although|whereas)\b)|(?<=,) (?=(?:though|however|yet|except)\b)", re.IGNORECASE)
# Here "but" is no turn: "nothing but trouble", "not only cheap but sturdy", "can't help but smile".
_NO_TURN = re.compile(
    r"\b(?:(?:nothing|anything|everything|all|help|choice|sorry|last),?$|not (?:only|just)\b)", re.IGNORECASE
)


def split_clauses(rows: np.ndarray, sentences: pa.Array) -> tuple[np.ndarray, pa.Array]:
    """The row and the text of each clause. No word is lost: a conjunction opens the second clause."""

    def split(chunk: pa.Array, first: int) -> tuple[np.ndarray, pa.Array]:
        marked = update(
            chunk, matches(chunk, r"(?i); | (?:but|although|whereas|though|however|yet|except)\b"), each(_mark_turns)
        )
        return cut(marked, rows[first : first + len(chunk)])

    clause_rows, clauses = zip(*map_chunks(split, sentences), strict=True)
    return np.concatenate(clause_rows), pa.concat_arrays(clauses)


def _mark_turns(sentence: str) -> str:
    clauses, *pieces = _TURN.split(sentence)
    last = clauses
    for piece in pieces:
        both_stand = min(last.count(" "), piece.count(" ") - 1) + 1 >= MIN_WORDS
        in_brackets = last.count("(") > last.count(")")
        turns = both_stand and not in_brackets and not _NO_TURN.search(last)
        clauses += (CUT if turns else " ") + piece
        last = piece if turns else f"{last} {piece}"
    return clauses
