"""Which pairs of phrases to ask an entailment classifier about."""

from collections.abc import Callable, Iterable, Sequence
from itertools import permutations

from toplabel_torch.labelers.mehdad.passages import Phrase, says_something
from toplabel_torch.resources.wordnet import Sense, part_of_speech, senses

Entails = Callable[[list[tuple[str, str]]], Iterable[bool]]


def related_pairs(pool: Sequence[Phrase]) -> list[tuple[str, str]]:
    """The (premise, hypothesis) pairs worth a classifier's time: they share a word or concept, and agree on "not"."""
    about = [(phrase, _concepts(phrase, 1), _concepts(phrase, 0)) for phrase in pool]
    return [
        (premise.text, hypothesis.text)
        for (premise, implied, _), (hypothesis, _, named) in permutations(about, 2)
        if premise.negated == hypothesis.negated and (premise.content & hypothesis.content or implied & named)
    ]


def _concepts(phrase: Phrase, steps_up: int) -> set[Sense]:
    words = filter(says_something, phrase.words)
    named = {sense for word in words for sense in senses(word.norm, part_of_speech(word.tag))[:1]}
    return {above for sense in named for above, steps in sense.ancestors.items() if steps <= steps_up}
