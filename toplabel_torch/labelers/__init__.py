"""The label methods, by name. A method's module is imported when it is first used."""

from collections.abc import Iterable
from importlib import import_module

from toplabel_torch.errors import SettingsError
from toplabel_torch.records import Labeler

METHODS = {
    "sentence": "sentence.sentence",
    "sent-label": "barawi.extractive.sent_label",
    "top-prob": "barawi.extractive.top_prob",
    "centroid": "barawi.extractive.centroid",
    "fused": "fused.ranking.fused",
    "pathgraph": "barawi.pathgraph.pathgraph",
    "keyphrase": "barawi.keyphrase.keyphrase",
    "mei": "barawi.mei.mei",
    "aletras": "barawi.aletras.aletras",
    "phrase": "phrase.choosing.phrase",
    "mehdad": "mehdad.systems.mehdad",
    "extraction": "mehdad.systems.extraction",
    "entailment": "mehdad.systems.entailment",
    "aggregation": "mehdad.systems.aggregation",
    "freq": "mehdad.baselines.freq",
    "lead": "mehdad.baselines.lead",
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
