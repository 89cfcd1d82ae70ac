"""The names of products and companies, which must not decide what a clause is about."""

import json
from collections import Counter
from functools import cache
from pathlib import Path

from toplabel_torch.english.stopwords import is_content
from toplabel_torch.english.tagger import is_known
from toplabel_torch.english.tokens import is_address, norms, split
from toplabel_torch.models.opinions.clauses import Clauses

SUBJECTS = Path(__file__).parents[2] / "data" / "subjects.json"
SAMPLE = 15_000
MIN_USES = 3


@cache
def usual_subjects() -> dict[str, int]:
    """Names that subjects have in reports, each with the number of training domains that used it."""
    return json.loads(SUBJECTS.read_bytes())


def proper_names(clauses: Clauses) -> frozenset[str]:
    """The words that the corpus mostly capitalises inside a sentence, and the unusual words in its groups' names."""
    capitals, uses = Counter[str](), Counter[str]()
    for tokens in map(split, clauses.texts(slice(SAMPLE))):
        inner = [token for token in tokens[1:] if is_content(token.norm)]
        marked = [token.norm for token in inner if token.text[0].isupper() and not token.text.isupper()]
        if 2 * len(marked) <= len(inner):  # Not a headline.
            capitals.update(marked)
            uses.update(token.norm for token in inner)
    names = {word for word, count in capitals.items() if count >= MIN_USES and 2 * count > uses[word]}
    in_groups = {word for group in clauses.corpus.reviews["group"].dropna().unique() for word in norms(group)}
    names |= {
        word for word in in_groups if is_content(word) and not is_known(word.removesuffix("s")) and not is_known(word)
    }
    # "Bluetooth" has a capital, and is a subject all the same.
    return frozenset(names - {word for subject in usual_subjects() for word in norms(subject)})


def is_hidden(norm: str, names: frozenset[str]) -> bool:
    return norm in names or is_address(norm)
