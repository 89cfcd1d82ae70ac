"""The bundled polarity network: a window of three words, over static vectors. training/ rebuilds its weights.

Nearly all of its work is done once for each distinct word, so a token costs three table look-ups.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

from toplabel_torch.english.moods import Mood, moods
from toplabel_torch.english.negation import negated
from toplabel_torch.english.tokens import Tokens
from toplabel_torch.jst.documents import Documents
from toplabel_torch.resources.vectors import unit, word_vectors

WEIGHTS = Path(__file__).parents[1] / "data" / "polarity.safetensors"
FEATURES, HIDDEN, WIDTH, MOODS = 256 + 3, 192, 64, 4
CHUNK_TOKENS = 2**15
MAX_WORDS = 200_000  # Rarer words than these, mostly typos, are read as blanks.


def word_features(words: Sequence[str], lexicon: Mapping[str, float]) -> Tensor:
    """(words, FEATURES)."""
    polarity = np.array([lexicon.get(word, 0) for word in words], np.float32)[:, None]
    columns = [8 * unit(word_vectors(words)), 4 * polarity, 2 * np.maximum(np.sign(polarity), 0), 2 * (polarity < 0)]
    return torch.from_numpy(np.concatenate(columns, 1, dtype=np.float32))


def contexts(tokens: Tokens) -> np.ndarray:
    """(tokens,) int8: 1 if negated, plus 2 if not asserted."""
    found = [negated(chunk) + 2 * (moods(chunk) != Mood.ASSERTED).astype(np.int8) for _, _, chunk in tokens.chunks()]
    return np.concatenate(found)


class PolarityNetwork(nn.Module):
    def __init__(self, dropout: float = 0.0) -> None:
        super().__init__()
        self.word = nn.Sequential(
            nn.Dropout(dropout),
            nn.Linear(FEATURES, HIDDEN),
            nn.GELU(),
            nn.Dropout(dropout),
            nn.Linear(HIDDEN, 4 * WIDTH),
        )
        self.mood = nn.Parameter(torch.zeros(MOODS, WIDTH))
        self.text = nn.Sequential(nn.Dropout(dropout), nn.Linear(2 * WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, 2))

    def table(self, features: Tensor) -> Tensor:
        """Rows for the moods, then four for a blank and for each word: plain, negated, before and after."""
        return torch.cat([self.mood, features.new_zeros(4, WIDTH), self.word(features).view(-1, WIDTH)])

    def forward(self, table: Tensor, texts: Documents, mood: Tensor) -> Tensor:
        """(texts, 2): the log odds of praise against blame, and of an opinion against none. Word -1 is blank."""
        own, positions = MOODS + 4 * (texts.words + 1), texts.positions()
        before = torch.where(positions > 0, own.roll(1) + 2, MOODS)
        after = torch.where(positions.roll(-1) > 0, own.roll(-1) + 3, MOODS)
        states = embedding_bag(torch.stack([mood.int(), own + mood % 2, before, after], 1), table, mode="sum").relu_()
        tokens, starts = torch.arange(len(states), device=states.device), texts.offsets[:-1]
        total, peak = (embedding_bag(tokens, states, starts, mode=mode) for mode in ("sum", "max"))
        return self.text(torch.cat([total / (texts.lengths[:, None] + 1).sqrt(), peak], 1))


@torch.no_grad()
def judge(tokens: Tokens, lexicon: Mapping[str, float], device: torch.device) -> Tensor:
    """The bundled network's two logits for each text, on the CPU."""
    network = PolarityNetwork().eval()
    network.load_state_dict(load_file(WEIGHTS))
    ids = torch.from_numpy(tokens.ids)
    known = torch.bincount(ids, minlength=len(tokens.words)).argsort(descending=True, stable=True)[:MAX_WORDS]
    places = torch.full((len(tokens.words),), -1, dtype=torch.int32).index_put_(
        (known,), torch.arange(len(known)).int()
    )
    table = network.table(word_features([tokens.words[word] for word in known.tolist()], lexicon)).to(device)
    network, mood = network.to(device), torch.from_numpy(contexts(tokens))
    logits = torch.empty(len(tokens.offsets) - 1, 2)
    size = CHUNK_TOKENS * (1 if device.type == "cpu" else 64)
    for rows, place, chunk in Documents(ids, torch.from_numpy(tokens.offsets)).chunks(size, size):
        chunk = Documents(places[chunk.words], chunk.offsets).to(device)
        logits[rows] = network(table, chunk, mood[place].to(device)).cpu()
    return logits
