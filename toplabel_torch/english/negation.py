"""Which words a negator denies."""

import numpy as np

from toplabel_torch.english.scopes import cues, reached
from toplabel_torch.english.stopwords import NEGATORS, is_content, word_set
from toplabel_torch.english.tokens import Tokens

REACH = 8
NEGATED = "not "

_DENY_NOTHING = frozenset({"not only", "not just", "no doubt", "no wonder", "no matter", "without doubt"})
_BREAKS = word_set(". ... ! ? , ; : ( ) - and although because but except however so though until when while yet")
# These end the scope only after a word has been denied: "not happy | with the dirty room", but "not at all clean".
_PREPOSITIONS = word_set("about after as at before by during for from in like on since than with")
# Negation passes through these to the word that matters: "doesn't seem to work", "not exactly quiet".
_LIGHT = word_set(
    """
    able actually appear appears become bit call called completely consider entirely especially exactly feel
    feels felt fully get gets getting got little longer look looked looks overly particularly real remotely say
    seem seemed seems single stay stayed stays super terribly think totally truly
    """
)


def negated(tokens: Tokens) -> np.ndarray:
    """(tokens,): those in the scope of a negator."""
    negators, breaks = _negators(tokens), _breaks(tokens)
    before_focus = reached(tokens, negators, breaks | tokens.where(_can_be_focus), REACH)
    ends = breaks | tokens.where(_PREPOSITIONS.__contains__) & ~before_focus
    return reached(tokens, negators, ends, REACH) & ~ends


def with_negations(tokens: Tokens) -> Tokens:
    """The focus of each negator, the first word that matters in its scope, becomes a word of its own: "not work"."""
    focus = np.empty(len(tokens.ids), bool)
    for _, place, chunk in tokens.chunks():
        matters = chunk.where(_can_be_focus)
        focus[place] = reached(chunk, _negators(chunk), _breaks(chunk) | matters, REACH) & matters
    words, new_ids = np.unique(tokens.ids[focus], return_inverse=True)
    ids = tokens.ids.copy()
    ids[focus] = len(tokens.words) + new_ids
    return Tokens(tokens.words + [NEGATED + tokens.words[word] for word in words], ids, tokens.offsets)


def _negators(tokens: Tokens) -> np.ndarray:
    return cues(tokens, NEGATORS) & ~cues(tokens, _DENY_NOTHING)


def _breaks(tokens: Tokens) -> np.ndarray:
    """Straight after a negator, "so" is no conjunction: "not so good"."""
    breaks = tokens.where(_BREAKS.__contains__)
    breaks[1:] &= ~cues(tokens, {"not so"})[:-1]
    return breaks


def _can_be_focus(norm: str) -> bool:
    return is_content(norm) and norm not in _LIGHT
