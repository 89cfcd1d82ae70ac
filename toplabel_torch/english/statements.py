"""The parser's statements as objects, for code that reads a few sentences closely."""

from collections.abc import Iterable
from typing import NamedTuple

from toplabel_torch.english.moods import Mood
from toplabel_torch.english.parser import Form, parse
from toplabel_torch.english.stopwords import NEGATORS
from toplabel_torch.english.words import Words, read_all


class Statement(NamedTuple):
    """One thing said of one subject. `Parse` explains the fields."""

    form: Form
    subject: Words
    copula: Words
    predicate: Words
    adjuncts: Words
    complete: bool
    negated: bool
    mood: Mood
    before: Words  # What the text has before the statement,
    after: Words  # and after it.

    @property
    def stands_alone(self) -> bool:
        """Whether its own words say what the writer holds: not so in "I don't think it is clean", or in a wish."""
        own_negator = any(word.norm in NEGATORS for word in self.predicate)
        denied_outside = any(word.negated for word in self.subject) and self.form != Form.ABSENCE
        if self.form == Form.ATTRIBUTE and not self.complete:  # "Clean rooms were not to be found."
            denied_outside |= any(word.norm in NEGATORS for word in self.after[:3])
        return self.mood == Mood.ASSERTED and not denied_outside and (own_negator or not self.negated)


def statements(texts: Iterable[str]) -> list[list[Statement]]:
    """Each text's statements, in reading order."""
    tokens, tags, words = read_all(texts)
    found: list[list[Statement]] = [[] for _ in words]
    for text, form, *spans, complete, negated, mood in zip(
        *(column.tolist() for column in parse(tokens, tags)), strict=True
    ):
        own, first = words[text], int(tokens.offsets[text])
        subject, copula, predicate, adjuncts = (own[start - first : end - first] for start, end in spans)
        before, after = own[: min(start for start, _ in spans) - first], own[spans[-1][1] - first :]
        found[text].append(
            Statement(Form(form), subject, copula, predicate, adjuncts, complete, negated, Mood(mood), before, after)
        )
    return found
