"""The judge that the settings ask for: the bundled network, the transformer beside it, or the user's own models."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import torch
from torch import Tensor
from torch.nn.functional import normalize

from toplabel_torch.english.tokens import Tokens, split, tokenize
from toplabel_torch.models.judges.bundled import BLANK, bundled_outputs
from toplabel_torch.models.judges.judgement import VECTOR, Judgement
from toplabel_torch.models.judges.neural import neural_outputs
from toplabel_torch.models.opinions.clauses import Clauses
from toplabel_torch.models.opinions.names import is_hidden
from toplabel_torch.parts import encoder_for, polarity_for
from toplabel_torch.settings import Settings

NEURAL_SHARE = 0.7
OWN_OPINION = 0.5  # The log odds, either way, from which the user's polarity model marks an opinion.


@dataclass(frozen=True)
class Judge:
    settings: Settings
    lexicon: Mapping[str, float]
    names: frozenset[str]
    device: torch.device

    def clauses(self, clauses: Clauses, rows: slice) -> Judgement:
        """On a CPU, the transformer reads only the first `neural_sample` clauses of a corpus."""
        affordable = self.settings.neural_sample - rows.start if self.device.type == "cpu" else len(clauses)
        needs_texts = (self.settings.neural and affordable > 0) or self.settings.own_models
        return self._judge(clauses.tokens(rows), clauses.texts(rows) if needs_texts else [], affordable)

    def texts(self, texts: Sequence[str]) -> Judgement:
        """For texts that are no customer's, such as the names of subjects. The user's polarity model is not asked."""
        judge = replace(self, settings=self.settings.replace(polarity_model=None))
        return judge._judge(tokenize(pa.array(texts, pa.large_string())), texts, len(texts))

    def _judge(self, tokens: Tokens, texts: Sequence[str], affordable: int) -> Judgement:
        shown = [BLANK if is_hidden(word, self.names) else word for word in tokens.words]
        outputs = _scaled(bundled_outputs(replace(tokens, words=shown), self.lexicon, self.device))
        if self.settings.neural and affordable > 0:
            read = [*map(self._without_names, texts[:affordable])]
            outputs[:affordable].lerp_(_scaled(neural_outputs(read, str(self.device))), NEURAL_SHARE)
        judgement = Judgement.of(outputs)
        if polarity := polarity_for(self.settings):
            judgement = judgement._replace(sides=_decided(polarity(texts)))
        if encoder := encoder_for(self.settings):
            vectors = torch.from_numpy(encoder([*map(self._without_names, texts)]))
            judgement = judgement._replace(vectors=normalize(vectors))
        return judgement

    def _without_names(self, text: str) -> str:
        kept = (token for token in split(text) if not is_hidden(token.norm, self.names))
        return "".join(" " * token.space_before + token.text for token in kept).strip() or text


def _scaled(outputs: Tensor) -> Tensor:
    """With its vectors at unit length, so that two judges can be averaged."""
    outputs[:, VECTOR] = normalize(outputs[:, VECTOR])
    return outputs


def _decided(log_odds: np.ndarray) -> Tensor:
    """The user's model decides alone, so its verdict is made too sure for any context to overturn."""
    sides = np.select([log_odds >= OWN_OPINION, log_odds <= -OWN_OPINION], [0, 1], 2)
    return torch.from_numpy(np.where(sides[:, None] == np.arange(3), 0, -30).astype(np.float32))
