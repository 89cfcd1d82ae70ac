"""Runs the inference that the settings ask for: with checkpoints, and shared among processes."""

from dataclasses import dataclass, replace
from itertools import pairwise

import torch
from torch import Tensor

from toplabel_torch.errors import InputError
from toplabel_torch.jst.algorithms import fitter_class
from toplabel_torch.jst.checkpoint import Checkpoint
from toplabel_torch.jst.documents import Documents
from toplabel_torch.jst.fit_loop import TRACE_EVERY, Fitter
from toplabel_torch.jst.kernels import Backend
from toplabel_torch.jst.model import Fit
from toplabel_torch.jst.priors import Priors, rows_of
from toplabel_torch.jst.process_group import ALONE, ProcessGroup
from toplabel_torch.progress import Progress
from toplabel_torch.settings import Settings


@dataclass(frozen=True)
class Partition:
    """One process's documents, and how to start them: from `saved`, else from `start`, else at random."""

    documents: Documents
    priors: Priors
    word_labels: Tensor | None
    start: Tensor | None  # (documents,) topics
    saved: dict[str, Tensor]

    def split(self, count: int) -> list["Partition"]:
        """Parts with about equal numbers of tokens. Slices are cloned, since pickling a view sends its whole tensor."""
        if count == 1:
            return [self]
        offsets, partitions = self.documents.offsets, []
        cuts = torch.searchsorted(offsets, torch.arange(count) * offsets[-1] // count).tolist()
        for first, last in pairwise([*cuts, len(self.documents)]):
            if last - first < 2:
                raise InputError(f"There is too little text to share among {count} processes.")
            rows, tokens = slice(first, last), slice(int(offsets[first]), int(offsets[last]))
            documents = Documents(self.documents.words[tokens].clone(), offsets[first : last + 1] - tokens.start)
            alpha, gamma = (rows_of(prior, rows).clone() for prior in (self.priors.alpha, self.priors.gamma))
            start = None if self.start is None else self.start[rows].clone()
            saved = self.saved and self.saved | {"topics": self.saved["topics"][tokens].clone()}
            partitions.append(
                Partition(documents, Priors(alpha, gamma, self.priors.beta), self.word_labels, start, saved)
            )
        return partitions


@dataclass(frozen=True)
class Inference:
    settings: Settings
    backend: Backend
    progress: Progress
    checkpoint: Checkpoint | None = None
    group: ProcessGroup = ALONE

    def fit(
        self, documents: Documents, priors: Priors, word_labels: Tensor | None = None, start: Tensor | None = None
    ) -> Fit:
        """`start` holds each document's first topic. Without it, only `word_labels` constrain the start."""
        how = f"Pyro on {self.backend.device}" if self.settings.inference == "variational" else self.backend
        processes = f", in {self.group.size} processes" * (self.group.size > 1)
        self.progress.note(
            f"Fitting {priors.n_topics} topics to {len(documents.words):,} tokens with {how}{processes}."
        )
        partition = Partition(documents, priors, word_labels, start, self.checkpoint.saved if self.checkpoint else {})
        parts = self._fit_partition(self.group.scatter(partition.split(self.group.size)))
        if len(parts) == 1:
            return parts[0]
        model = parts[0].model
        if len(priors.alpha) > 1:
            model = replace(model, alpha=priors.alpha.mean(0, keepdim=True), gamma=priors.gamma.mean(0, keepdim=True))
        shares, topics = (torch.cat([getattr(part, name) for part in parts]) for name in ("shares", "topics"))
        return Fit(model, shares, topics, parts[0].trace)

    def fit_as_worker(self) -> None:
        """What the other processes do while the leader is in `fit`."""
        self._fit_partition(self.group.scatter([]))

    def _fit_partition(self, partition: Partition) -> list[Fit]:
        with self.progress.stage("Fitting", self.settings.sweeps) as show:
            new_fitter, seed = fitter_class(self.settings.inference), self.settings.seed
            fitter = new_fitter(partition.documents, partition.priors, self.backend, seed, group=self.group)
            if partition.saved:
                self.progress.say(f"Resuming after sweep {fitter.restore(partition.saved).sweeps:,}.")
            elif partition.start is None:
                fitter.start_at_random(partition.word_labels)
            else:
                fitter.start_from(partition.start.short().repeat_interleave(partition.documents.lengths))

            def after_sweep(_: object) -> None:
                show(fitter.sweeps)
                self._save_if_due(fitter)

            return self.group.gather(fitter.run(self.settings.sweeps, self.settings.alpha_every, after_sweep).fit())

    def _save_if_due(self, fitter: Fitter) -> None:
        # All ranks must save at the same sweep. Agreeing on it costs a synchronisation, so do that only when tracing.
        if self.group.size > 1 and fitter.sweeps % TRACE_EVERY and fitter.sweeps > 1:
            return
        due = self.group.scatter([bool(self.checkpoint and self.checkpoint.is_due)] * self.group.size)
        if due and (states := self.group.gather(fitter.state())) and self.checkpoint:
            merged = {"topics": torch.cat([state["topics"] for state in states])} if len(states) > 1 else {}
            self.checkpoint.save(states[0] | merged)
