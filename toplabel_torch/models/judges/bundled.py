"""The bundled judge: a small convolutional network over static vectors. training/judge.py distils it.

Its first layer is linear in each word of the window, so most of the work is done once for each distinct word.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, pad

from toplabel_torch.english.moods import Mood, moods
from toplabel_torch.english.negation import negated
from toplabel_torch.english.tokens import Tokens, tokenize
from toplabel_torch.jst.documents import Documents
from toplabel_torch.models.judges.judgement import SUBJECT_WIDTH, VECTOR, Judgement
from toplabel_torch.resources.vectors import piece_counts, unit, word_vectors

WEIGHTS = Path(__file__).parents[2] / "data" / "judge.safetensors"
PIECES, PIECE_WIDTH = 30_522, 24
FEATURES, HIDDEN, WIDTH = 192 + 4, 320, 96
CONTEXTS = 2 * len(Mood)
BLANK = ""  # A word that the network is not to see.
CHUNK_TOKENS = {"cpu": 2**12, "cuda": 2**20}


class WordTable(NamedTuple):
    states: Tensor  # (CONTEXTS + 1 + 4 * words, WIDTH): contexts; an edge; each word plain, negated, before and after
    subjects: Tensor  # (words, SUBJECT_WIDTH)


def word_inputs(words: Sequence[str], lexicon: Mapping[str, float]) -> tuple[Tensor, Documents]:
    """Each word's (words, FEATURES) fixed features, and its pieces."""
    vectors, pieces = word_vectors(words), piece_counts(words)
    polarity = np.array([lexicon.get(word, 0) for word in words], np.float32)
    weight = np.log1p(np.linalg.norm(vectors, axis=1))
    features = np.c_[8 * unit(vectors), weight, 4 * polarity, 2 * (polarity > 0), 2 * (polarity < 0)]
    ids, offsets = (torch.from_numpy(array.astype(np.int64)) for array in (pieces.indices, pieces.indptr))
    return torch.from_numpy(features.astype(np.float32)), Documents(ids, offsets)


def contexts(tokens: Tokens) -> Tensor:
    """(tokens,): twice each one's mood, plus one if it is negated."""
    return torch.from_numpy(2 * moods(tokens) + negated(tokens)).int()


class Network(nn.Module):
    def __init__(self, dropout: float = 0.0) -> None:
        super().__init__()
        self.pieces = nn.Parameter(torch.zeros(PIECES, PIECE_WIDTH))
        self.contexts = nn.Parameter(torch.zeros(CONTEXTS + 1, WIDTH))
        self.word = nn.Sequential(nn.Dropout(dropout), nn.Linear(FEATURES + PIECE_WIDTH, HIDDEN), nn.GELU())
        self.window = nn.Linear(HIDDEN, 4 * WIDTH)
        self.subject = nn.Linear(FEATURES + HIDDEN, SUBJECT_WIDTH)
        self.wider = nn.Linear(WIDTH, 3 * WIDTH)
        self.attention = nn.Linear(WIDTH, 1)
        self.text = nn.Sequential(
            nn.Linear(2 * WIDTH + SUBJECT_WIDTH, 2 * WIDTH),
            nn.GELU(),
            nn.Dropout(dropout),
            nn.Linear(2 * WIDTH, VECTOR.stop),
        )

    def table(self, features: Tensor, pieces: Documents) -> WordTable:
        learnt = embedding_bag(pieces.words, self.pieces, pieces.offsets[:-1], mode="sum")
        hidden = self.word(torch.cat([features, learnt], 1))
        states = torch.cat([self.contexts, self.window(hidden).view(-1, WIDTH)])
        return WordTable(states, self.subject(torch.cat([features, hidden], 1)))

    def forward(self, table: WordTable, texts: Documents, context: Tensor) -> Tensor:
        """(texts, outputs). Each token's state sees three words on either side, within its own text."""
        owners, starts = texts.owners(), texts.offsets[:-1]
        own, apart = CONTEXTS + 1 + 4 * texts.words, owners[1:] != owners[:-1]
        before = pad((own[:-1] + 2).masked_fill(apart, CONTEXTS), (1, 0), value=CONTEXTS)
        after = pad((own[1:] + 3).masked_fill(apart, CONTEXTS), (0, 1), value=CONTEXTS)
        states = embedding_bag(torch.stack([context, own + context % 2, before, after], 1), table.states, mode="sum")
        states = states.relu()

        left, wider, right = self.wider(states).chunk(3, 1)
        together = (owners[2:] == owners[:-2])[:, None].to(states.dtype)
        wider = wider + states
        wider[2:].addcmul_(left[:-2], together)
        wider[:-2].addcmul_(right[2:], together)
        states = wider.relu()

        tokens = torch.arange(len(states), device=states.device)
        total, peak = (embedding_bag(tokens, states, starts, mode=mode) for mode in ("sum", "max"))
        weights = self.attention(states)[:, 0].clamp(-8, 8).exp()
        weights = weights / embedding_bag(tokens, weights[:, None], starts, mode="sum")[owners, 0]
        subject = embedding_bag(texts.words.long(), table.subjects, starts, mode="sum", per_sample_weights=weights)
        outputs = self.text(torch.cat([total / (texts.lengths[:, None] + 1).sqrt(), peak, subject], 1))
        return outputs + pad(subject, (VECTOR.start, 0))


@torch.no_grad()
def bundled_outputs(tokens: Tokens, lexicon: Mapping[str, float], device: torch.device) -> Tensor:
    """(texts, outputs) on the CPU, for `Judgement.of`."""
    network, outputs = _network(device), torch.empty(len(tokens), VECTOR.stop)
    for texts, _, chunk in tokens.chunks():
        features, pieces = word_inputs(chunk.words, lexicon)
        table, context = network.table(features.to(device), pieces.to(device)), contexts(chunk).to(device)
        documents = Documents(torch.from_numpy(chunk.ids), torch.from_numpy(chunk.offsets))
        for rows, place, block in documents.chunks(CHUNK_TOKENS[device.type], CHUNK_TOKENS[device.type]):
            outputs[texts][rows] = network(table, block.to(device), context[place]).cpu()
    return outputs


def judge_texts(texts: Sequence[str], lexicon: Mapping[str, float]) -> Judgement:
    return Judgement.of(bundled_outputs(tokenize(pa.array(texts, pa.large_string())), lexicon, torch.device("cpu")))


@cache
def _network(device: torch.device) -> Network:
    with torch.device("meta"):  # So that no random numbers are drawn.
        network = Network()
    network.load_state_dict({name: value.float() for name, value in load_file(WEIGHTS).items()}, assign=True)
    return network.to(device).eval()
