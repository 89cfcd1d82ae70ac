"""Merges the claims that say the same of one subject into a point."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from toplabel_torch.english.grammar import pattern
from toplabel_torch.english.polarity import VERDICTS, polarity, sign
from toplabel_torch.english.stopwords import is_content, word_set
from toplabel_torch.english.word_classes import symbols
from toplabel_torch.labelers.fused.claims import Claim

_GENERAL = pattern(
    """<NOT>? adverb* <JJ|VBN> (<TO> <VB> | <IN|OF|TO> <DT>? noun)?
     | <VBZ|VBP|VBD> (<DEGREE>* <JJ|RB> | <A>? adjective noun+)
     | <DO|MD> <NOT> <VB>"""
)
_LUKEWARM = word_set("decent fine ok okay")
_MILD = word_set("good bad poor")


@dataclass(frozen=True)
class Point:
    """The first claim has the usual wording."""

    claims: tuple[Claim, ...]
    polarity: int

    @property
    def usual(self) -> Claim:
        return self.claims[0]

    @cached_property
    def content(self) -> tuple[str, ...]:
        return tuple(filter(is_content, self.usual.wording))

    @cached_property
    def sources(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(claim.source for claim in self.claims))

    @cached_property
    def general(self) -> bool:
        """False for one writer's anecdote, such as "has acknowledged the problems"."""
        return len(self.sources) > 1 or bool(_GENERAL.fullmatch(symbols(self.usual.predicate)))

    @cached_property
    def shown_by_its_words(self) -> bool:
        """Whether a sentence with the same words likely agrees. Not so for a number, or for what "it" or "I" did."""
        usual = self.usual
        if any(word.tag == "CD" for word in usual.predicate) or usual.about[0] in ("i", "we"):
            return False
        return bool(usual.copula or (self.polarity and not usual.pronoun))

    @cached_property
    def verdict(self) -> bool:
        return not VERDICTS.isdisjoint(self.content)


def points_by_subject(claims: Iterable[Claim], lexicon: Mapping[str, float]) -> list[list[Point]]:
    """For each subject that some whole clause names, its points in the order of their first claims."""
    merged: dict[tuple[str, ...], dict[object, list[Claim]]] = defaultdict(lambda: defaultdict(list))
    for claim in claims:
        # Plain verdicts are pooled: "great" with "excellent", and "awful" with "poor".
        is_verdict = claim.copula and len(claim.gist) == 1 and claim.gist[0] in VERDICTS - _LUKEWARM
        meaning = sign(polarity(claim.predicate, lexicon)) if is_verdict else claim.gist
        merged[claim.about][bool(claim.copula), meaning].append(claim)
    stated = (points.values() for points in merged.values() if not all(c.implied for c in chain(*points.values())))
    return [[_point(alike, lexicon) for alike in points] for points in stated]


def best_opening(points: Sequence[Point]) -> Claim:
    """The claim whose subject and copula serve those that lack them, such as "Rude staff"."""
    stated = (claim for point in points for claim in point.claims if not claim.implied)
    return max(stated, key=lambda claim: (claim.subject[0].norm == "the", bool(claim.copula), claim.determined))


def _point(alike: list[Claim], lexicon: Mapping[str, float]) -> Point:
    """The mildest wording leads, since every source bears it out; then the commonest."""
    counts = Counter(claim.wording for claim in alike)
    ranked = sorted(
        alike, key=lambda c: (-_mildness(c), "so" in c.wording, c.implied, -counts[c.wording], len(c.wording))
    )
    return Point(tuple(ranked), sign(polarity(ranked[0].predicate, lexicon)))


def _mildness(claim: Claim) -> int:
    """Of the mild wordings, "very good" is the nearest to "great" and "excellent"."""
    return (claim.gist[0] in _MILD) * (1 + (claim.wording[0] == "very"))
