"""Merges like statements into points, and joins the points about one subject into clauses."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from toplabel_torch.labelers.fusion.polarity import VERDICTS, polarity
from toplabel_torch.labelers.fusion.statements import Statement, Words
from toplabel_torch.text.stopwords import is_content, word_set
from toplabel_torch.text.vectors import unit, word_vectors

POINTS_A_SUBJECT = 7
MAX_WORDS = 14
SYNONYMS = 0.45  # The cosine above which a second predicate only repeats the first.

_LUKEWARM = word_set("decent fine ok okay")
_MILD = word_set("good bad poor")


@dataclass(frozen=True)
class Point:
    """Statements that say the same of one subject. The first has the usual wording."""

    statements: tuple[Statement, ...]
    polarity: int

    @cached_property
    def usual(self) -> Statement:
        return self.statements[0]

    @cached_property
    def content(self) -> Words:
        return tuple(filter(is_content, self.usual.predicate))

    @cached_property
    def sources(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(statement.source for statement in self.statements))

    @cached_property
    def verdict(self) -> bool:
        return not VERDICTS.isdisjoint(self.content)


@dataclass(frozen=True)
class Clause:
    """One subject with one to three points."""

    words: Words
    points: tuple[Point, ...]
    opening: Statement  # The statement that lends its subject.


def points_by_subject(statements: Iterable[Statement], leanings: Mapping[str, float]) -> list[list[Point]]:
    """For each subject, its points in the order of their first statements."""
    merged: dict[Words, dict[tuple[bool, Words], list[Statement]]] = defaultdict(lambda: defaultdict(list))
    for statement in statements:
        merged[statement.about][bool(statement.copula), _point_of(statement, leanings)].append(statement)
    return [[_point(alike, leanings) for alike in points.values()] for points in merged.values()]


def _point_of(statement: Statement, leanings: Mapping[str, float]) -> Words:
    """Plain verdicts are pooled: "great" with "excellent", and "awful" with "poor"."""
    if statement.copula and len(statement.gist) == 1 and statement.gist[0] in VERDICTS - _LUKEWARM:
        return (str(polarity(statement.predicate, statement.shape, leanings)),)
    return statement.gist


def _mildness(statement: Statement) -> int:
    """Of the mild wordings, "very good" is the nearest to "great" and "excellent"."""
    return (statement.gist[0] in _MILD) * (1 + (statement.predicate[0] == "very"))


def _point(alike: list[Statement], leanings: Mapping[str, float]) -> Point:
    """The mildest wording leads, since every source bears it out; then the commonest."""
    counts = Counter(statement.predicate for statement in alike)
    ranked = sorted(alike, key=lambda s: (-_mildness(s), -counts[s.predicate], len(s.predicate)))
    return Point(tuple(ranked), polarity(ranked[0].predicate, ranked[0].shape, leanings))


def clauses(points: Sequence[Point]) -> Iterator[Clause]:
    """Each of one subject's points alone, and each safe list of them. The best points come first."""
    # "Staff was rude" takes its article from another sentence.
    named = max((s for point in points for s in point.statements), key=lambda s: (s.subject[0] == "the", s.determined))
    points = points[:POINTS_A_SUBJECT]
    vectors = unit(word_vectors([" ".join(point.content) for point in points]))
    joinable = {
        (i, j)
        for i, j in combinations(range(len(points)), 2)
        if vectors[i] @ vectors[j] < SYNONYMS and _compatible(points[i], points[j])
    }
    for size in (1, 2, 3):
        for chosen in combinations(range(len(points)), size):
            if joinable.issuperset(combinations(chosen, 2)) and (clause := _join([points[i] for i in chosen], named)):
                yield clause


def _compatible(first: Point, second: Point) -> bool:
    """Points of no clear polarity may be opposites ("small", "large"), unless one sentence makes both."""
    one, other = first.usual, second.usual
    if set(first.content) & set(second.content) or first.polarity * second.polarity < 0:
        return False
    if (one.tense == "VBD") != (other.tense == "VBD") and not (one.copula and other.copula):
        return False
    if first.verdict and second.verdict and min(len(first.content), len(second.content)) == 1:
        return False
    if not set(first.sources).isdisjoint(second.sources):
        return True
    # One writer's "it" need not be another's, unless many say the same of it.
    if one.pronoun and min(len(first.sources), len(second.sources)) < 2:
        return False
    return first.polarity * second.polarity > 0


def _join(points: list[Point], named: Statement) -> Clause | None:
    # A negation goes last, where it cannot reach over the others. A long phrase goes late for the same reason.
    points.sort(
        key=lambda point: (point.usual.negated, not point.usual.copula, len(point.usual.gist), not point.verdict)
    )
    parts = [point.usual for point in points]
    if any(part.negated for part in parts[:-1]):
        return None
    if len(parts) == 3 and not all(part.copula and part.shape.endswith("J") for part in parts):
        return None
    # An adjective and a noun phrase are not parallel: "poor and a dump".
    if len({part.shape.lstrip("nL")[0] in "aD" for part in parts if part.copula}) > 1:
        return None
    # "Good and loud" means very loud.
    if len(parts) > 1 and parts[1].copula and any(part.predicate == ("good",) for part in parts):
        return None
    first = parts[0]
    opening = first if first.pronoun or first.subject[0] == "the" else named
    words = [*opening.subject, *first.copula, *first.predicate]
    for at, part in enumerate(parts[1:], 2):
        needs_copula = part.copula and not first.copula
        # A contraction cannot stand without the word that it leans on.
        if part.predicate[0].startswith(("'", "n't")) or (needs_copula and part.copula[0].startswith("'")):
            return None
        words += ["and" if at == len(parts) else ",", *(part.copula if needs_copula else ()), *part.predicate]
    repeats = any(count > 1 for word, count in Counter(words).items() if is_content(word) or word in ("and", "very"))
    return None if repeats or len(words) > MAX_WORDS else Clause(tuple(words), tuple(points), opening)
