"""Reads and prepares reviews as the settings say, and tells the user what was taken and what was set aside."""

from dataclasses import asdict
from os import PathLike

import numpy as np

from toplabel_torch.corpus.corpus import Corpus, prepare
from toplabel_torch.errors import InputError
from toplabel_torch.progress import Progress
from toplabel_torch.reading import Columns, ReviewSource, read_reviews
from toplabel_torch.settings import Settings
from toplabel_torch.text.triage import Status

SET_ASIDE = {Status.EMPTY: "empty", Status.DUPLICATE: "copies", Status.OTHER_LANGUAGE: "in other languages"}


def take_in(source: ReviewSource, settings: Settings, progress: Progress) -> tuple[Corpus, dict[str, str]]:
    """The corpus, and the input's column for each role."""
    columns = Columns(**{role: getattr(settings, f"{role}_column") for role in asdict(Columns())})
    with progress.stage("Reading"):
        reviews = read_reviews(source, columns, ratings=settings.ratings, day_first=settings.day_first)
    roles = {role: name for role, name in asdict(reviews.columns).items() if name}
    chosen = ", ".join(f"{role} from {name!r}" for role, name in roles.items())
    for note in (f"Read {len(reviews.table):,} reviews: {chosen}.", *reviews.notes):
        progress.note(note)
    with progress.stage("Splitting sentences"):
        corpus = prepare(reviews.table, clauses=settings.model == "opinions")

    counts = np.bincount(corpus.reviews["status"], minlength=len(Status))
    set_aside = ", ".join(f"{counts[status]:,} {why}" for status, why in SET_ASIDE.items() if counts[status])
    if not counts[Status.OK]:
        paths = [path for path in (source if isinstance(source, list) else []) if isinstance(path, PathLike)]
        name = source if isinstance(source, str | PathLike) else ", ".join(map(str, paths)) or "the input"
        raise InputError(f"{name}: no usable review ({set_aside}). Stop words and numbers alone count as empty.")
    if set_aside:
        progress.note(f"Set aside, each keeping its row: {set_aside}.")
    return corpus, roles
