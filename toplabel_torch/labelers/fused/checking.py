"""The neural check of fused labels: entailment by their sources, then a language model's fluency."""

from collections.abc import Mapping, Sequence

from toplabel_torch.records import Label
from toplabel_torch.resources.transformer import Entailer, LanguageModel
from toplabel_torch.settings import Settings

ENTAILED = 0.5
FLUENCY_WEIGHT = 0.04


def checked(
    scored: Sequence[tuple[float, Label]], texts: Mapping[int, str], settings: Settings
) -> list[tuple[float, Label]]:
    """The labels that their sources entail, best first."""
    premises = [" ".join(texts[source] for source in label.sources) for _, label in scored]
    entailer = Entailer(settings.nli_model, settings.device)
    entailment = entailer.probabilities(premises, [label.text for _, label in scored])[:, 0].tolist()
    kept = [pair for pair, probability in zip(scored, entailment, strict=True) if probability >= ENTAILED]
    if not kept:
        return []
    model = LanguageModel(settings.fluency_model, settings.device)
    fluency = model.mean_log_probabilities([label.text for _, label in kept]).tolist()
    rescored = [(score + FLUENCY_WEIGHT * fluent, label) for (score, label), fluent in zip(kept, fluency, strict=True)]
    return sorted(rescored, key=lambda pair: -pair[0])
