"""Merges like statements into points, and joins the points about one subject into clauses."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np

from toplabel_torch.labelers.fusion.statements import Statement, Words
from toplabel_torch.text.lexicon import default_lexicon
from toplabel_torch.text.stopwords import is_content
from toplabel_torch.text.vectors import unit, word_vectors

POINTS_A_SUBJECT = 7
MAX_WORDS = 14
SYNONYMS = 0.45  # The cosine above which a second predicate only repeats the first.

_lexicon = cache(default_lexicon)


@dataclass(frozen=True)
class Point:
    """Statements that say the same of one subject. The first has the usual wording."""

    statements: tuple[Statement, ...]

    @property
    def usual(self) -> Statement:
        return self.statements[0]

    @property
    def content(self) -> Words:
        return tuple(filter(is_content, self.usual.predicate))

    @property
    def sources(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(statement.source for statement in self.statements))

    @property
    def polarity(self) -> int:
        """1, -1, or 0 where the lexicon cannot tell."""
        if "too" in self.usual.predicate and not self.usual.negated:
            return -1
        total = sum(_lexicon().get(word, 0.0) for word in self.content)
        return int(np.sign(-(total or 1) if self.usual.negated else total))


@dataclass(frozen=True)
class Clause:
    """One subject with one to three points."""

    words: Words
    points: tuple[Point, ...]
    opening: Statement  # The statement that lends its subject.


def points_by_subject(statements: Iterable[Statement]) -> list[list[Point]]:
    """For each subject, its points in the order of their first statements."""
    merged: dict[Words, dict[tuple[bool, Words], list[Statement]]] = defaultdict(lambda: defaultdict(list))
    for statement in statements:
        merged[statement.about][bool(statement.copula), statement.gist].append(statement)
    return [[_point(alike) for alike in points.values()] for points in merged.values()]


def _point(alike: list[Statement]) -> Point:
    counts = Counter(statement.predicate for statement in alike)
    return Point(tuple(sorted(alike, key=lambda statement: (-counts[statement.predicate], len(statement.predicate)))))


def clauses(points: Sequence[Point]) -> Iterator[Clause]:
    """Each of one subject's points alone, and each safe list of them. The best points come first."""
    points = points[:POINTS_A_SUBJECT]
    vectors = unit(word_vectors([" ".join(point.content) for point in points]))
    joinable = {
        (i, j)
        for i, j in combinations(range(len(points)), 2)
        if vectors[i] @ vectors[j] < SYNONYMS and _compatible(points[i], points[j])
    }
    for size in (1, 2, 3):
        for chosen in combinations(range(len(points)), size):
            if joinable.issuperset(combinations(chosen, 2)) and (clause := _join([points[i] for i in chosen])):
                yield clause


def _compatible(first: Point, second: Point) -> bool:
    """Points of no clear polarity may be opposites ("small", "large"), unless one sentence makes both."""
    if set(first.content) & set(second.content) or first.polarity * second.polarity < 0:
        return False
    if (first.usual.tense == "VBD") != (second.usual.tense == "VBD") and not (
        first.usual.copula and second.usual.copula
    ):
        return False
    return first.polarity * second.polarity > 0 or not set(first.sources).isdisjoint(second.sources)


def _join(points: list[Point]) -> Clause | None:
    # A negation goes last, where it cannot reach over the others. A long phrase goes late for the same reason.
    points.sort(key=lambda point: (point.usual.negated, not point.usual.copula, len(point.usual.gist)))
    parts = [point.usual for point in points]
    if any(part.negated for part in parts[:-1]):
        return None
    if len(parts) == 3 and not all(part.copula and part.shape.endswith("J") for part in parts[:2]):
        return None
    if len(parts) == 3 and not parts[2].copula:
        return None
    candidates = [s for s in points[0].statements if (s.tense == "VBD") == (parts[0].tense == "VBD")]
    opening = max(candidates, key=lambda s: (s.determined, s.subject[0] == "the", s.copula[:1] != ("'s",)))
    words = [*opening.subject, *opening.copula, *parts[0].predicate]
    for at, part in enumerate(parts[1:], 2):
        needs_copula = part.copula and not opening.copula
        # A contraction cannot stand without the word that it leans on.
        if part.predicate[0].startswith(("'", "n't")) or (needs_copula and part.copula[0].startswith("'")):
            return None
        words += ["and" if at == len(parts) else ",", *(part.copula if needs_copula else ()), *part.predicate]
    repeats = any(count > 1 for word, count in Counter(words).items() if is_content(word) or word in ("and", "very"))
    return None if repeats or len(words) > MAX_WORDS else Clause(tuple(words), tuple(points), opening)
