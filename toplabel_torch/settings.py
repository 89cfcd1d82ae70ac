"""A run's settings: a named config or the user's TOML file, then overrides, checked before any work starts."""

import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_serializer, field_validator

from toplabel_torch.errors import SettingsError
from toplabel_torch.parts import name_of, without_code
from toplabel_torch.paths import user_path

# A wheel holds configs/ inside the package, and a checkout beside it.
CONFIGS = next(path for folder in Path(__file__).parents[:2] if (path := folder / "configs").is_dir())
BUNDLED = {path.stem: path for path in sorted(CONFIGS.glob("*.toml"))}
MAX_TOPICS_A_SENTIMENT = 1000
OWN_MODELS = ("polarity_model", "embedding_model")  # Those that the user may give as objects.

Count = Annotated[int, Field(ge=0)]
PositiveCount = Annotated[int, Field(ge=1)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Settings(BaseModel):
    """The defaults are in configs/default.toml, and the meanings in docs/settings.md."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    text_column: str | tuple[str, ...] | None = None
    rating_column: str | None = None
    date_column: str | None = None
    group_column: str | None = None
    title_column: str | None = None
    day_first: bool | None = None
    lexicon: Path | None = None
    collection: Path | None = None
    entailment_weights: Path | None = None
    # From Python only: a trained classifier, which may hold features of the user's own. A run does not save it.
    entailment: Any = Field(None, exclude=True)
    keyphrase_weights: Path | None = None
    verbocean: Path | None = None
    paraphrases: Path | None = None
    polarity_model: Any = None
    embedding_model: Any = None
    review_model: str | None = None

    topics: Annotated[int, Field(ge=1, le=MAX_TOPICS_A_SENTIMENT)] | Literal["auto"]
    neutral: bool
    sweeps: Count
    seed: Count
    device: Annotated[str, Field(pattern=r"^(auto|cpu|cuda(:\d+)?)$")]
    kernel: Literal["auto", "numba", "triton", "torch"]
    inference: Literal["gibbs", "variational"]

    model: Literal["opinions", "paper"]
    ratings: bool
    min_count: PositiveCount
    max_words: PositiveCount
    beta: Positive
    lexicon_factors: tuple[Positive, Annotated[float, Field(ge=0, le=1)]]
    alpha_every: Count
    literal_relevance: bool

    checkpoint_seconds: Annotated[float, Field(ge=0)]
    max_clauses: Annotated[int, Field(ge=100)]

    neural: bool
    neural_sample: Annotated[int, Field(ge=100)]
    fluency_model: str
    nli_model: str

    methods: tuple[Any, ...]  # Names, and the user's labelers.

    def __hash__(self) -> int:
        """The user's objects need not be hashable."""
        return hash(self.model_dump_json())

    @field_serializer(*OWN_MODELS)
    def _model_name(self, model: Any) -> str | None:
        return None if model is None else without_code(model)

    @field_serializer("methods")
    def _method_names(self, methods: tuple[Any, ...]) -> tuple[str, ...]:
        return tuple(map(name_of, methods))

    @field_validator(*OWN_MODELS)
    @classmethod
    def _is_a_model(cls, value: Any) -> Any:
        if isinstance(value, str) and not value:
            raise ValueError("a model, or the name of one")
        return str(value) if isinstance(value, PathLike) else value

    @field_validator("methods", "lexicon_factors", mode="before")
    @classmethod
    def _from_typed_list(cls, value: Any) -> Any:
        """`--set methods=sentence,phrase`, with or without TOML's brackets and quotes."""
        if callable(value):
            return [value]
        return [part.strip(" []\"'") for part in value.split(",")] if isinstance(value, str) else value

    @field_validator("text_column")
    @classmethod
    def _one_is_a_name(cls, value: str | tuple[str, ...] | None) -> str | tuple[str, ...] | None:
        names = tuple(filter(None, value if isinstance(value, tuple) else [value]))
        return names if len(names) > 1 else next(iter(names), None)

    @field_validator("rating_column", "date_column", "group_column", "title_column")
    @classmethod
    def _blank_is_unset(cls, value: str | None) -> str | None:
        return value or None

    @field_validator("*")
    @classmethod
    def _tilde_is_home(cls, value: Any) -> Any:
        return user_path(value) if isinstance(value, Path) else value

    @field_validator("entailment")
    @classmethod
    def _is_a_classifier(cls, value: Any) -> Any:
        if value is not None and not hasattr(value, "entails"):
            raise ValueError("an EntailmentClassifier; for a file, set entailment_weights")
        return value

    def check_files(self) -> None:
        """Some are not read until the labels are made, when the fit would already have been paid for."""
        for name, value in self:
            if isinstance(value, Path) and not value.exists():
                raise SettingsError(f"The {name} file {value} does not exist.")

    @property
    def own_models(self) -> list[str]:
        """Which of OWN_MODELS the user gave."""
        return [name for name in OWN_MODELS if getattr(self, name) is not None]

    @property
    def n_sentiments(self) -> int:
        return 3 if self.neutral else 2

    def replace(self, **changes: Any) -> "Settings":
        return _checked(dict(self) | changes)


NAMES = [*Settings.model_fields]


def load_settings(config: str | PathLike[str] = "default", **overrides: Any) -> Settings:
    """A user's file may name a bundled config to start from, as `base = "paper"`."""
    values = _read(config)
    base = _read(values.pop("base")) if "base" in values else {}
    return _checked(_read("default") | base | values | overrides)


def saved_settings(values: Mapping[str, Any]) -> Settings:
    """A run's settings, in which nothing can be imported. Those that are newer than the run take their defaults."""
    values = _read("default") | dict(values)
    return _checked(values | {name: without_code(values[name]) for name in OWN_MODELS if values.get(name)})


def given_in(config: str | PathLike[str], overrides: Mapping[str, Any]) -> list[str]:
    """The settings that the user asks for, in their own files or as overrides."""
    files = [] if _bundled(config) else [_read(config)]
    if files and "base" in files[0] and not _bundled(base := files[0].pop("base")):
        files.insert(0, _read(base))
    asked = {name: value for layer in (*files, overrides) for name, value in layer.items()}
    defaults = _checked(_read("default"))
    return [name for name, value in asked.items() if not _is_default(name, value, defaults)]


def _is_default(name: str, value: Any, defaults: Settings) -> bool:
    try:
        return bool(getattr(defaults.replace(**{name: value}), name) == getattr(defaults, name))
    except SettingsError:
        return False


def _bundled(config: str | PathLike[str]) -> Path | None:
    return BUNDLED.get(config.lower()) if isinstance(config, str) else None


def _read(config: str | PathLike[str]) -> dict[str, Any]:
    if bundled := _bundled(config):
        return tomllib.loads(bundled.read_text("utf-8"))
    path = user_path(str(config))
    if not path.is_file():
        raise SettingsError(f"The config {str(path)!r} is not a file, nor one of {', '.join(BUNDLED)}.")
    from toplabel_torch.reading import read_text

    try:
        values = {key.lower().replace("-", "_"): value for key, value in tomllib.loads(read_text(path)).items()}
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(f"{path}: not valid TOML: {error}") from None
    # A relative path is taken from the file that names it.
    paths = [name for name, field in Settings.model_fields.items() if field.annotation == Path | None]
    return values | {name: path.parent / user_path(values[name]) for name in paths if isinstance(values.get(name), str)}


def _checked(values: dict[str, Any]) -> Settings:
    for name in values.keys() - NAMES:
        near = get_close_matches(name, NAMES, 1)
        hint = f"Did you mean {near[0]!r}?" if near else f"The settings are {', '.join(NAMES)}."
        raise SettingsError(f"Unknown setting {name!r}. {hint}")
    try:
        return Settings(**values)
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        causes = [fault["msg"].removeprefix("Input should be ") for fault in error.errors() if fault["loc"][0] == name]
        raise SettingsError(
            f"The setting {name} cannot be {values[name]!r}. Expected: {' or '.join(causes)}."
        ) from None
