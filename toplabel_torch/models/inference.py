"""Runs the inference that the settings ask for: with checkpoints, and shared among processes."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

import torch
from torch import Tensor

from toplabel_torch.errors import InputError
from toplabel_torch.jst.checkpoint import Checkpoint
from toplabel_torch.jst.documents import Documents
from toplabel_torch.jst.gibbs import TRACE_EVERY, Chain
from toplabel_torch.jst.kernels import Backend
from toplabel_torch.jst.model import Fit
from toplabel_torch.jst.priors import Priors, rows_of
from toplabel_torch.jst.process_group import ALONE, ProcessGroup
from toplabel_torch.progress import Progress
from toplabel_torch.settings import Settings

if TYPE_CHECKING:
    from toplabel_torch.jst.variational import Variational


@dataclass(frozen=True)
class Job:
    """One process's documents, and how to start them: from `saved`, else from `start`, else at random."""

    documents: Documents
    priors: Priors
    word_labels: Tensor | None
    start: Tensor | None  # (documents,) topics
    saved: dict[str, Tensor]

    def split(self, count: int) -> list["Job"]:
        """Runs of documents with about equal tokens. Slices are copied, or sending one would send the whole."""
        if count == 1:
            return [self]
        offsets, jobs = self.documents.offsets, []
        cuts = torch.searchsorted(offsets, torch.arange(count) * offsets[-1] // count).tolist()
        for first, last in pairwise([*cuts, len(self.documents)]):
            if last - first < 2:
                raise InputError(f"There is too little text to share among {count} processes.")
            rows, tokens = slice(first, last), slice(int(offsets[first]), int(offsets[last]))
            documents = Documents(self.documents.words[tokens].clone(), offsets[first : last + 1] - tokens.start)
            alpha, gamma = (rows_of(prior, rows).clone() for prior in (self.priors.alpha, self.priors.gamma))
            start = None if self.start is None else self.start[rows].clone()
            saved = self.saved and self.saved | {"topics": self.saved["topics"][tokens].clone()}
            jobs.append(Job(documents, Priors(alpha, gamma, self.priors.beta), self.word_labels, start, saved))
        return jobs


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
        job = Job(documents, priors, word_labels, start, self.checkpoint.load() if self.checkpoint else {})
        parts = self._work(self.group.scatter(job.split(self.group.size)))
        if len(parts) == 1:
            return parts[0]
        model = parts[0].model
        if len(priors.alpha) > 1:
            model = replace(model, alpha=priors.alpha.mean(0, keepdim=True), gamma=priors.gamma.mean(0, keepdim=True))
        shares, topics = (torch.cat([getattr(part, name) for part in parts]) for name in ("shares", "topics"))
        return Fit(model, shares, topics, parts[0].trace)

    def assist(self) -> None:
        """What the other processes do while the leader is in `fit`."""
        self._work(self.group.scatter([]))

    def _work(self, job: Job) -> list[Fit]:
        with self.progress.stage("Fitting", self.settings.sweeps) as show:
            fitter = self._fitter(job)
            if job.saved:
                self.progress.say(f"Resuming after sweep {fitter.restore(job.saved).sweeps:,}.")
            elif job.start is None:
                fitter.start_at_random(job.word_labels)
            else:
                fitter.start_from(job.start.short().repeat_interleave(job.documents.lengths))

            def after_sweep(_: object) -> None:
                show(fitter.sweeps)
                self._save_if_due(fitter)

            return self.group.gather(fitter.run(self.settings.sweeps, self.settings.alpha_every, after_sweep).fit())

    def _fitter(self, job: Job) -> "Chain | Variational":
        if self.settings.inference == "gibbs":
            return Chain(job.documents, job.priors, self.backend, self.settings.seed, group=self.group)
        from toplabel_torch.jst.variational import Variational

        return Variational(job.documents, job.priors, self.backend, self.settings.seed)

    def _save_if_due(self, fitter: "Chain | Variational") -> None:
        # The processes must agree on when, so it asks only at the sweeps that stop for the trace anyway.
        if self.group.size > 1 and fitter.sweeps % TRACE_EVERY and fitter.sweeps > 1:
            return
        due = self.group.scatter([bool(self.checkpoint and self.checkpoint.is_due)] * self.group.size)
        if due and (states := self.group.gather(fitter.state())) and self.checkpoint:
            joined = {"topics": torch.cat([state["topics"] for state in states])} if len(states) > 1 else {}
            self.checkpoint.save(states[0] | joined)
