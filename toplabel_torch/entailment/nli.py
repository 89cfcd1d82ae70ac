"""Features from a transformer trained on natural language inference."""

from collections.abc import Sequence

import numpy as np
from scipy.special import logit

from toplabel_torch.entailment.features import Pair

CACHED_PAIRS = 1 << 18
# Models differ most in how sure they get. Clipping lets weights trained with one serve another.
SUREST = 0.999


class NLIFeatures:
    """Any Hugging Face NLI model, by hub name or folder. It is loaded when the first pair is scored."""

    names: Sequence[str] = ("nli_entailment", "nli_contradiction", "nli_entailment_odds", "nli_contradiction_odds")

    def __init__(self, model: str = "cross-encoder/nli-MiniLM2-L6-H768", device: str = "auto") -> None:
        self.model, self.device = str(model), device
        self._known: dict[Pair, list[float]] = {}

    def score(self, pairs: Sequence[Pair]) -> np.ndarray:
        if len(self._known) > CACHED_PAIRS:
            self._known.clear()
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in self._known]:
            from toplabel_torch.resources.transformer import Entailer

            found = Entailer(self.model, self.device).probabilities(*zip(*new, strict=True))
            self._known.update(zip(new, found.tolist(), strict=True))
        probabilities = np.array([self._known[pair] for pair in pairs]).reshape(-1, 2)
        return np.hstack([probabilities, logit(probabilities.clip(1 - SUREST, SUREST))])
