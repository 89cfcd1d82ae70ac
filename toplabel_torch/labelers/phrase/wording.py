"""A statement as a short phrase: "the staff were very friendly" becomes "friendly staff"."""

from collections.abc import Iterator

from toplabel_torch.english.grammar import pattern
from toplabel_torch.english.parser import Form
from toplabel_torch.english.statements import Statement
from toplabel_torch.english.stopwords import word_set
from toplabel_torch.english.word_classes import class_of, symbols
from toplabel_torch.english.words import Word, Words

_FILLERS = word_set("actually also definitely even ever just simply still")
# These make a phrase that says nothing by itself: "first time", "whole thing".
_EMPTY = word_set(
    "able anything bit due entire everything first last little lot lots next nothing ok okay one only second something"
    " sure thing things third way whole"
)

_HEAD = pattern("(determiner | <NO>)? modifiers (noun+ <POS> adjective?)? (?P<head> noun{1,2}) (?= $ | <IN>)")
_PLAIN_ADJECTIVE = pattern("<JJ|JJS>")
_AFTER_SUBJECT = pattern(
    """<NOT|TOO> <JJ|VBN|VBG> | <RB>? <VBN> <RP>?                   # lid not watertight, hinge badly cracked
     | (<DO|MD>? <NOT>) <VB|VBP|VBZ|VBD> <RP>?                      # battery does not last
     | <VBZ|VBP|VBD> <VBG|RP|JJ|RB>?                                # lid leaks, battery drains fast"""
)
_BY_ITSELF = pattern(
    """(<NOT|TOO> <JJ|VBN> | <RB> <VBN>)                            # too noisy, well made
     | <NOT>? <TOO>? <JJ> <TO> <VB> <RP>?                           # easy to clean
     | <NOT>? <JJ|VBN> <IN> determiner noun{1,2}                    # happy with this purchase
     | <NOT>? <RB>? <WORTH> (determiner? noun{1,2} | <VBG>)         # not worth the money
     | <JJ>? noun <OF|IN> noun{1,2}                                 # waste of money
     | <NOT> <A>? <JJ> noun{1,2}                                    # not a sturdy tarp
     | (<DO|MD>? <NOT>) <VB|VBP|VBZ|VBD> <RP>?                      # does not work
     | (<DO|MD>? <NOT>)? <RB>? <VB|VBP|VBZ|VBD> (<VBG> <RP>? | <JJ|RB|RP> | <RP>? determiner? <JJ>? noun{1,2})"""
)


def wordings(statement: Statement) -> Iterator[Words]:
    """None for what is wished, asked or supposed, or is denied from outside."""
    if statement.stands_alone:
        for words in _wordings(statement):
            if all(map(_is_telling, words)):
                yield tuple(Word(word.norm, word.norm, word.tag, True, word.negated) for word in words)


def _wordings(statement: Statement) -> Iterator[Words]:
    form, predicate = statement.form, _bare(statement.predicate)
    if form == Form.ABSENCE:
        yield predicate + _bare(statement.subject)
        return
    named = _HEAD.match(symbols(statement.subject))
    head = statement.subject[slice(*named.span("head"))] if named else ()
    if form == Form.IDENTITY and predicate[0].norm in ("a", "an", "the"):
        predicate = predicate[1:]
    if head and _PLAIN_ADJECTIVE.fullmatch(symbols(predicate)):
        yield predicate + head
    ends_here = statement.complete or statement.adjuncts or pattern("<WHEN>").match(symbols(statement.after))
    if head and ends_here and _AFTER_SUBJECT.fullmatch(symbols(predicate)):
        yield head + predicate
    for words in dict.fromkeys([predicate, predicate + _bare(statement.adjuncts)]):
        if _BY_ITSELF.fullmatch(symbols(words)) and (ends_here or words[-1].tag[:2] != "VB"):
            yield words


def _bare(words: Words) -> Words:
    return tuple(word for word in words if word.norm not in _FILLERS and class_of(word.norm, word.tag) != "DEGREE")


def _is_telling(word: Word) -> bool:
    return not word.tag.startswith("NNP") and (word.norm not in _EMPTY or word.tag.startswith("VB"))
