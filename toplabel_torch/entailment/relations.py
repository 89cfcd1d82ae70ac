"""The stems that WordNet's relations lead to from a phrase's senses."""

from collections.abc import Iterable
from functools import cache

from toplabel_torch.english.stems import stem
from toplabel_torch.entailment.terms import Phrase
from toplabel_torch.resources.wordnet import Sense

HYPERNYM_EDGES = 3
RELATIONS = ("synonyms", "antonyms", "hypernyms", "hyponyms", "meronyms", "verb_relations", "paraphrases")


def related(phrase: Phrase, *relations: str) -> frozenset[str]:
    senses = [term.sense for term in phrase.terms if term.sense]
    return frozenset().union(*(neighbours(sense)[relation] for sense in senses for relation in relations))


@cache
def neighbours(sense: Sense) -> dict[str, frozenset[str]]:
    similar = (sense, *sense.similar_tos)
    found: tuple[Iterable[Sense], ...] = (
        similar,
        [opposite for each in similar for opposite in each.antonyms],
        [above for above, edges in sense.ancestors.items() if 0 < edges <= HYPERNYM_EDGES],
        sense.hyponyms,
        sense.meronyms,
        (*sense.entailments, *sense.causes, *sense.verb_groups),
        sense.derivations,
    )
    return {
        relation: frozenset(stem(lemma.lower()) for each in senses for lemma in each.lemmas if " " not in lemma)
        for relation, senses in zip(RELATIONS, found, strict=True)
    }
