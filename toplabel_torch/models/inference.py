"""Runs the inference that the settings ask for."""

from dataclasses import dataclass

from torch import Tensor

from toplabel_torch.checkpoint import Checkpoint
from toplabel_torch.jst.documents import Documents
from toplabel_torch.jst.gibbs import Chain
from toplabel_torch.jst.kernels import Backend
from toplabel_torch.jst.model import Fit
from toplabel_torch.jst.priors import Priors
from toplabel_torch.progress import Progress
from toplabel_torch.settings import Settings


@dataclass(frozen=True)
class Inference:
    settings: Settings
    backend: Backend
    progress: Progress
    checkpoint: Checkpoint | None = None

    def fit(
        self, documents: Documents, priors: Priors, word_labels: Tensor | None = None, start: Tensor | None = None
    ) -> Fit:
        """`start` holds each document's first topic. Without it, only `word_labels` constrain the start."""
        settings = self.settings
        self.progress.note(
            f"Sampling {priors.n_topics} topics over {len(documents.words):,} tokens with {self.backend}."
        )
        with self.progress.stage("Sampling", settings.sweeps) as show:
            chain = Chain(documents, priors, self.backend, settings.seed)
            if saved := self.checkpoint.load() if self.checkpoint else {}:
                self.progress.say(f"Resuming after sweep {chain.restore(saved).sweeps:,}.")
            elif start is None:
                chain.start_at_random(word_labels)
            else:
                chain.start_from(start.short().repeat_interleave(documents.lengths))

            def after_sweep(chain: Chain) -> None:
                show(chain.sweeps)
                if self.checkpoint and self.checkpoint.is_due:
                    self.checkpoint.save(chain.state())

            return chain.run(settings.sweeps, settings.alpha_every, after_sweep).fit()
