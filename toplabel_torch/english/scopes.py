"""How far the force of a word such as "not" or "wish" reaches."""

from collections.abc import Collection

import numpy as np

from toplabel_torch.english.tokens import Tokens


def cues(tokens: Tokens, phrases: Collection[str]) -> np.ndarray:
    """(tokens,): the first token of each use of these phrases, which have one or two words."""
    found = tokens.where(phrases.__contains__)
    pairs = [phrase.split() for phrase in phrases if " " in phrase]
    firsts = tokens.where({first for first, _ in pairs}.__contains__)
    places = np.flatnonzero(firsts & ~_last_tokens(tokens))
    following = zip(tokens.ids[places].tolist(), tokens.ids[places + 1].tolist(), strict=True)
    found[places] |= np.array([f"{tokens.words[a]} {tokens.words[b]}" in phrases for a, b in following], bool)
    return found


def reached(tokens: Tokens, opens: np.ndarray, closes: np.ndarray, reach: int) -> np.ndarray:
    """(tokens,): the `reach` tokens after each opening one, up to and with a closing one or the end of the text."""
    found, last = np.zeros(len(opens), bool), _last_tokens(tokens)
    front = np.flatnonzero(opens)
    for _ in range(reach):
        if not len(front := front[~last[front]] + 1):
            break
        found[front] = True
        front = front[~closes[front]]
    return found


def _last_tokens(tokens: Tokens) -> np.ndarray:
    starts = np.zeros(len(tokens.ids) + 1, bool)
    starts[tokens.offsets] = True
    return starts[1:]
