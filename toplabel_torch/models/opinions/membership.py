"""Whether a sentence belongs under a topic: a logistic model over the evidence. training/membership.py fits it."""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from toplabel_torch.models.opinions.candidates import mentions
from toplabel_torch.models.opinions.clauses import Clauses
from toplabel_torch.models.opinions.evidence import Evidence
from toplabel_torch.models.opinions.names import how_usual
from toplabel_torch.models.opinions.word_model import WordModel

WEIGHTS = Path(__file__).parents[2] / "data" / "membership.json"
FEATURES = (
    "bias",
    "side",
    "general",
    "specific",
    "cosine",
    "margin",
    "named",
    "usual",
    "jst_topic",
    "jst_side",
    "length",
)
CHUNK_CELLS = 2**23


class Pairs(NamedTuple):
    """Some sentences, each with the topics that it might belong to: overall verdicts, then its nearest subjects."""

    sentences: np.ndarray  # (n,)
    sides: Tensor  # (n,)
    columns: Tensor  # (n, choices): 0 for overall verdicts, else one more than the subject
    features: Tensor  # (n, choices, FEATURES)

    @property
    def is_named(self) -> Tensor:
        """(n, choices): the subjects that each sentence names."""
        return (self.features[:, :, FEATURES.index("named")] > 0) & (self.columns > 0)

    def probabilities(self) -> Tensor:
        general, specific = weights()
        return torch.cat([self.features[:, :1] @ general, self.features[:, 1:] @ specific], 1).sigmoid()


def pairs(
    clauses: Clauses, evidence: Evidence, sides: Tensor, subjects: list[str], words: WordModel, exists: Tensor
) -> Iterator[Pairs]:
    """`sides` is for the used sentences. `exists` is (sentiments, 1 + subjects): the topics that there are."""
    log_p, side = sides.max(1)
    usual = torch.tensor([0, *map(how_usual, subjects)])
    opinions = (side < len(exists)).nonzero()[:, 0]
    for chunk in opinions.split(CHUNK_CELLS // max(words.jst.n_topics, 64)):
        sentences = clauses.used[chunk.numpy()]
        own, rows = clauses.of_sentence[sentences], torch.arange(len(chunk))[:, None]
        tokens, nearest = clauses.tokens(own), evidence.nearest[own].long()
        columns = torch.nn.functional.pad(1 + nearest, (1, 0))
        cosines = evidence.cosines[own].float().masked_fill(~exists[side[chunk, None], 1 + nearest], -1)
        top = torch.nn.functional.pad(cosines, (0, 1), value=-1).topk(2).values
        margins = cosines - torch.where(cosines == top[:, :1], top[:, 1:], top[:, :1])
        named = torch.from_numpy(mentions(tokens, subjects).toarray())[rows, nearest]
        shares = words.shares(tokens)
        general = evidence.general[own, None].masked_fill(side[chunk, None] == 2, -10)
        features = {
            "bias": torch.ones(1, 1),
            "side": log_p[chunk, None].exp().logit(0.02),
            "general": general.sigmoid().clamp_min(0.02).log(),
            "specific": (-general).sigmoid().clamp_min(0.02).log(),
            "cosine": torch.cat([top[:, :1], cosines], 1),
            "margin": torch.cat([top[:, :1] - top[:, 1:], margins], 1).clamp(max=0.3),
            "named": torch.cat([named.any(1, keepdim=True), named], 1),
            "usual": usual[columns],
            "jst_topic": shares.sum(1)[rows, columns],
            "jst_side": shares.sum(2)[rows, side[chunk, None]],
            "length": torch.from_numpy(np.diff(tokens.offsets))[:, None].log(),
        }
        table = torch.stack([features[name].float().expand(columns.shape) for name in FEATURES], 2)
        yield Pairs(sentences, side[chunk], columns, table)


@cache
def weights() -> Tensor:
    """(2, FEATURES): for overall verdicts, and for subjects."""
    saved = json.loads(WEIGHTS.read_bytes())
    return torch.tensor([[saved[kind][name] for name in FEATURES] for kind in ("general", "specific")])
