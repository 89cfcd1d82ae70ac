"""A corpus as the default model sees it, and the reader that makes it so."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import torch
from scipy.sparse import csr_array

from toplabel_torch.corpus.corpus import Corpus
from toplabel_torch.corpus.vocabulary import Vocabulary, as_matrix, content_counts
from toplabel_torch.english.negation import with_negations
from toplabel_torch.english.tokens import tokenize
from toplabel_torch.jst.documents import Documents
from toplabel_torch.models.judge import judge
from toplabel_torch.models.opinions.aspects import aspect_table
from toplabel_torch.models.opinions.context import Polarity, Tones
from toplabel_torch.models.opinions.evidence import Evidence, static_evidence, with_own_models, with_transformers
from toplabel_torch.settings import Settings

TABLE_CLAUSES = 100_000
NO_SIDE = -1
OWN_OPINION = 0.5  # The log odds, either way, from which the user's polarity model marks an opinion.


@dataclass(frozen=True)
class Clauses:
    documents: Documents
    evidence: Evidence
    polarity: Polarity
    sides: np.ndarray  # (clauses,): an index into SENTIMENTS, or NO_SIDE for a clause that gets no topic


@dataclass(frozen=True)
class ClauseReader:
    """What was learnt from the fitted corpus before JST saw it. New reviews are read the same way."""

    vocabulary: Vocabulary
    lexicon: dict[str, float]
    table: np.ndarray
    tones: Tones

    @classmethod
    def learn(
        cls, corpus: Corpus, lexicon: Mapping[str, float], settings: Settings, device: torch.device
    ) -> tuple["ClauseReader", Clauses]:
        tokens = with_negations(corpus.tokens)
        vocabulary = Vocabulary.of(tokens, corpus.usable, lexicon, settings.min_count, settings.max_words)
        documents = vocabulary.encode(tokens, corpus.usable)
        del tokens
        counts = as_matrix(documents, len(vocabulary.words))
        word_praise = judge(tokenize(pa.array(vocabulary.words)), lexicon, device)[:, 0].numpy()
        filled = np.flatnonzero(documents.lengths)
        # Half precision is what a saved run keeps.
        table = aspect_table(vocabulary.words, word_praise, counts[filled[:: 1 + len(filled) // TABLE_CLAUSES]]).astype(
            np.float16
        )
        evidence = _gather(corpus, counts, table, lexicon, settings, device)
        reader = cls(vocabulary, dict(lexicon), table, Tones.learn(corpus, counts, evidence))
        return reader, reader._weigh(corpus, documents, counts, evidence, settings)

    def read(self, corpus: Corpus, settings: Settings, device: torch.device) -> Clauses:
        documents = self.vocabulary.encode(with_negations(corpus.tokens), corpus.usable)
        counts = as_matrix(documents, len(self.vocabulary.words))
        evidence = _gather(corpus, counts, self.table, self.lexicon, settings, device)
        reader = replace(self, tones=self.tones.rescaled_for(corpus, counts, evidence))
        clauses = reader._weigh(corpus, documents, counts, evidence, settings)
        # Its few known words would put a clause about something new under an old topic.
        known, unknown = documents.lengths.numpy(), content_counts(corpus.tokens) - documents.lengths.numpy()
        return replace(clauses, sides=np.where((unknown > 1) & (known < 1.5 * unknown), NO_SIDE, clauses.sides))

    def _weigh(
        self, corpus: Corpus, documents: Documents, counts: csr_array, evidence: Evidence, settings: Settings
    ) -> Clauses:
        leanings = self.vocabulary.polarities(self.lexicon).astype(np.float32)
        polarity = self.tones.weigh(corpus, counts, evidence, leanings)
        if "polarity_model" in settings.own_models:
            is_opinion = (abs(evidence.praise) >= OWN_OPINION) & corpus.usable
            polarity = replace(polarity, own=evidence.praise, in_context=evidence.praise, is_opinion=is_opinion)
        sides = np.where(polarity.is_opinion, polarity.in_context < 0, 2 if settings.neutral else NO_SIDE)
        return Clauses(
            documents, evidence, polarity, np.where(documents.lengths.numpy() > 0, sides, NO_SIDE).astype(np.int8)
        )


def _gather(
    corpus: Corpus,
    counts: csr_array,
    table: np.ndarray,
    lexicon: Mapping[str, float],
    settings: Settings,
    device: torch.device,
) -> Evidence:
    evidence = static_evidence(corpus, judge(corpus.tokens, lexicon, device).numpy(), counts, table.astype(np.float32))
    if settings.neural:
        evidence = with_transformers(evidence, corpus, settings, str(device))
    return with_own_models(evidence, corpus, settings)
