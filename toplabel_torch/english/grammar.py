"""The one grammar: named patterns over word classes, in the notation of regular expressions.

`<NN|NNS>` is one word of either class, and a lower-case name stands for its rule. Brackets only group.
"""

import re
from functools import cache

from toplabel_torch.english.word_classes import SYMBOLS

_RULES = """
noun         = <NN|NNS>
adverb       = <RB|DEGREE|TOO|ALSO>
determiner   = <PDT>? <DT|A|THIS|PRP$> <SOME>? | <DEGREE|TOO>? <SOME>
finite       = <BE|HAVE|DO|MD|VBZ|VBP|VBD>
adjective    = <DEGREE|TOO>* <JJ|JJR|JJS>                                   # very noisy
adjectives   = adjective (<,>? <AND>? adjective){0,3}                       # big, clean and bright
compound     = noun{1,4}+ (<POS> adjective? noun{1,3}+)?+                   # the hotel's [front desk]
modifiers    = <CD>? (adjectives | <RB>? <VBN|VBG>)?                        # two [badly cracked] lids
noun_phrase  = (determiner | <NO>)? modifiers compound
pronoun      = <PRP> | <THIS> (?! modifiers noun)
object       = (?> noun_phrase | pronoun) (?! adverb* <NOT>? finite)        # Not the subject of the next clause.
prepositional = <IN|OF|TO> (<VBG> object? | object)                         # after a week
infinitive   = <TO> <VB|BEEN|HAVE|DO> (<RP> | <AND> <VB>)? object?          # to set up

subject      = noun_phrase (<IN|OF> noun_phrase (<AND> noun_phrase)?){0,2} | pronoun
copula       = <BE> | (<HAVE|MD> adverb? <BEEN>)
denial       = adverb? <NOT>                                                # really not
quality      = denial? adverb{0,3} (
                   <JJR|RBR> <JJ>? (<THAN> object)?                         # smaller than a coin
                 | <WORTH> (object | <VBG>)                                 # worth the money
                 | <VBN> object | <VBG> complements                         # charged a fee, not working
                 | (<A> noun)? <JJ|JJS|VBN> (?! noun) <RP>? infinitive?     # easy to clean, a bit small, well made
               )
identity     = denial? adverb? (<A> | <DT> (?= adjective)) modifiers compound (<OF> object)?+    # a waste of money
absence      = <NO> modifiers compound                                      # no hot water
verb_group   = denial? adverb? (
                   <DO|MD> denial? adverb? <VB|VBP|HAVE|DO>                  # does not work
                 | <HAVE> denial? adverb? <VBN|HAVE>                           # has never leaked
                 | <VBZ|VBP|VBD|HAVE>
               )
complements  = <RP|VBG>? object? <RP>? (adverb{0,2} <JJ|JJR|RB|RBR> (?! noun))? infinitive?
action       = verb_group complements                                       # stopped working, makes good coffee
adjuncts     = prepositional{0,3}

joint        = <,>? <AND|BUT> | <,>
opening      = ^ | (?<= <,|.|:|(|AND|BUT|SINCE|THAT|UH>)
closing      = <ALSO|TOO>? (<,|.|:|)|AND|BUT|SINCE|SYM> | <DEGREE> (pronoun | determiner) | $)
"""
_DEFINITION = re.compile(r"^(\w+) *=(.*(?:\n .*)*)", re.MULTILINE)
_NOTATION = re.compile(r"#.*|\(\?(?:P<\w+>|<?[=!]|>)|<(?P<classes>[^>]+)>|(?P<rule>[a-z_]+)|(?P<group>\()|\s+")
RULES = dict(_DEFINITION.findall(_RULES))


@cache
def pattern(expression: str) -> re.Pattern[str]:
    """It matches strings of symbols, in which a line is a text."""
    return re.compile(_expanded(expression), re.MULTILINE)


def _expanded(expression: str) -> str:
    def regex(part: re.Match[str]) -> str:
        if part["classes"]:
            return f"[{''.join(SYMBOLS[name] for name in part['classes'].split('|'))}]"
        if part["rule"]:
            return f"(?:{_expanded(RULES[part['rule']])})"
        return "(?:" if part["group"] else part[0].partition("#")[0].strip()

    return _NOTATION.sub(regex, expression)
