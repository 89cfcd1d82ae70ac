"""What `analyze`, `load` and `apply` give back."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from toplabel_torch.errors import SettingsError
from toplabel_torch.insights.counting import overview
from toplabel_torch.insights.groups import compare
from toplabel_torch.insights.quotes import evidence
from toplabel_torch.insights.trends import trends
from toplabel_torch.jst.isolation import isolated
from toplabel_torch.jst.kernels import choose_backend
from toplabel_torch.models.opinions.model import OpinionModel
from toplabel_torch.parts import encoder_for, polarity_for
from toplabel_torch.paths import user_path
from toplabel_torch.pipeline.checks import COLUMNS, check_given
from toplabel_torch.pipeline.edits import moved_sentences
from toplabel_torch.pipeline.indexes import with_index
from toplabel_torch.pipeline.intake import take_in
from toplabel_torch.pipeline.labelling import label_topics
from toplabel_torch.pipeline.run import Run
from toplabel_torch.pipeline.tables import document_table, sentence_table
from toplabel_torch.progress import Progress
from toplabel_torch.reading import ReviewSource, has_columns
from toplabel_torch.records import Labeler, Topic
from toplabel_torch.report.page import report_html, summary_html
from toplabel_torch.settings import OWN_MODELS, Settings
from toplabel_torch.storage.folder import stamp
from toplabel_torch.storage.runs import read_run, write_run

if TYPE_CHECKING:
    from toplabel_torch.plots import Plots


@dataclass(repr=False, eq=False)
class Result(Run):
    """`topics`, `sentences` and `documents` are DataFrames."""

    saved: tuple[Path, bytes] | None = field(default=None, repr=False)  # Its last save, which it may replace.

    @property
    def topics(self) -> pd.DataFrame:
        """A row for each topic, with a column for each label method."""
        return overview(self)

    def evidence(self, topic: int, count: int | None = None) -> pd.DataFrame:
        """A topic's sentences, best first, each with its row, rating, date, group and whole review."""
        return evidence(self, self._checked(topic), count)

    def trends(self, period: str | None = None) -> pd.DataFrame:
        """Each topic's share of the reviews of each day, week, month, quarter or year, and its trend."""
        return trends(self, period)

    def compare(self, by: str | Sequence[Any] | pd.Series = "group") -> pd.DataFrame:
        """Each topic's share in each group. `by` names a column of `documents`, or has a value for each row.

        A Series is matched by its index: that of the reviews if they were a DataFrame or a Series, else row numbers.
        """
        return compare(self, by)

    @property
    def plot(self) -> "Plots":
        """Matplotlib charts: shares(), trends(), convergence(), word_graph(topic), entailment_graph(topic)."""
        from toplabel_torch.plots import Plots

        return Plots(self)

    def _repr_html_(self) -> str:
        return summary_html(self)

    def __repr__(self) -> str:
        rows = (
            f"{t.id:>3} {t.sentiment:8} {t.share:4.0%}  {self.labelling.title(t.id)}" for t in self.topics.itertuples()
        )
        return "\n".join([f"Result of {len(self.documents):,} reviews", *rows])

    def save(self, folder: str | PathLike[str], overwrite: bool = False) -> None:
        """Write the run, all or nothing. Another run in `folder` is replaced only if `overwrite` is set."""
        folder = user_path(folder)
        write_run(self, folder, overwrite or stamp(folder) == self.saved, report_html(self))
        self.saved = stamp(folder)

    @isolated()
    def apply(self, reviews: ReviewSource, progress: bool = True, **settings: Any) -> "Result":
        """File new reviews under these topics, keeping their ids, labels and edits. See `unfiled` for the rest.

        `settings` may name the new reviews' columns or the device, and give the models that the run `needs`.
        """
        check_given("apply", settings, self._here(settings))
        for name in OWN_MODELS:
            if name in settings and name not in self.needs:
                raise SettingsError(f"{name} cannot be set for apply: this run was not fitted with one of your own.")
        here = self._here(settings if has_columns(reviews) else dict.fromkeys(COLUMNS) | settings)
        shown = Progress(progress)
        _, encoder = polarity_for(here), encoder_for(here)  # A missing model shows before the reading.
        corpus, columns = take_in(reviews, here, shown, known=self.boilerplate)
        if encoder and isinstance(self.model, OpinionModel):
            width, fitted = encoder(corpus.texts[:1].to_pylist()).shape[1], len(self.model.subjects.origin)
            if width != fitted:
                raise SettingsError(f"The embedding_model has the width {width}, and this run's had {fitted}.")
        with shown.stage("Filing sentences"):
            assignments = self.model.file(corpus, here)
        tables = sentence_table(corpus, assignments), with_index(document_table(corpus, assignments), reviews)
        result = Result(
            *tables, deepcopy(self.labelling), self.model, here, self.trace, shown.notes, columns, applied=True
        )
        result.boilerplate = corpus.boilerplate
        result._move_sentences()
        shown.note(f"{result.unfiled_share:.1%} of the opinions fit no topic.")
        for text in result.unfiled()["text"][:5]:
            shown.say(f"  {text}")
        return result

    def rename(self, topic: int, name: str) -> "Result":
        """Give a topic your own name, in the tables and the report."""
        self.labelling.names[self._checked(topic)] = str(name)
        return self

    def merge(self, topic: int, *others: int) -> "Result":
        """Move the others' sentences into `topic`, which keeps its id and labels."""
        sentiments = {self.labelling.topics[self._checked(id)].sentiment for id in (topic, *others)}
        if len(sentiments) > 1 or topic in others or not others:
            raise SettingsError("Merge takes two or more different topics of one sentiment.")
        return self._move(others, int(topic))

    def hide(self, *topics: int) -> "Result":
        """Leave topics out of the tables and the report. Their sentences get no topic."""
        if {*map(self._checked, topics)} == {topic.id for topic in self.labelling.shown()}:
            raise SettingsError("At least one topic must stay.")
        return self._move(topics, None)

    def restore(self, *topics: int) -> "Result":
        """Undo the merging or hiding of these topics."""
        for topic in [self._checked(id, self.labelling.topics) for id in topics]:
            self.labelling.moved.pop(topic, None)
        return self._move_sentences()

    def _move(self, topics: Sequence[int], target: int | None) -> "Result":
        moved = self.labelling.moved
        moved |= {id: target for id, now in moved.items() if now in topics} | {int(id): target for id in topics}
        return self._move_sentences()

    def _move_sentences(self) -> "Result":
        self.sentences = moved_sentences(self.sentences, self.labelling)
        return self

    def _checked(self, topic: int, among: Sequence[Topic] = ()) -> int:
        if topic not in (ids := [each.id for each in among or self.labelling.shown()]):
            raise SettingsError(f"There is no topic {topic!r}. The ids are {', '.join(map(str, ids))}.")
        return int(topic)

    @isolated()
    def relabel(self, *methods: str | Labeler, progress: bool = True, **settings: Any) -> "Result":
        """Add or redo these methods' labels, without refitting."""
        here = self._here(settings, methods=methods)
        check_given("relabel", settings, here)
        topics, members = self.labelling.topics, self.sentences
        if self.applied:
            members = pd.DataFrame([(t.id, s.text) for t in topics for s in t.sentences], columns=["topic", "text"])
        self.labelling.labels |= label_topics(topics, members, here, Progress(progress))
        self.settings = self.settings.replace(methods=(*self.labelling.labels,))
        return self

    def _here(self, changes: dict[str, Any], **fixed: Any) -> Settings:
        """The run's settings for this machine, which may not be the one that fitted it."""
        settings = self.settings.replace(**{"device": "auto", "kernel": "auto"} | changes | fixed)
        choose_backend(settings.device, settings.kernel)
        return settings


def load(folder: str | PathLike[str]) -> Result:
    """Open a saved run, on any device."""
    folder = user_path(folder)
    return Result(**read_run(folder), saved=stamp(folder))
