"""The label methods, by name. A method's module is imported when it is first used."""

from collections.abc import Iterable
from importlib import import_module

from toplabel_torch.errors import SettingsError
from toplabel_torch.records import Labeler

METHODS = {
    "sentence": "sentence.sentence",
    "sent-label": "extractive.sent_label",
    "top-prob": "extractive.top_prob",
    "centroid": "extractive.centroid",
    "fused": "fusion.fused.fused",
    "pathgraph": "fusion.pathgraph.pathgraph",
    "keyphrase": "fusion.keyphrase.keyphrase",
    "mei": "mei.mei",
    "aletras": "aletras.aletras",
    "phrase": "phrases.ranked.phrase",
    "mehdad": "phrases.mehdad.mehdad",
    "extraction": "phrases.mehdad.extraction",
    "entailment": "phrases.mehdad.entailment",
    "aggregation": "phrases.mehdad.aggregation",
    "freq": "phrases.baselines.freq",
    "lead": "phrases.baselines.lead",
}
# These take Topic records. The others take any Cluster.
NEED_TOPICS = frozenset({"sent-label", "top-prob", "centroid", "pathgraph", "keyphrase", "mei", "aletras"})


def check_methods(methods: Iterable[str]) -> None:
    for method in methods:
        if method not in METHODS:
            raise SettingsError(f"Unknown label method {method!r}. The methods are {', '.join(METHODS)}.")


def labeler(method: str) -> Labeler:
    check_methods([method])
    module, _, function = METHODS[method].rpartition(".")
    return getattr(import_module(f"{__name__}.{module}"), function)
