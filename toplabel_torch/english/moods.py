"""Whether the writer asserts a thing, or only wishes, asks or supposes it."""

from enum import IntEnum

import numpy as np

from toplabel_torch.english.scopes import cues, reached
from toplabel_torch.english.stopwords import word_set
from toplabel_torch.english.tokens import Tokens

REACH = 20

_WISHES = word_set(
    "expected expecting hope hoped hoping kindly needed needs ought please prefer requested should want wanted wish "
    "wished wishing"
) | {
    *("asked for", "could be", "could have", "could use", "if only", "looking for", "need to"),
    *("would be", "would have", "would like", "would love"),
}
_HEARSAY = word_set(
    "claim claimed claims doubt heard initially maybe perhaps promised said says supposed supposedly thought told"
) | {"at first", "not believe", "not sure", "not think"}
_CONDITIONS = word_set("assuming if otherwise unless whether") | {"long as"}
_BREAKS = word_set(". ! ? ; although but however instead though yet")


class Mood(IntEnum):
    ASSERTED = 0
    WISHED = 1  # Also asked for, or expected: "I wish it were quiet", "Please fix the app".
    ASKED = 2
    SUPPOSED = 3  # Under a condition, or reported: "It is quiet if the bar is shut", "They said it was new".


def moods(tokens: Tokens) -> np.ndarray:
    """(tokens,) int8. A wish or a report colours what follows it; a question or a condition, the whole text."""
    breaks = tokens.where(_BREAKS.__contains__)
    wished, reported = (reached(tokens, cues(tokens, phrases), breaks, REACH) for phrases in (_WISHES, _HEARSAY))
    asked, conditional = (_whole_texts(tokens, cues(tokens, phrases)) for phrases in ({"?"}, _CONDITIONS))
    found = np.select([wished, asked, reported | conditional], [Mood.WISHED, Mood.ASKED, Mood.SUPPOSED], Mood.ASSERTED)
    return found.astype(np.int8)


def _whole_texts(tokens: Tokens, marked: np.ndarray) -> np.ndarray:
    counts = np.diff(np.flatnonzero(marked).searchsorted(tokens.offsets))
    return (counts > 0).repeat(np.diff(tokens.offsets))
