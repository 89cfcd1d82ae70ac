"""The `fused` label: one short clause that joins what several sentences say of the same subject."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import log1p

import numpy as np

from toplabel_torch.english.lexicon import lexicon_for
from toplabel_torch.english.moods import Mood, moods
from toplabel_torch.english.similarity import text_vectors
from toplabel_torch.english.stems import stem
from toplabel_torch.english.stopwords import NEGATORS, is_content
from toplabel_torch.english.tokens import Tokens, norms
from toplabel_torch.labelers.fused.claims import Claim, claims
from toplabel_torch.labelers.fused.joining import Fusion, fusions
from toplabel_torch.labelers.fused.points import Point, best_opening, points_by_subject
from toplabel_torch.labelers.fused.usage import Usage
from toplabel_torch.labelers.quoting import LABELS
from toplabel_torch.labelers.repeats import repetition
from toplabel_torch.labelers.sentence import sentence
from toplabel_torch.records import SIGNS, Cluster, Label, Sentence, Topic
from toplabel_torch.resources.vectors import unit
from toplabel_torch.settings import Settings

SENTENCES = 400
SUBJECTS = 12
SHORTLIST = 12
SOURCES_A_POINT = 4
MENTIONS = 3  # A point that one sentence makes needs this many that use its words.
ON_TOPIC = 0.35  # The least cosine between a label and the centre of its cluster.
REPEAT_COST = 0.9

Scored = tuple[float, Label]


def fused(clusters: Sequence[Cluster], settings: Settings) -> list[list[Label]]:
    """Earlier topics choose first. A cluster with no good clause gets its `sentence` labels."""
    members = [_members(cluster) for cluster in clusters]
    usage = Usage(member.text for group in members for member in group)
    lexicon, taken = lexicon_for(settings), list[str]()
    labels = []
    for cluster, group in zip(clusters, members, strict=True):
        scored = _Ranker(cluster, group, usage, lexicon).shortlist(taken) if group else []
        if settings.neural and scored:
            from toplabel_torch.labelers.fused.checking import checked

            scored = checked(scored, {member.id: member.text for member in group}, settings)
        labels.append([label for _, label in scored[:LABELS]])
        if isinstance(cluster, Topic) and scored:
            taken.append(scored[0][1].text)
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


def _stems(words: Iterable[str]) -> set[str]:
    return {stem(word) for word in words if is_content(word)}


class _Ranker:
    """Scores the fusions that can be made from one cluster."""

    def __init__(
        self, cluster: Cluster, members: Sequence[Sentence], usage: Usage, lexicon: Mapping[str, float]
    ) -> None:
        self.usage, self.polarity = usage, SIGNS[cluster.sentiment] if isinstance(cluster, Topic) else 0
        self.words = {member.id: norms(member.text) for member in members}
        self.holders: dict[str, set[int]] = defaultdict(set)
        for source, words in self.words.items():
            for root in _stems(words):
                self.holders[root].add(source)
        tokens = Tokens.of([*self.words.values()])
        hedged = set(np.repeat([*self.words], np.diff(tokens.offsets))[moods(tokens) != Mood.ASSERTED].tolist())
        self.negated = {id: not NEGATORS.isdisjoint(words) for id, words in self.words.items() if id not in hedged}
        self.groups = points_by_subject(claims(members), lexicon)
        most = max(map(len, self.holders.values()), default=1)
        self.weights = {root: (len(ids) / most) ** 0.5 for root, ids in self.holders.items() if len(ids) > 1}
        self.centre = unit(text_vectors(member.text for member in members).sum(0))

    def shortlist(self, taken: Sequence[str]) -> list[Scored]:
        made = [fusion for points, opening in self._subjects() for fusion in fusions(points, opening)]
        labelled = [(fusion, label) for fusion in made if (label := self._label(fusion)) and label.text not in taken]
        if not labelled:
            return []
        texts = [label.text for _, label in labelled]
        typicality = text_vectors(texts) @ self.centre
        scores = np.array([self._score(fusion) for fusion, _ in labelled]) + typicality
        scores -= REPEAT_COST * repetition(texts, taken)
        order = [i for i in np.argsort(-scores, kind="stable") if typicality[i] >= ON_TOPIC]
        return [(float(scores[i]), labelled[i][1]) for i in order[:SHORTLIST]]

    def _subjects(self) -> list[tuple[list[Point], Claim]]:
        """The most promising subjects, best first, each with its points and the claim that names it."""
        groups = [
            (fitting, best_opening(points))
            for points in self.groups
            if (fitting := sorted(filter(self._fits, points), key=self._promise, reverse=True))
        ]
        return sorted(groups, key=lambda group: self._promise(group[0][0]), reverse=True)[:SUBJECTS]

    def _fits(self, point: Point) -> bool:
        if all(claim.implied for claim in point.claims) and not self._predicative(point):
            return False
        return bool(point.content) and point.polarity * self.polarity >= 0

    def _predicative(self, point: Point) -> bool:
        """Whether an adjective seen only before its noun can follow a copula, as "front" and "main" cannot."""
        return not point.usual.pronoun and bool(point.polarity) and self.usage.follows_copula(point.usual.wording[-1])

    def _backers(self, point: Point) -> tuple[int, ...]:
        """The point's sources, then the sentences that use its words and its subject's last, however they put it."""
        stems = _stems((point.usual.subject[-1].norm, *point.content))
        holders = set.intersection(*(self.holders[root] for root in stems))
        alike = (source for source in sorted(holders) if self.negated.get(source) == point.usual.negated)
        return tuple(dict.fromkeys((*point.sources, *alike)))

    def _mentions(self, point: Point) -> int:
        return len(self._backers(point))

    def _backed(self, point: Point) -> bool:
        return len(point.sources) > 1 or self._mentions(point) >= MENTIONS

    def _promise(self, point: Point) -> float:
        subject = point.usual.about
        return self._coverage((*subject, *point.content)) + self._focus(subject) + 0.1 * log1p(self._mentions(point))

    def _focus(self, subject: Sequence[str]) -> float:
        """A label is best when its subject is the thing that the cluster keeps naming."""
        weights = [self.weights.get(root, 0.0) for root in sorted(_stems(subject))]
        return 0.4 * max(weights, default=0.0)

    def _coverage(self, words: Sequence[str]) -> float:
        """Like an F-score: it rises with each word that the cluster repeats, and falls with each that it does not."""
        stems = _stems(words)
        return 2 * sum(self.weights.get(root, 0.0) for root in sorted(stems)) / (len(stems) + 4)

    def _score(self, fusion: Fusion) -> float:
        support = [(len(point.sources) + self._mentions(point)) / 2 for point in fusion.points]
        return (
            self._coverage(fusion.words)
            + self._focus(fusion.opening.about)
            + 0.1 * sum(map(log1p, support)) / len(support)
            + 0.05 * self.usage.fluency(fusion.words)
            + (0.2 * (len(support) > 1) + 0.3 * fusion.gathers) * min(min(support) / 2, 1)
            - 0.2 * sum(not self._backed(point) for point in fusion.points)
            + 0.04 * any(point.polarity for point in fusion.points)
            - 0.08 * (not fusion.opening.determined)
            - 0.01 * max(len(fusion.words) - 8, 0)
        )

    def _label(self, fusion: Fusion) -> Label | None:
        """None for a fusion that lacks backing or its topic's polarity, or whose "and" has no source."""
        if self.polarity and not any(point.polarity for point in fusion.points):
            return None
        backing = [source for point in fusion.points for source in point.sources]
        needed = [fusion.opening.source, *(point.usual.source for point in fusion.points)]
        sources = [*needed, *(source for point in fusion.points for source in point.sources[:SOURCES_A_POINT])]
        for joint in sorted({"and", ","}.intersection(fusion.words)):
            users = [source for source in sources + backing if joint in self.words[source]]
            if not users and joint == "and":
                return None
            sources += users[:1]
        if len(set(backing)) < 2:
            if not all(self._backed(point) and point.shown_by_its_words for point in fusion.points):
                return None
            sources += [source for point in fusion.points for source in self._backers(point)[:MENTIONS]]
        return Label(self.usage.write(fusion.words), tuple(dict.fromkeys(sources)), "fused")
