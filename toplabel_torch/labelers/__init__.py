"""The label methods, by name. A method's module is imported when it is first used."""

from collections.abc import Iterable
from importlib import import_module

from toplabel_torch.errors import SettingsError
from toplabel_torch.parts import IMPORT_NAME, name_of, own_labeler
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
# A method's labels are a column of the table of topics, beside these.
TOPIC_FIELDS = frozenset(
    {"id", "sentiment", "name", "subject", "headline", "general", "words", "reviews", "share", "low", "high"}
    | {"rating", "coherence", "label_fit", "labels"}
)


def is_built_in(method: str | Labeler) -> bool:
    return isinstance(method, str) and method in METHODS


def labeler(method: str | Labeler) -> Labeler:
    """From a built-in name, the user's function, or its `package.module:function` name."""
    if isinstance(method, str) and method in METHODS:
        module, _, function = METHODS[method].rpartition(".")
        return getattr(import_module(f"{__name__}.{module}"), function)
    if isinstance(method, str) and not IMPORT_NAME.fullmatch(method):
        raise SettingsError(
            f"Unknown label method {method!r}. The methods are {', '.join(METHODS)}, "
            "or your own as package.module:function."
        )
    return own_labeler(method)


def labelers_for(methods: Iterable[str | Labeler]) -> dict[str, Labeler]:
    """Each labeler, under the name of its column."""
    named: dict[str, str | Labeler] = {}
    for method in methods:
        name = name_of(method)
        if name != method and (name in METHODS or name in TOPIC_FIELDS):
            taken_by = "a built-in method" if name in METHODS else "a column of the topics"
            raise SettingsError(f"Your labeler is named {name!r}, and so is {taken_by}. Rename the function.")
        if named.setdefault(name, method) != method:
            raise SettingsError(f"Two labelers are both named {name!r}. Rename one: each names its own column.")
    return {name: labeler(method) for name, method in named.items()}
