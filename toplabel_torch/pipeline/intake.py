"""Reads and prepares reviews as the settings say, and tells the user what was taken and what was set aside."""

from dataclasses import asdict, replace
from itertools import chain
from os import PathLike

import numpy as np
import pyarrow.compute as pc

from toplabel_torch.corpus.authorship import LeftOut
from toplabel_torch.corpus.boilerplate import NO_BOILERPLATE, Boilerplate
from toplabel_torch.corpus.corpus import Corpus, Part, assemble, split_up
from toplabel_torch.corpus.languages import UNKNOWN
from toplabel_torch.corpus.triage import Status
from toplabel_torch.errors import InputError
from toplabel_torch.jst.process_group import ALONE, ProcessGroup
from toplabel_torch.progress import Progress
from toplabel_torch.reading import Columns, ReviewSource, read_reviews
from toplabel_torch.settings import Settings

SET_ASIDE = {Status.EMPTY: "empty", Status.DUPLICATE: "copies", Status.OTHER_LANGUAGE: "in other languages"}
LEFT_OUT = {
    LeftOut.BOILERPLATE: "boilerplate",
    LeftOut.HEADING: "headings and a form's questions",
    LeftOut.REPLY: "a company's replies",
    LeftOut.UNTICKED: "unticked options",
    LeftOut.NON_ANSWER: "non-answers",
    LeftOut.LINK: "handles and links",
    LeftOut.UNTRANSLATED: "the originals of translations",
}


def take_in(
    source: ReviewSource,
    settings: Settings,
    progress: Progress,
    group: ProcessGroup = ALONE,
    known: Boilerplate = NO_BOILERPLATE,
) -> tuple[Corpus, dict[str, str]]:
    """The corpus, and the input's column for each role. The other processes call `prepare_share`."""
    parts, columns, notes = zip(*prepare_share(source, settings, progress, group), strict=True)
    with progress.stage("Finding boilerplate and copies"):
        corpus = assemble(parts, known)
    chosen = Columns(**{role: name for each in reversed(columns) for role, name in asdict(each).items() if name})
    roles = {role: name for role, name in asdict(chosen).items() if name} | {"text": ", ".join(chosen.texts)}
    for note in (f"Read {len(corpus.reviews):,} reviews: {chosen}.", *dict.fromkeys(chain(*notes))):
        progress.note(note)

    counts = np.bincount(corpus.reviews["status"], minlength=len(Status))
    set_aside = ", ".join(f"{counts[status]:,} {why}" for status, why in SET_ASIDE.items() if counts[status])
    paths = [path for path in (source if isinstance(source, list) else []) if isinstance(path, PathLike)]
    name = source if isinstance(source, str | PathLike) else ", ".join(map(str, paths)) or "the input"
    if (foreign := counts[Status.OTHER_LANGUAGE]) > counts[Status.OK] + counts[Status.DUPLICATE]:
        raise InputError(
            f"{name}: {foreign:,} of {len(corpus.reviews):,} reviews are {_in_language(corpus)}. "
            "Only English is read: translate them, or give the English reviews alone."
        )
    if not counts[Status.OK]:
        raise InputError(f"{name}: no usable review ({set_aside}). Stop words and numbers alone count as empty.")
    if set_aside:
        progress.note(f"Set aside, each keeping its row: {set_aside}.")
    for reason in np.unique(corpus.left_out[corpus.left_out != LeftOut.KEPT]):
        progress.note(_left_out_note(corpus, LeftOut(reason)))
    return corpus, roles


def _in_language(corpus: Corpus) -> str:
    """A language is named only if most of the foreign reviews agree."""
    shares = corpus.reviews["language"][corpus.reviews["language"] != ""].value_counts(normalize=True)
    return f"in {shares.index[0]}" if shares.iloc[0] > 0.5 and shares.index[0] != UNKNOWN else "not in English"


def _left_out_note(corpus: Corpus, reason: LeftOut) -> str:
    chosen = corpus.left_out == reason
    texts, counts = pc.value_counts(corpus.texts.filter(chosen)).flatten()
    example = pc.min(texts.filter(pc.equal(counts, pc.max(counts)))).as_py()
    return (
        f"Left out {LEFT_OUT[reason]}: {chosen.sum():,} piece(s) of {len(np.unique(corpus.rows[chosen])):,} "
        f"review(s), such as {example[:80]!r}."
    )


def prepare_share(
    source: ReviewSource, settings: Settings, progress: Progress, group: ProcessGroup
) -> list[tuple[Part, Columns, list[str]]]:
    """Each process takes its share of the files, or of the rows if there are too few files. The leader gets all."""
    by_file = group.size > 1 and isinstance(source, list) and len(source) >= group.size
    columns = Columns(**{role: getattr(settings, f"{role}_column") for role in asdict(Columns())})
    with progress.stage("Reading"):
        mine = source[group.share(len(source))] if by_file and isinstance(source, list) else source
        reviews = read_reviews(mine, columns, ratings=settings.ratings, day_first=settings.day_first)
    if group.size > 1 and not by_file:
        reviews = replace(reviews, table=reviews.table.iloc[group.share(len(reviews.table))].reset_index(drop=True))
    with progress.stage("Splitting sentences"):
        return group.gather((split_up(reviews.table, settings.model == "opinions"), reviews.columns, reviews.notes))
