"""Merges like statements into points, and joins the points about one subject into clauses."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations, pairwise

from toplabel_torch.english.stopwords import is_content, word_set
from toplabel_torch.labelers.fused.letters import Words
from toplabel_torch.labelers.fused.polarity import VERDICTS, polarity
from toplabel_torch.labelers.fused.statements import Statement
from toplabel_torch.resources.vectors import unit, word_vectors

POINTS_A_SUBJECT = 7
MAX_WORDS = 14
SYNONYMS = 0.45  # The cosine above which a second predicate only repeats the first.

_PLAIN = re.compile(r"n?[LR]*[JE](?:T[vV]|[IT]D?N)?|V(?:L*[JR]|a?L*JN+)|Mn[vV]")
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
    def general(self) -> bool:
        """False for one writer's anecdote, such as "has acknowledged the problems"."""
        return len(self.sources) > 1 or bool(_PLAIN.fullmatch(self.usual.shape))

    @cached_property
    def echoable(self) -> bool:
        """Whether shared words suggest a shared point. They do not for a number, or for what "it" or "I" did."""
        usual = self.usual
        if "#" in usual.shape or usual.subject[0] in ("i", "we"):
            return False
        return bool(usual.copula or (self.polarity and not usual.pronoun))

    @cached_property
    def verdict(self) -> bool:
        return not VERDICTS.isdisjoint(self.content)


@dataclass(frozen=True)
class Clause:
    """One subject with one to three points."""

    words: Words
    points: tuple[Point, ...]
    opening: Statement  # The statement that lends its subject.

    @property
    def gathers(self) -> bool:
        """Whether it says more than any one of its sources."""
        return not set.intersection(*(set(point.sources) for point in self.points))


def points_by_subject(statements: Iterable[Statement], leanings: Mapping[str, float]) -> list[list[Point]]:
    """For each subject that some clause names, its points in the order of their first statements."""
    merged: dict[Words, dict[tuple[bool, Words], list[Statement]]] = defaultdict(lambda: defaultdict(list))
    for statement in statements:
        merged[statement.about][bool(statement.copula), _point_of(statement, leanings)].append(statement)
    stated = (points.values() for points in merged.values() if not all(s.implied for s in chain(*points.values())))
    return [[_point(alike, leanings) for alike in points] for points in stated]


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
    ranked = sorted(
        alike, key=lambda s: (-_mildness(s), "so" in s.predicate, s.implied, -counts[s.predicate], len(s.predicate))
    )
    return Point(tuple(ranked), polarity(ranked[0].predicate, ranked[0].shape, leanings))


def lender(points: Sequence[Point]) -> Statement:
    """The statement that gives "Staff was rude" its article, and "Rude staff" its copula too."""
    stated = (statement for point in points for statement in point.statements if not statement.implied)
    return max(stated, key=lambda s: (s.subject[0] == "the", bool(s.copula), s.determined))


def clauses(points: Sequence[Point], named: Statement) -> Iterator[Clause]:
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
    return first.polarity * second.polarity > 0 and first.general and second.general


def _parallel(points: Sequence[Point]) -> bool:
    """Whether these points, in this order, read well as a list and keep their meaning."""
    parts = [point.usual for point in points]
    if len(parts) == 1:
        return True
    if any(part.negated for part in parts[:-1]) or any(part.predicate[0] in ("just", "so") for part in parts[1:]):
        return False
    # "Too bad" is an idiom, not a quality.
    if any(point.verdict and "too" in point.usual.gist for point in points):
        return False
    if len(parts) == 3 and not all(part.copula and part.shape.endswith("J") for part in parts):
        return False
    # An adjective and a noun phrase are not parallel: "poor and a dump".
    if len({part.shape.lstrip("nL")[0] in "aD" for part in parts if part.copula}) > 1:
        return False
    if not parts[1].copula:
        return True
    # "Good and loud" means very loud, and "great and bright" is little better. Only "nice" opens such a list.
    verdicts = {point.content[0] for point in points if point.verdict and len(point.content) == 1}
    return all(part.predicate != ("good",) for part in parts) and (verdicts <= {"nice"} or len(parts[1].gist) > 1)


def _join(points: list[Point], named: Statement) -> Clause | None:
    # A negation goes last, where it cannot reach over the others. A long phrase goes late for the same reason.
    points.sort(
        key=lambda point: (point.usual.negated, not point.usual.copula, len(point.usual.gist), not point.verdict)
    )
    if not _parallel(points):
        return None
    parts = [point.usual for point in points]
    first = parts[0]
    opening = first if (first.pronoun or first.subject[0] == "the") and not first.implied else named
    copula = opening.copula if first.implied and first.copula else first.copula
    if (first.copula and not copula) or (first.implied and not opening.determined):
        return None
    words = [*opening.subject, *copula, *first.predicate]
    for at, part in enumerate(parts[1:], 2):
        needs_copula = part.copula and not first.copula
        # A contraction cannot stand without the word that it leans on.
        if part.predicate[0].startswith(("'", "n't")) or (needs_copula and (part.implied or part.copula[0][0] == "'")):
            return None
        words += ["and" if at == len(parts) else ",", *(part.copula if needs_copula else ()), *part.predicate]
    # Without its "that ...", "so" only gushes.
    if not parts[-1].negated:
        words = [word for word, after in pairwise([*words, ""]) if word != "so" or after not in VERDICTS]
    repeats = any(count > 1 for word, count in Counter(words).items() if is_content(word) or word in ("and", "very"))
    return None if repeats or len(words) > MAX_WORDS else Clause(tuple(words), tuple(points), opening)
