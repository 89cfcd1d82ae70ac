"""Which tokens a negator or a condition reaches."""

from collections.abc import Callable, Iterator

import numpy as np

from toplabel_torch.batching import spans
from toplabel_torch.english.stopwords import NEGATORS, is_content, word_set
from toplabel_torch.english.tokens import PUNCTUATION, Tokens

CHUNK_TOKENS = 2**20
REACH = 6
NEGATED = "not "

_BREAKS = PUNCTUATION | word_set("and although because but except however only so though until when while yet")
_CONDITIONS = word_set("could expected hoped hoping if should supposed thought unless wish wished would")
# Negation passes through these to the word that matters: "doesn't seem to work", "not exactly quiet".
_LIGHT = word_set(
    """
    able actually appear appears become bit call called completely consider entirely especially exactly feel
    feels felt fully get gets getting got little longer look looked looks overly particularly real remotely say
    seem seemed seems single stay stayed stays super terribly think totally truly
    """
)


def moods(tokens: Tokens) -> np.ndarray:
    """(tokens,) int8: 1 shortly after a negator, plus 2 shortly after a word such as "if" or "wish"."""
    found = np.empty(len(tokens.ids), np.int8)
    breaks, negators, conditions = (_marks(tokens, s.__contains__) for s in (_BREAKS, NEGATORS, _CONDITIONS))
    for place, chunk in _chunks(tokens):
        found[place] = _reached(chunk, negators, breaks) + 2 * _reached(chunk, conditions, breaks)
    return found


def with_negations(tokens: Tokens) -> Tokens:
    """The first content word after a negator becomes a word of its own, such as "not work"."""
    content, negators = _marks(tokens, is_content), _marks(tokens, NEGATORS.__contains__)
    targets = content & ~_marks(tokens, _LIGHT.__contains__)
    breaks = targets | _marks(tokens, _BREAKS.__contains__)
    negated = np.empty(len(tokens.ids), bool)
    for place, chunk in _chunks(tokens):
        negated[place] = _reached(chunk, negators, breaks) & targets[chunk.ids]
    words, new_ids = np.unique(tokens.ids[negated], return_inverse=True)
    ids = tokens.ids.copy()
    ids[negated] = len(tokens.words) + new_ids
    return Tokens(tokens.words + [NEGATED + tokens.words[word] for word in words], ids, tokens.offsets)


def _marks(tokens: Tokens, test: Callable[[str], bool]) -> np.ndarray:
    return np.fromiter(map(test, tokens.words), bool, len(tokens.words))


def _chunks(tokens: Tokens) -> Iterator[tuple[slice, Tokens]]:
    for first, last in spans(np.diff(tokens.offsets), CHUNK_TOKENS):
        offsets = tokens.offsets[first : last + 1]
        place = slice(offsets[0], offsets[-1])
        yield place, Tokens(tokens.words, tokens.ids[place], offsets - offsets[0])


def _reached(tokens: Tokens, opens: np.ndarray, closes: np.ndarray) -> np.ndarray:
    """Tokens within REACH of an opening word, with no closing word or end of text between them."""
    reached, passes = np.zeros(len(tokens.ids), bool), ~closes[tokens.ids]
    starts_text = np.zeros(len(tokens.ids) + 1, bool)
    starts_text[tokens.offsets] = starts_text[-1] = True
    front = np.flatnonzero(opens[tokens.ids])
    for _ in range(REACH):
        front = front[~starts_text[front + 1]] + 1
        reached[front] = True
        front = front[passes[front]]
    return reached
