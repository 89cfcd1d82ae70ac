"""A setting that the user gives either takes effect, or is refused before the work starts."""

from collections.abc import Callable, Collection, Mapping
from os import PathLike
from typing import Any, NamedTuple

from toplabel_torch.errors import SettingsError
from toplabel_torch.labelers import is_built_in, labelers_for
from toplabel_torch.parts import encoder_for, polarity_for
from toplabel_torch.settings import OWN_MODELS, Settings, given_in, load_settings

COLUMNS = ("text_column", "rating_column", "date_column", "group_column", "title_column")
READING = (*COLUMNS, "day_first", "ratings")
HARDWARE = ("device", "kernel")
FEATURES = ("neural", "nli_model", "verbocean", "paraphrases", "lexicon", "seed", *HARDWARE)
ENTAILING = (*FEATURES, "entailment", "entailment_weights")
LABELLING = (*ENTAILING, "model", "collection", "keyphrase_weights", "fluency_model")

# The settings that each command reads. A run reads them all.
READ_BY = {
    "apply": (*READING, *HARDWARE, "neural_sample", *OWN_MODELS),
    "relabel": LABELLING,
    "label": (*LABELLING, "max_words", "literal_relevance"),
    "label_model": (*LABELLING, *READING, "methods", "literal_relevance"),
    "entail": ENTAILING,
    "train entailment": FEATURES,
    "train keyphrases": ("seed", *HARDWARE),
}


class Condition(NamedTuple):
    """The settings in `names` take effect only where `holds`."""

    names: tuple[str, ...]
    holds: Callable[[Settings], bool]
    needs: str


def _labels_by(*methods: str) -> tuple[Callable[[Settings], bool], str]:
    """The user's own labeler gets the settings too, and may read any of them."""
    needs = f"the label method {' or '.join(methods)}"
    return lambda s: any(not is_built_in(method) or method in methods for method in s.methods), needs


CONDITIONS = (
    Condition(("lexicon_factors", "alpha_every"), lambda s: s.model == "paper", "the paper's model"),
    Condition(
        ("max_clauses", "neural_sample", "review_model", *OWN_MODELS),
        lambda s: s.model == "opinions",
        "the default model, not the paper's",
    ),
    Condition(("neural_sample", "fluency_model", "nli_model"), lambda s: s.neural, "neural = true"),
    Condition(
        ("entailment_weights", "verbocean", "paraphrases"),
        lambda s: s.entailment is None,
        "the package's classifier, which `entailment` replaces",
    ),
    Condition(("collection",), *_labels_by("aletras")),
    Condition(("fluency_model",), *_labels_by("fused")),
    Condition(("nli_model",), *_labels_by("fused", "phrase", "mehdad", "entailment")),
    Condition(("keyphrase_weights",), *_labels_by("mehdad", "extraction", "entailment", "aggregation")),
    Condition(
        ("entailment", "entailment_weights", "verbocean", "paraphrases"), *_labels_by("phrase", "mehdad", "entailment")
    ),
)


def settings_for(command: str, config: str | PathLike[str], typed: Mapping[str, Any], **fixed: Any) -> Settings:
    """`fixed` is what the command itself sets. A config file may serve many commands, so only a run must use it all."""
    settings = load_settings(config, **{**typed, **fixed})
    check_given(command, given_in(config if command == "run" else "default", typed), settings)
    return settings


def check_given(command: str, given: Collection[str], settings: Settings) -> None:
    for name in given:
        if command != "run" and name not in READ_BY[command]:
            raise SettingsError(f"{name} cannot be set for {command}. These can: {', '.join(READ_BY[command])}.")
        for condition in CONDITIONS:
            if name in condition.names and not condition.holds(settings):
                raise SettingsError(f"The setting {name} would have no effect: it needs {condition.needs}.")
    if "neural" in given and settings.neural and not _has_use_for_transformers(command, settings):
        raise SettingsError("The setting neural would have no effect: neither this model nor these methods use it.")


def _has_use_for_transformers(command: str, settings: Settings) -> bool:
    in_model = command == "run" and settings.model == "opinions"
    return in_model or _labels_by("fused", "phrase", "mehdad", "entailment")[0](settings)


def check_parts(settings: Settings) -> None:
    """Load all that the user named for a run. Some is not needed until the fit has been paid for."""
    from toplabel_torch.resources.transformer import Entailer, LanguageModel, PolarityClassifier

    labelers_for(settings.methods)
    settings.check_files()
    polarity_for(settings)
    encoder_for(settings)
    defaults = load_settings()
    for name, load in {
        "review_model": PolarityClassifier,
        "nli_model": Entailer,
        "fluency_model": LanguageModel,
    }.items():
        if getattr(settings, name) != getattr(defaults, name):
            load(getattr(settings, name), settings.device)
