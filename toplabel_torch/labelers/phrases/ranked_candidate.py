"""A phrase on its way to being a label."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Candidate:
    """`terms` are the base forms of its content words. A higher `score` is better within one cluster."""

    text: str
    terms: frozenset[str]
    sources: tuple[int, ...]
    score: float
