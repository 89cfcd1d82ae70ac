"""Runs the stages that the settings name: read, prepare, fit, label, save."""

import hashlib
import json
from contextlib import nullcontext
from os import PathLike
from pathlib import Path
from typing import Any

from toplabel_torch import __version__
from toplabel_torch.corpus.corpus import Corpus
from toplabel_torch.corpus.triage import Status
from toplabel_torch.english.lexicon import lexicon_for
from toplabel_torch.errors import InputError, SettingsError
from toplabel_torch.jst.algorithms import fitter_class
from toplabel_torch.jst.checkpoint import Checkpoint
from toplabel_torch.jst.isolation import isolated
from toplabel_torch.jst.kernels import Backend, choose_backend
from toplabel_torch.jst.process_group import ALONE, ProcessGroup, init_process_group
from toplabel_torch.models import paper
from toplabel_torch.models.inference import Inference
from toplabel_torch.models.opinions import fitting as opinions
from toplabel_torch.parts import encoder_for, polarity_for
from toplabel_torch.paths import user_path
from toplabel_torch.pipeline.checks import check_parts, settings_for
from toplabel_torch.pipeline.indexes import with_index
from toplabel_torch.pipeline.intake import prepare_share, take_in
from toplabel_torch.pipeline.labelling import label_topics
from toplabel_torch.pipeline.run import Labelling
from toplabel_torch.pipeline.tables import document_table, sentence_table
from toplabel_torch.progress import Progress
from toplabel_torch.reading import ReviewSource
from toplabel_torch.result import Result
from toplabel_torch.settings import Settings
from toplabel_torch.storage.folder import CHECKPOINT, claim, reserved

MIN_REVIEWS = 20
FINGERPRINT_TEXTS = 256


def analyze(
    reviews: ReviewSource,
    config: str | PathLike[str] = "default",
    *,
    output: str | PathLike[str] | None = None,
    overwrite: bool = False,
    resume: bool = False,
    progress: bool = True,
    **settings: Any,
) -> Result:
    """Find and label what customers love and hate.

    `reviews` is a path, a list of `Path`s, a DataFrame, a Series or an iterable of strings. `config` names a
    bundled config or a TOML file, and any other keyword, such as `topics` or `seed`, overrides a setting.
    With `output`, the run is saved there, and so are checkpoints from which `resume` can go on.
    """
    folder = None if output is None else user_path(output)
    return run(reviews, settings_for("run", config, settings), Progress(progress), folder, overwrite, resume)


def run_files(inputs: list[Path], settings: Settings, output: Path, overwrite: bool, resume: bool) -> Result | None:
    """The command line's run. Under torchrun every process comes here, and only the leader gets the result."""
    backend = choose_backend(settings.device, settings.kernel)
    with init_process_group(backend.device) as group:
        if group.size > 1 and (settings.inference != "gibbs" or backend.device.index is not None):
            raise SettingsError("Under torchrun, inference must be gibbs, and the device auto, cpu or cuda.")
        if group.is_leader:
            return run(inputs, settings, Progress(), user_path(output), overwrite, resume, group)
        prepare_share(inputs, settings, Progress(False), group)
        Inference(settings, backend, Progress(False), group=group).fit_as_worker()
        return None


@isolated()
def run(
    reviews: ReviewSource, settings: Settings, progress: Progress,
    output: Path | None = None, overwrite: bool = False, resume: bool = False, group: ProcessGroup = ALONE,
) -> Result:  # fmt: skip
    fitter_class(settings.inference)  # A missing extra shows now, not after the reading.
    backend, lexicon = choose_backend(settings.device, settings.kernel), lexicon_for(settings)
    claim(output, overwrite, resume)
    check_parts(settings)
    corpus, columns = take_in(reviews, settings, progress, group)
    if (usable := (corpus.reviews["status"] == Status.OK).sum()) < MIN_REVIEWS:
        raise InputError(f"Too few reviews to model: {usable} are usable, and it takes {MIN_REVIEWS}.")

    with reserved(output) if output else nullcontext():
        resuming, checkpoint = claim(output, overwrite, resume), None  # Another fit may have come during the reading.
        if output:
            identity = _identity(corpus, lexicon, settings, backend)
            checkpoint = Checkpoint(output / CHECKPOINT, identity, settings.checkpoint_seconds)
            if resuming:
                checkpoint.resume()
            else:
                checkpoint.path.unlink(missing_ok=True)
        inference = Inference(settings, backend, progress, checkpoint, group)
        model, fitted = (paper if settings.model == "paper" else opinions).fit(corpus, lexicon, inference)
        sentences = sentence_table(corpus, fitted.assignments)
        documents = with_index(document_table(corpus, fitted.assignments), reviews)
        boilerplate = corpus.boilerplate
        del corpus
        labelling = Labelling(fitted.topics, label_topics(fitted.topics, sentences, settings, progress))
        settings = settings.replace(methods=[*labelling.labels])
        result = Result(sentences, documents, labelling, model, settings, fitted.trace, progress.notes, columns)
        result.boilerplate = boilerplate
        if output:
            with progress.stage("Saving the run and its report"):
                result.save(output, overwrite or resuming)
            (output / CHECKPOINT).unlink(missing_ok=True)
    return result


def _identity(corpus: Corpus, lexicon: dict[str, float], settings: Settings, backend: Backend) -> dict[str, str]:
    """All that a fit depends on. Files count by content, and the user's models by their answers to a sample."""
    reviews = hashlib.sha256("\n".join(corpus.tokens.words).encode())
    ratings = corpus.reviews["rating"].to_numpy().copy()
    for array in (corpus.tokens.ids, corpus.tokens.offsets, corpus.rows, corpus.headings, corpus.usable, ratings):
        reviews.update(array.data)
    values = settings.model_dump(mode="json", exclude={"checkpoint_seconds"})
    values |= {"device": backend.device.type, "kernel": backend.name, "version": __version__}
    values |= {"reviews": reviews.hexdigest(), "lexicon": hashlib.sha256(json.dumps(lexicon).encode()).hexdigest()}
    for name, model in {"polarity_model": polarity_for(settings), "embedding_model": encoder_for(settings)}.items():
        if model:
            answers = model(corpus.texts[:: 1 + len(corpus.texts) // FINGERPRINT_TEXTS].to_pylist())
            values[name] = hashlib.sha256(answers.round(3).tobytes()).hexdigest()
    return {name: str(value) for name, value in values.items()}
