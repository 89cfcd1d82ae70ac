"""The `fused` label: one short clause that joins what several sentences say of the same subject."""

from collections import defaultdict
from collections.abc import Sequence
from math import log1p

import numpy as np

from toplabel_torch.english.stopwords import NEGATORS, is_content
from toplabel_torch.labelers.barawi.extractive import LABELS
from toplabel_torch.labelers.fused.implied import implied
from toplabel_torch.labelers.fused.letters import spell
from toplabel_torch.labelers.fused.points import Clause, Point, clauses, lender, points_by_subject
from toplabel_torch.labelers.fused.statements import Statement, statements
from toplabel_torch.labelers.fused.usage import Usage, tokens
from toplabel_torch.labelers.sentence import sentence
from toplabel_torch.records import Cluster, Label, Sentence, Topic
from toplabel_torch.resources.vectors import unit, word_vectors
from toplabel_torch.settings import Settings

SENTENCES = 400
SUBJECTS = 12
SHORTLIST = 12
SOURCES_A_POINT = 4
MENTIONS = 3  # A point that one sentence makes needs this many that use its words.
ON_TOPIC = 0.35  # The least cosine between a label and the centre of its cluster.
SAME_POINT = 0.6  # The cosine above which a label starts to repeat another topic's.
_POLARITIES = {"positive": 1, "negative": -1}

Scored = tuple[float, Label]


def fused(clusters: Sequence[Cluster], settings: Settings) -> list[list[Label]]:
    """Earlier topics choose first. A cluster with no good clause gets its `sentence` labels."""
    members = [_members(cluster) for cluster in clusters]
    usage = Usage(member.text for group in members for member in group)
    taken: list[str] = []
    labels = []
    for cluster, group in zip(clusters, members, strict=True):
        scored = _Ranker(cluster, group, usage).shortlist(taken) if group else []
        if settings.neural and scored:
            from toplabel_torch.labelers.fused.checking import checked

            scored = checked(scored, {member.id: member.text for member in group}, settings)
        labels.append([label for _, label in scored[:LABELS]])
        if isinstance(cluster, Topic) and scored:
            taken.append(scored[0][1].text.lower())
    left = [at for at, found in enumerate(labels) if not found and members[at]]
    for at, quoted in zip(left, sentence([clusters[at] for at in left], settings), strict=True):
        labels[at] = quoted
    return labels


