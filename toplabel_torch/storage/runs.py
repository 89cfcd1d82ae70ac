"""Writing a run to its folder, and reading it back."""

from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import TypeAdapter

from toplabel_torch import __version__
from toplabel_torch.corpus.boilerplate import Boilerplate
from toplabel_torch.errors import RunError
from toplabel_torch.pipeline.run import Labelling, Run
from toplabel_torch.settings import saved_settings
from toplabel_torch.storage.folder import FORMAT, MANIFEST, REPORT, opened, write_json, writing
from toplabel_torch.storage.format_1 import migrated_settings
from toplabel_torch.storage.models import read_model, write_model

LABELLING = TypeAdapter(Labelling)
BOILERPLATE = TypeAdapter(Boilerplate)


def write_run(run: Run, folder: Path, overwrite: bool, report: str) -> None:
    manifest: dict[str, Any] = {"toplabel_torch": __version__, "settings": run.settings.model_dump(mode="json")}
    manifest |= {"needs": run.needs, "boilerplate": BOILERPLATE.dump_python(run.boilerplate, mode="json")}
    manifest |= {"applied": run.applied, "columns": run.columns, "notes": run.notes, "trace": run.trace}
    with writing(folder, manifest, overwrite) as staging:
        write_json(staging / "topics.json", {"format": FORMAT, "topics": run.summaries()}, indent=1)
        (staging / "labels.json").write_bytes(LABELLING.dump_json(run.labelling))
        run.sentences.to_parquet(staging / "sentences.parquet", index=False)
        run.documents.to_parquet(staging / "documents.parquet", index=False)
        write_model(run.model, staging)
        (staging / REPORT).write_text(report, "utf-8")


def read_run(folder: Path) -> dict[str, Any]:
    """The fields of a Run. Nothing that the run names is imported or loaded."""
    manifest, paths = opened(folder)
    try:
        described = {name: manifest[name] for name in ("applied", "columns", "notes")}
        settings = migrated_settings(manifest["settings"]) if manifest["format"] == 1 else manifest["settings"]
        described |= {"settings": saved_settings(settings)}
        described |= {"trace": [*map(tuple, manifest["trace"])]}
        described |= {"boilerplate": BOILERPLATE.validate_python(manifest.get("boilerplate", {}))}
    except (KeyError, TypeError, ValueError) as error:
        raise RunError(f"{folder / MANIFEST} is damaged: {error}") from None
    # pandas 2 would otherwise make a Python object of every sentence.
    with pd.option_context("mode.string_storage", "pyarrow"):
        tables = {name: pd.read_parquet(paths[f"{name}.parquet"]) for name in ("sentences", "documents")}
    for name in tables["sentences"].columns.intersection(["also", "fitted_also"]):  # Parquet gives arrays for lists.
        tables["sentences"][name] = tables["sentences"][name].map(lambda topics: topics.tolist(), na_action="ignore")
    labelling = LABELLING.validate_json(paths["labels.json"].read_bytes())
    return (
        described | tables | {"labelling": labelling, "model": read_model(paths, manifest["format"], labelling.topics)}
    )
