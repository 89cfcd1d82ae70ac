"""The parser's statements that can be lifted out of their sentence and keep their meaning."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from toplabel_torch.english.grammar import pattern
from toplabel_torch.english.parser import Form
from toplabel_torch.english.statements import Statement, statements
from toplabel_torch.english.stopwords import word_set
from toplabel_torch.english.word_classes import class_of, symbols
from toplabel_torch.english.words import Word, Words
from toplabel_torch.records import Sentence

MAX_WORDS = 45  # A longer sentence is too easily misread.

# These refer to something outside the clause.
_REFERRING = word_set(
    "again all another as both either else even first former he her here him his instead last latest latter less more"
    " neither next now one ones only other rest same second she still such that them then there those you"
)
_SINGULAR_VERBS, _PLURAL_VERBS = word_set("is was has does 's"), word_set("are were have do")
_SHORT_TIMES = word_set("day days week weeks month months year years use uses")
_IT, _IS = (Word.of("it", "PRP"),), (Word.of("is", "VBZ"),)

_SIMPLE_SUBJECT = pattern("<DT|THIS|PRP$>? <JJ>? noun{1,3} (<OF|IN> <DT|THIS|PRP$> noun{1,2})? | pronoun")
_OPENS_CLAUSE = pattern("^ (<,|.|:|AND|BUT|ALSO>* (<RB> <,>)?) $ | finite .* <,|.|:|AND|BUT|SINCE> $")
_TAKES_IT_BACK = pattern("<,>? <BUT> (<RB|IN|NOT|WHEN>)")  # "It is quiet, but only at noon."
_EMPTY_IT = pattern("<TO> <VB> .* object")  # "It is hard to open the lid."


@dataclass(frozen=True)
class Claim:
    """With no `copula`, the predicate holds its own verb."""

    subject: Words
    copula: Words
    predicate: Words
    negated: bool
    source: int
    implied: bool = False  # The sentence lacks the subject or the copula, so a label cannot take them from it.

    @cached_property
    def about(self) -> tuple[str, ...]:
        """Equal for claims whose predicates may share a subject."""
        name = tuple(word.norm for word in self.subject)
        if self.pronoun:
            return ({"this": "it", "these": "they"}.get(name[0], name[0]),)
        name = name[self.determined :]
        # "The size of the screen" is "the screen size".
        return (*name[3:], name[0]) if name[1:3] == ("of", "the") else name[:-2] if "this" in name[1:] else name

    @property
    def pronoun(self) -> bool:
        return len(self.subject) == 1 and self.determined

    @property
    def determined(self) -> bool:
        return self.subject[0].tag in ("DT", "PRP", "PRP$")

    @property
    def past(self) -> bool:
        return any(word.tag == "VBD" for word in self.copula or self.predicate)

    @cached_property
    def wording(self) -> tuple[str, ...]:
        return tuple(word.norm for word in self.predicate)

    @cached_property
    def gist(self) -> tuple[str, ...]:
        """The predicate without its intensifiers: equal for claims that make the same point."""
        return tuple(word.norm for word in self.predicate if class_of(word.norm, word.tag) != "DEGREE")


def claims(sentences: Sequence[Sentence]) -> list[Claim]:
    short = [sentence for sentence in sentences if sentence.text.count(" ") < MAX_WORDS]
    parsed = zip(short, statements(sentence.text for sentence in short), strict=True)
    return [
        claim for sentence, found in parsed for each in found if _is_safe(each) for claim in _claims(each, sentence.id)
    ]


def _is_safe(statement: Statement) -> bool:
    said = statement.predicate + statement.adjuncts
    subject = [word.norm for word in statement.subject]
    return (
        statement.stands_alone
        and statement.complete
        and statement.form != Form.ABSENCE
        and _REFERRING.isdisjoint([*subject, *(word.norm for word in said)])
        and not _TAKES_IT_BACK.match(symbols(statement.after))
        # Out of its sentence, the "it" of "The pan made it easy" points at nothing.
        and (subject in (["i"], ["we"]) or all(word.norm != "it" for word in said))
        and not (subject == ["it"] and statement.copula and _EMPTY_IT.search(symbols(said)))
    )


def _claims(statement: Statement, source: int) -> Iterator[Claim]:
    form, subject, copula, predicate, adjuncts, _, negated, _, before, _ = statement
    if form == Form.ATTRIBUTE:
        yield Claim(subject, _IS, predicate, negated, source, implied=True)
        return
    if subject and not _SIMPLE_SUBJECT.fullmatch(symbols(subject)):
        return
    # A pronoun, spoken or left out, stands for whatever the sentence has just named.
    if not any(map(_is_noun, subject)) and any(map(_is_noun, before)):
        return
    verb = next((word for word in (*copula, *predicate) if word.tag[:2] in ("VB", "MD")), None)
    whole = bool(subject and verb and _agree(subject, verb) and _OPENS_CLAUSE.search(symbols(before)))
    if form == Form.ACTION and subject and not whole:
        return
    subject, copula = subject or _IT, () if form == Form.ACTION else copula or _IS
    if copula and copula[0].norm == "'s":
        copula = _IS
    # A lone verb has usually lost its object: "I washed and dried it".
    if copula or len(predicate + adjuncts) > 1:
        yield Claim(subject, copula, predicate + adjuncts, negated, source, not whole)
    # What broke after a week and what broke after a year both broke.
    if adjuncts and adjuncts[0].norm in ("after", "within") and adjuncts[-1].norm in _SHORT_TIMES and not negated:
        yield Claim(subject, copula, predicate, negated, source, not whole)


def _is_noun(word: Word) -> bool:
    return word.tag.startswith("NN")


def _agree(subject: Words, verb: Word) -> bool:
    head = subject[next((at for at, word in enumerate(subject) if word.tag == "IN"), 0) - 1]
    if head.norm == "i":
        return verb.tag != "VBZ" and verb.norm not in ("are", "were")
    plural = head.tag in ("NNS", "NNPS") or head.norm in ("we", "they", "these")
    if verb.tag == "VBZ" or verb.norm in _SINGULAR_VERBS:
        return not plural
    return plural or not (verb.tag in ("VBP", "VB") or verb.norm in _PLURAL_VERBS)
