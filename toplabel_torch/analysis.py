"""Runs the stages that the settings name: read, prepare, fit, label."""

from os import PathLike
from typing import Any

from toplabel_torch.errors import InputError
from toplabel_torch.intake import take_in
from toplabel_torch.jst.kernels import choose_backend
from toplabel_torch.labelers import check_methods
from toplabel_torch.labelling import label_topics
from toplabel_torch.models import opinions, paper
from toplabel_torch.models.external import lexicon_for
from toplabel_torch.models.inference import Inference
from toplabel_torch.progress import Progress
from toplabel_torch.reading import ReviewSource
from toplabel_torch.result import Result
from toplabel_torch.run import Labelling
from toplabel_torch.settings import Settings, load_settings
from toplabel_torch.tables import document_table, sentence_table
from toplabel_torch.text.triage import Status

MIN_REVIEWS = 20


def analyze(
    reviews: ReviewSource, config: str | PathLike[str] = "default", *, progress: bool = True, **settings: Any
) -> Result:
    """Find and label what customers love and hate.

    `reviews` is a path, a list of `Path`s, a DataFrame, a Series or an iterable of strings. `config` names a
    bundled config or a TOML file, and any other keyword, such as `topics` or `seed`, overrides a setting.
    """
    return run(reviews, load_settings(config, **settings), Progress(progress))


def run(reviews: ReviewSource, settings: Settings, progress: Progress) -> Result:
    check_methods(settings.methods)
    inference = Inference(settings, choose_backend(settings.device, settings.kernel), progress)
    lexicon = lexicon_for(settings)
    corpus = take_in(reviews, settings, progress)
    if (usable := (corpus.reviews["status"] == Status.OK).sum()) < MIN_REVIEWS:
        raise InputError(f"Too few reviews to model: {usable} are usable and distinct, and it takes {MIN_REVIEWS}.")
    model, fitted = (paper if settings.model == "paper" else opinions).fit(corpus, lexicon, inference)
    sentences, documents = sentence_table(corpus, fitted.filing), document_table(corpus, fitted.filing)
    labelling = Labelling(fitted.topics, label_topics(fitted.topics, sentences, settings, progress))
    return Result(sentences, documents, labelling, model, settings, fitted.trace, progress.notes)