def _members(cluster: Cluster) -> list[Sentence]:
    """Distinct sentences, so that a copy is no support. A large unranked cluster is sampled evenly."""
    distinct: dict[str, Sentence] = {}
    for member in cluster.sentences:
        distinct.setdefault(member.text.lower(), member)
    step = 1 if isinstance(cluster, Topic) else -(-len(distinct) // SENTENCES) or 1
    return [*distinct.values()][::step][:SENTENCES]


def _stems(words: Sequence[str]) -> set[str]:
    return {word.removesuffix("s") for word in words if is_content(word)}


class _Ranker:
    """Scores the clauses that can be made from one cluster."""

    def __init__(self, cluster: Cluster, members: Sequence[Sentence], usage: Usage) -> None:
        self.members, self.usage = members, usage
        self.topic = cluster if isinstance(cluster, Topic) else None
        self.polarity = _POLARITIES.get(self.topic.sentiment, 0) if self.topic else 0
        self.words = {member.id: tokens(member.text.lower()) for member in members}
        self.holders: dict[str, set[int]] = defaultdict(set)
        for source, words in self.words.items():
            for stem in _stems(words):
                self.holders[stem].add(source)
        asserting = (member.id for member in members if spell(member.text).letters)
        self.negated = {source: not NEGATORS.isdisjoint(self.words[source]) for source in asserting}
        said = [statement for member in members for statement in (*statements(member), *implied(member))]
        self.groups = points_by_subject(said, usage.leanings)
        most = max(map(len, self.holders.values()), default=1)
        self.weights = {stem: (len(ids) / most) ** 0.5 for stem, ids in self.holders.items() if len(ids) > 1}
        self.centre = unit(unit(word_vectors([member.text.lower() for member in members])).sum(0))

    def shortlist(self, taken: Sequence[str]) -> list[Scored]:
        made = [clause for points, named in self._subjects() for clause in clauses(points, named)]
        labelled = [(clause, label) for clause in made if (label := self._label(clause))]
        if not labelled:
            return []
        vectors = unit(word_vectors([label.text.lower() for _, label in labelled]))
        typicality = vectors @ self.centre
        scores = np.array([self._score(clause) for clause, _ in labelled]) + typicality
        if self.topic and taken:
            scores -= 2 * np.maximum((vectors @ unit(word_vectors(taken)).T).max(1) - SAME_POINT, 0)
        order = [i for i in np.argsort(-scores, kind="stable") if typicality[i] >= ON_TOPIC]
        fresh = [i for i in order if not (self.topic and labelled[i][1].text.lower() in taken)]
        return [(float(scores[i]), labelled[i][1]) for i in fresh[:SHORTLIST]]

    def _subjects(self) -> list[tuple[list[Point], Statement]]:
        """The most promising subjects, best first, each with its points and the statement that names it."""
        groups = [
            (fitting, lender(points))
            for points in self.groups
            if (fitting := sorted(filter(self._fits, points), key=self._promise, reverse=True))
        ]
        return sorted(groups, key=lambda group: self._promise(group[0][0]), reverse=True)[:SUBJECTS]

    def _fits(self, point: Point) -> bool:
        if all(statement.implied for statement in point.statements) and not self._predicative(point):
            return False
        return bool(point.content) and point.polarity * self.polarity >= 0

    def _predicative(self, point: Point) -> bool:
        """Whether an adjective seen only before its noun can follow a copula, as "front" and "main" cannot."""
        return not point.usual.pronoun and bool(point.polarity) and self.usage.follows_copula(point.usual.predicate[-1])

    def _backers(self, point: Point) -> tuple[int, ...]:
        """The point's sources, then the sentences that use its words and its subject's last, however they put it."""
        stems = _stems((*point.usual.subject[-1:], *point.content))
        echoes = set.intersection(*(self.holders[stem] for stem in stems))
        alike = (source for source in sorted(echoes) if self.negated.get(source) == point.usual.negated)
        return tuple(dict.fromkeys((*point.sources, *alike)))

    def _mentions(self, point: Point) -> int:
        return len(self._backers(point))

    def _backed(self, point: Point) -> bool:
        return len(point.sources) > 1 or self._mentions(point) >= MENTIONS

    def _promise(self, point: Point) -> float:
        subject = point.usual.subject
        return self._coverage((*subject, *point.content)) + self._focus(subject) + 0.1 * log1p(self._mentions(point))

    def _focus(self, subject: Sequence[str]) -> float:
        """A label is best when its subject is the thing that the cluster keeps naming."""
        weights = [self.weights.get(stem, 0.0) for stem in sorted(_stems(subject))]
        return 0.4 * max(weights, default=0.0)

    def _coverage(self, words: Sequence[str]) -> float:
        """Like an F-score: it rises with each word that the cluster repeats, and falls with each that it does not."""
        stems = _stems(words)
        return 2 * sum(self.weights.get(stem, 0.0) for stem in sorted(stems)) / (len(stems) + 4)

    def _score(self, clause: Clause) -> float:
        support = [(len(point.sources) + self._mentions(point)) / 2 for point in clause.points]
        return (
            self._coverage(clause.words)
            + self._focus(clause.opening.subject)
            + 0.1 * sum(map(log1p, support)) / len(support)
            + 0.05 * self.usage.fluency(clause.words)
            + (0.2 * (len(support) > 1) + 0.3 * clause.gathers) * min(min(support) / 2, 1)
            - 0.2 * sum(not self._backed(point) for point in clause.points)
            + 0.04 * any(point.polarity for point in clause.points)
            - 0.08 * (not clause.opening.determined)
            - 0.01 * max(len(clause.words) - 8, 0)
        )

    def _label(self, clause: Clause) -> Label | None:
        """None for a clause that lacks backing or its topic's polarity, or whose "and" has no source."""
        if self.polarity and not any(point.polarity for point in clause.points):
            return None
        backing = [source for point in clause.points for source in point.sources]
        needed = [clause.opening.source, *(point.usual.source for point in clause.points)]
        sources = [*needed, *(source for point in clause.points for source in point.sources[:SOURCES_A_POINT])]
        for joint in sorted({"and", ","}.intersection(clause.words)):
            lenders = [source for source in sources + backing if joint in self.words[source]]
            if not lenders and joint == "and":
                return None
            sources += lenders[:1]
        if len(set(backing)) < 2:
            if not all(self._backed(point) and point.echoable for point in clause.points):
                return None
            sources += [source for point in clause.points for source in self._backers(point)[:MENTIONS]]
        return Label(self.usage.write(clause.words), tuple(dict.fromkeys(sources)), "fused")
