"""Sentences as labels."""

from collections.abc import Iterable

from toplabel_torch.english.tokens import is_word, norms
from toplabel_torch.records import Label, Sentence

LABELS = 5


def quote(ranked: Iterable[Sentence]) -> list[Label]:
    """The first few, less those that repeat an earlier one's words."""
    labels: dict[tuple[str, ...], Label] = {}
    for candidate in ranked:
        labels.setdefault(tuple(filter(is_word, norms(candidate.text))), Label.quoting(candidate))
        if len(labels) == LABELS:
            break
    return [*labels.values()]
