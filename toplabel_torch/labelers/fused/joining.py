"""Joins the points about one subject into a clause."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

from toplabel_torch.english.polarity import VERDICTS
from toplabel_torch.english.similarity import text_vectors
from toplabel_torch.english.stopwords import is_content
from toplabel_torch.labelers.fused.claims import Claim
from toplabel_torch.labelers.fused.points import Point

POINTS_A_SUBJECT = 7
MAX_WORDS = 14
SYNONYMS = 0.45  # The cosine above which a second predicate only repeats the first.


@dataclass(frozen=True)
class Fusion:
    """One subject with one to three points."""

    words: tuple[str, ...]
    points: tuple[Point, ...]
    opening: Claim  # The claim that its subject comes from.

    @property
    def gathers(self) -> bool:
        """Whether it says more than any one of its sources."""
        return not set.intersection(*(set(point.sources) for point in self.points))


def fusions(points: Sequence[Point], opening: Claim) -> Iterator[Fusion]:
    """Each of one subject's points alone, and each safe list of them. The best points come first."""
    points = points[:POINTS_A_SUBJECT]
    vectors = text_vectors(" ".join(point.content) for point in points)
    joinable = {
        (i, j)
        for i, j in combinations(range(len(points)), 2)
        if vectors[i] @ vectors[j] < SYNONYMS and _compatible(points[i], points[j])
    }
    for size in (1, 2, 3):
        for chosen in combinations(range(len(points)), size):
            if joinable.issuperset(combinations(chosen, 2)) and (fusion := _join([points[i] for i in chosen], opening)):
                yield fusion


def _compatible(first: Point, second: Point) -> bool:
    """Points of no clear polarity may be opposites ("small", "large"), unless one sentence makes both."""
    one, other = first.usual, second.usual
    if set(first.content) & set(second.content) or first.polarity * second.polarity < 0:
        return False
    if one.past != other.past and not (one.copula and other.copula):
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
    if any(part.negated for part in parts[:-1]) or any(part.wording[0] in ("just", "so") for part in parts[1:]):
        return False
    # "Too bad" is an idiom, not a quality.
    if any(point.verdict and "too" in point.usual.gist for point in points):
        return False
    if len(parts) == 3 and not all(part.copula and part.predicate[-1].tag == "JJ" for part in parts):
        return False
    # An adjective is parallel to neither a noun phrase nor a participle: "poor and a dump", "good and working".
    if len({not {"a", "an", "the"}.isdisjoint(part.gist[:2]) for part in parts if part.copula}) > 1:
        return False
    if len({part.predicate[0].tag == "VBG" for part in parts}) > 1:
        return False
    if not parts[1].copula:
        return True
    # "Good and loud" means very loud, and "great and bright" is little better. Only "nice" opens such a list.
    verdicts = {point.content[0] for point in points if point.verdict and len(point.content) == 1}
    return all(part.wording != ("good",) for part in parts) and (verdicts <= {"nice"} or len(parts[1].gist) > 1)


def _join(points: list[Point], fallback: Claim) -> Fusion | None:
    # A negation goes last, where it cannot reach over the others. A long phrase goes late for the same reason.
    points.sort(
        key=lambda point: (point.usual.negated, not point.usual.copula, len(point.usual.gist), not point.verdict)
    )
    if not _parallel(points):
        return None
    first, *rest = (point.usual for point in points)
    opening = first if (first.pronoun or first.subject[0].norm == "the") and not first.implied else fallback
    copula = opening.copula if first.implied and first.copula else first.copula
    if (first.copula and not copula) or (first.implied and not opening.determined):
        return None
    words = [word.norm for word in (*opening.subject, *copula, *first.predicate)]
    for part in rest:
        own_copula = () if first.copula else part.copula
        if own_copula and part.implied:
            return None
        words += ["and" if part is rest[-1] else ",", *(word.norm for word in own_copula), *part.wording]
    # Without its "that ...", "so" only gushes.
    if not points[-1].usual.negated:
        words = [word for word, after in pairwise([*words, ""]) if word != "so" or after not in VERDICTS]
    repeats = any(count > 1 for word, count in Counter(words).items() if is_content(word) or word in ("and", "very"))
    return None if repeats or len(words) > MAX_WORDS else Fusion(tuple(words), tuple(points), opening)
