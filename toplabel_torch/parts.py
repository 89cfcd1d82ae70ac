"""Parts from outside the package: the user's labeler, embedding model and polarity model.

Each is a Python object or its `package.module:object` name, and a model may be a Hugging Face name or folder.
The rest of the package sees only functions whose answers are checked.
"""

import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from toplabel_torch.errors import SettingsError
from toplabel_torch.records import Cluster, Label, Labeler, Topic

if TYPE_CHECKING:
    from toplabel_torch.settings import Settings

TextModel: TypeAlias = Callable[[Sequence[str]], np.ndarray]

IMPORT_NAME = re.compile(r"[\w.]+:[\w.]+")
PLACEHOLDER = re.compile(r"<(.+)>")  # What a saved run holds in place of code.
BATCH_TEXTS = 4096


def polarity_for(settings: "Settings") -> TextModel | None:
    """The user's polarity model, if any: from texts to (texts,) finite float32 log odds of praise."""
    if (model := _own_model(settings, "polarity_model")) is None:
        return None
    if isinstance(model, str):
        from toplabel_torch.resources.transformer import PolarityClassifier

        model = PolarityClassifier(model, settings.device).log_odds
    if not callable(model):
        raise SettingsError(f"The polarity_model {name_of(model)} cannot be called with a list of texts.")
    return _checked_model(model, "polarity_model", dimensions=1)


def encoder_for(settings: "Settings") -> TextModel | None:
    """The user's embedding model, if any: from texts to (texts, width) finite float32 vectors of any length."""
    if (model := _own_model(settings, "embedding_model")) is None:
        return None
    if isinstance(model, str):
        from toplabel_torch.resources.transformer import Encoder

        return _checked_model(Encoder(model, settings.device).embed, "embedding_model", dimensions=2)
    if isinstance(model, type) or not callable(getattr(model, "encode", None)):
        raise SettingsError(f"The embedding_model {name_of(model)} is not an instance with a method encode(texts).")
    return _checked_model(model.encode, "embedding_model", dimensions=2)


def own_labeler(method: str | Labeler) -> Labeler:
    """The user's labeler, with a check on what it returns."""
    function, name = _imported(method) if isinstance(method, str) else method, name_of(method)
    if not callable(function):
        raise SettingsError(f"The label method {method!r} is not a function.")

    def checked(clusters: Sequence[Cluster], settings: "Settings") -> list[list[Label]]:
        answer = function([*clusters], settings)
        if not isinstance(answer, list | tuple) or len(answer) != len(clusters):
            raise SettingsError(
                f"The labeler {name} must return a list with an entry for each of the {len(clusters)} clusters, "
                f"not {answer!r:.80}."
            )
        return [_checked_labels(labels, cluster, name) for labels, cluster in zip(answer, clusters, strict=True)]

    return checked


def name_of(part: Any) -> str:
    """The name of a function, of an object's class, or at the end of an import name. It imports nothing."""
    if isinstance(part, str):
        return re.split("[:.]", part)[-1] if IMPORT_NAME.fullmatch(part) else part
    part = getattr(part, "func", part)  # functools.partial
    return getattr(part, "__name__", type(part).__name__)


def without_code(model: Any) -> str:
    """A model as a run saves it. An object or an import name becomes a placeholder, which is never imported."""
    if not isinstance(model, str):
        return f"<{name_of(model)}>"
    return f"<{model}>" if IMPORT_NAME.fullmatch(model) else model


def _own_model(settings: "Settings", setting: str) -> Any:
    """The user's object, their Hugging Face name, or None."""
    if setting not in settings.own_models:
        return None
    if not isinstance(model := getattr(settings, setting), str):
        return model
    if missing := PLACEHOLDER.fullmatch(model):
        raise SettingsError(
            f"This run needs the {setting} that it was fitted with, {missing[1]}, and a saved run holds no code. "
            f"Give it again, as apply(reviews, {setting}=...) or --set {setting}=package.module:object."
        )
    return _imported(model) if IMPORT_NAME.fullmatch(model) else model


def _imported(name: str) -> Any:
    # Unlike `python`, an installed command does not search the current directory.
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    try:
        found = resolve_name(name)
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise SettingsError(f"Cannot import {name}: {error}") from error
    if found is None:
        raise SettingsError(f"Cannot use {name}: it is None.")
    return found


def _checked_model(model: Callable[[list[str]], Any], setting: str, dimensions: int) -> TextModel:
    expected = f"The {setting} must return {'a number' if dimensions == 1 else 'a vector of one width'} for each text"

    def ask(texts: list[str]) -> np.ndarray:
        answer = model(texts)
        try:
            array = np.asarray(answer.detach().float().cpu() if hasattr(answer, "detach") else answer, np.float32)
        except (TypeError, ValueError):
            raise SettingsError(f"{expected}, not {answer!r:.80}.") from None
        if array.ndim != dimensions or len(array) != len(texts) or not array.size:
            raise SettingsError(f"{expected}. For {len(texts):,} texts it gave the shape {array.shape}.")
        if len(faults := np.nonzero(~np.isfinite(array))[0]):
            raise SettingsError(f"The {setting} gave NaN or infinity for {texts[faults[0]]!r:.80}.")
        return array

    def checked(texts: Sequence[str]) -> np.ndarray:
        batches = [ask([*texts[start : start + BATCH_TEXTS]]) for start in range(0, len(texts), BATCH_TEXTS)]
        if len(widths := {batch.shape[-1] for batch in batches}) > 1 and dimensions == 2:
            raise SettingsError(f"{expected}. It gave the widths {sorted(widths)}.")
        return np.concatenate(batches) if batches else np.empty((0,) * dimensions, np.float32)

    return checked


def _checked_labels(labels: Any, cluster: Cluster, name: str) -> list[Label]:
    if not isinstance(labels, list | tuple) or not all(isinstance(label, Label) for label in labels):
        raise SettingsError(f"The labeler {name} must give each cluster a list of tl.Label, not {labels!r:.80}.")
    others = cluster.relevant + cluster.covering if isinstance(cluster, Topic) else ()
    ids = {sentence.id for sentence in cluster.sentences + others}
    for label in labels:
        if not (isinstance(label.text, str) and label.text.strip() and isinstance(label.kind, str)):
            raise SettingsError(f"The labeler {name} gave a label with no text or no kind: {label!r:.80}.")
        if not np.iterable(label.sources) or not all(isinstance(id, Integral) and id in ids for id in label.sources):
            raise SettingsError(
                f"The labeler {name} gave {label.text!r:.80} the sources {label.sources!r:.80}. "
                f"They must be ids of sentences of cluster {cluster.id}."
            )
    return [replace(label, sources=tuple(map(int, label.sources))) for label in labels]
