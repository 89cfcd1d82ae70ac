"""A run's settings: a named config or the user's TOML file, then overrides, checked before any work starts."""

import tomllib
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from toplabel_torch.errors import SettingsError

# A wheel holds configs/ inside the package, and a checkout beside it.
CONFIGS = next(path for folder in Path(__file__).parents[:2] if (path := folder / "configs").is_dir())
MAX_TOPICS_A_SENTIMENT = 1000

Count = Annotated[int, Field(ge=0)]
PositiveCount = Annotated[int, Field(ge=1)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Settings(BaseModel):
    """The defaults are in configs/default.toml, and the meanings in docs/settings.md."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    text_column: str | None = None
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
    polarity_model: str
    review_model: str
    embedding_model: str
    fluency_model: str
    nli_model: str

    methods: tuple[str, ...]

    @field_validator("methods", "lexicon_factors", mode="before")
    @classmethod
    def _from_typed_list(cls, value: Any) -> Any:
        """`--set methods=sentence,phrase`, with or without TOML's brackets and quotes."""
        return [part.strip(" []\"'") for part in value.split(",")] if isinstance(value, str) else value

    @field_validator("text_column", "rating_column", "date_column", "group_column", "title_column")
    @classmethod
    def _blank_is_unset(cls, value: str | None) -> str | None:
        return value or None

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
    def n_sentiments(self) -> int:
        return 3 if self.neutral else 2

    def replace(self, **changes: Any) -> "Settings":
        return _checked(dict(self) | changes)


def load_settings(config: str | PathLike[str] = "default", **overrides: Any) -> Settings:
    """A user's file may name a bundled config to start from, as `base = "paper"`."""
    values = _read(config)
    base = _read(values.pop("base")) if "base" in values else {}
    return _checked(_read("default") | base | values | overrides)


def _read(config: str | PathLike[str]) -> dict[str, Any]:
    bundled = {path.stem: path for path in sorted(CONFIGS.glob("*.toml"))}
    if isinstance(config, str) and config.lower() in bundled:
        return tomllib.loads(bundled[config.lower()].read_text("utf-8"))
    path = Path(str(config))
    if not path.is_file():
        raise SettingsError(f"The config {str(path)!r} is not a file, nor one of {', '.join(bundled)}.")
    from toplabel_torch.reading import read_text

    try:
        values = {key.lower().replace("-", "_"): value for key, value in tomllib.loads(read_text(path)).items()}
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(f"{path}: not valid TOML: {error}") from None
    # A relative path is taken from the file that names it.
    paths = [name for name, field in Settings.model_fields.items() if field.annotation == Path | None]
    return values | {name: path.parent / values[name] for name in paths if isinstance(values.get(name), str)}


def _checked(values: dict[str, Any]) -> Settings:
    for name in values.keys() - Settings.model_fields.keys():
        near = get_close_matches(name, Settings.model_fields, 1)
        hint = f"Did you mean {near[0]!r}?" if near else f"The settings are {', '.join(Settings.model_fields)}."
        raise SettingsError(f"Unknown setting {name!r}. {hint}")
    try:
        return Settings(**values)
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        causes = [fault["msg"].removeprefix("Input should be ") for fault in error.errors() if fault["loc"][0] == name]
        raise SettingsError(
            f"The setting {name} cannot be {values[name]!r}. Expected: {' or '.join(causes)}."
        ) from None
