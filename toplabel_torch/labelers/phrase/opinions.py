"""What a cluster of review sentences says: its short opinions, ranked by how many of its members agree."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import log

import numpy as np

from toplabel_torch.english.polarity import CLEAR, VERDICTS, polarity
from toplabel_torch.english.similarity import text_vectors
from toplabel_torch.english.statements import statements
from toplabel_torch.english.stems import term
from toplabel_torch.english.tokens import norms
from toplabel_torch.english.words import Words, join
from toplabel_torch.labelers.mehdad.passages import Phrase
from toplabel_torch.labelers.phrase.wording import wordings
from toplabel_torch.records import SIGNS, Cluster, Sentence, Topic
from toplabel_torch.resources.vectors import unit

SHORTLIST = 30
TOP_WORDS = 6
TYPICAL_MEMBERS = 200  # A topic's phrases come from this many.
MAX_SENTENCES = 1000  # An even sample of this many shows a larger cluster's common opinions.


def opinions(cluster: Cluster, lexicon: Mapping[str, float]) -> list[Phrase]:
    """Best first, in the commonest wording of each."""
    members = cluster.sentences[:: 1 + len(cluster.sentences) // MAX_SENTENCES]
    found = _extract(members[:TYPICAL_MEMBERS] if isinstance(cluster, Topic) else members)
    if not found:
        return []
    holders = defaultdict(set)
    for place, member in enumerate(members):
        for each in map(term, norms(member.text)):
            holders[each].add(place)

    usual = [max(own, key=lambda words: len(own[words])) for own in found.values()]
    centre = unit(text_vectors(member.text for member in members[:100]).sum(0))
    scores = 3 * text_vectors(map(join, usual)) @ centre
    top_terms = [term(word.split()[-1]) for word in cluster.words] if isinstance(cluster, Topic) else []
    for at, (terms, own) in enumerate(found.items()):
        # A member that holds all of a phrase's words backs it, as "very friendly desk staff" does "friendly staff".
        backing = len(set.intersection(*(holders[each] for each in terms)))
        on_subject = max(len(holders[each]) for each in terms - {"not"}) / len(members)
        scores[at] += 0.6 * log(sum(map(len, own.values()))) + 0.4 * log(backing + 1) + 0.5 * log(on_subject + 0.01)
        scores[at] += 0.5 * (not terms.isdisjoint(top_terms[:TOP_WORDS]))
        scores[at] += 1.5 * len(terms.intersection(top_terms)) / len(terms - {"not"})

    wanted, groups = SIGNS[cluster.sentiment] if isinstance(cluster, Topic) else None, [*found.values()]
    phrases = (
        Phrase(usual[at], tuple(groups[at][usual[at]]), float(scores[at]) + _stance(usual[at], wanted, lexicon))
        for at in np.argsort(-scores, kind="stable")[: 4 * SHORTLIST]
    )
    return sorted(phrases, key=lambda phrase: -phrase.score)[:SHORTLIST]


def _extract(members: Sequence[Sentence]) -> dict[frozenset[str], dict[Words, list[int]]]:
    """For each set of terms, its wordings and where they were said."""
    found: dict[frozenset[str], dict[Words, list[int]]] = defaultdict(lambda: defaultdict(list))
    for member, said in zip(members, statements(member.text for member in members), strict=True):
        for words in dict.fromkeys(words for statement in said for words in wordings(statement)):
            if len(terms := frozenset(term(word.norm) for word in words) - {""}) > 1:
                found[terms][words].append(member.id)
    return found


def _stance(words: Words, wanted: int | None, lexicon: Mapping[str, float]) -> float:
    """Best is a clear, specific opinion of the wanted sign. A plain cluster wants either sign."""
    praise, classes = polarity(words, lexicon), [word.tag[:2] for word in words]
    agreement = abs(praise) if wanted is None else praise * wanted if wanted else -abs(praise)
    verdict = any(word.norm in VERDICTS or word.norm == "with" for word in words)
    subjectless = verdict and {"NN", "VB"}.isdisjoint(classes)  # "too bad"
    negated = any(word.negated for word in words)
    # A verb with an object, or with no subject, more often tells the story than the opinion.
    story = "VB" in classes[: 1 + (classes[0] == "RB")] and not negated and words[1].tag not in ("VBG", "VBN")
    cut_short = negated and classes[-1] == "VB" and "NN" not in classes  # "does not stay"
    return 2.5 * min(agreement / CLEAR, 1) - 1.1 * verdict - 2 * subjectless - 0.9 * story - 0.4 * cut_short
