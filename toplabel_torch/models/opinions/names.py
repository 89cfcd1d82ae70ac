"""The names of products and companies, which must not decide what a clause is about."""

import json
from collections import Counter
from functools import cache
from pathlib import Path

from toplabel_torch.english.stopwords import is_content
from toplabel_torch.english.tagger import is_known
from toplabel_torch.english.tokens import is_address, norms, split
from toplabel_torch.models.judges.bundled import judge_texts
from toplabel_torch.models.opinions.clauses import Clauses

SUBJECTS = Path(__file__).parents[2] / "data" / "subjects.json"
SAMPLE = 15_000
GENERIC_DOMAINS = 4
MIN_USES = 3
SHORT_NAME = 3
SAME_SUBJECT = 0.8


@cache
def usual_subjects() -> dict[str, int]:
    """Names that subjects have in reports, each with the number of training domains that used it."""
    return json.loads(SUBJECTS.read_bytes())


def how_usual(subject: str) -> float:
    """From 0 for a name that no training domain used, toward 1 for one that many did."""
    domains = usual_subjects().get(subject, 0)
    return domains / (domains + 0.4)


def is_generic(subject: str) -> bool:
    """Whether it suits almost any domain, as "Price" does."""
    return usual_subjects().get(subject, 0) >= GENERIC_DOMAINS


def proper_names(clauses: Clauses) -> frozenset[str]:
    """The words that the corpus mostly capitalises inside a sentence, and the unusual words in its groups' names."""
    groups = (norms(group) for group in clauses.corpus.reviews["group"].dropna().unique())
    # A long name is a product's title, in which only the brand, at the start, is sure to be a name.
    in_groups = {
        word for words in groups for word in words[: 1 if len(words) > SHORT_NAME else None] if _is_unusual(word)
    }
    usual = {word for subject in usual_subjects() for word in norms(subject)}
    return frozenset(in_groups.union(_not_subjects(_capitalised(clauses))) - usual)


def is_hidden(norm: str, names: frozenset[str]) -> bool:
    return norm in names or is_address(norm)


def _is_unusual(norm: str) -> bool:
    return is_content(norm) and norm.isalpha() and not (is_known(norm) or is_known(norm.removesuffix("s")))


def _capitalised(clauses: Clauses) -> list[str]:
    capitals, uses = Counter[str](), Counter[str]()
    for tokens in map(split, clauses.texts(slice(SAMPLE))):
        inner = [token for token in tokens[1:] if is_content(token.norm)]
        marked = [token.norm for token in inner if token.text[0].isupper() and not token.text.isupper()]
        if 2 * len(marked) <= len(inner):  # Not a headline.
            capitals.update(marked)
            uses.update(token.norm for token in inner)
    return [word for word, count in capitals.items() if count >= MIN_USES and 2 * count > uses[word]]


def _not_subjects(words: list[str]) -> list[str]:
    """A word such as "Bluetooth" has a capital, and names a subject all the same."""
    vectors = judge_texts([*words, *map(str.lower, usual_subjects())], {}).vectors
    nearest = (vectors[: len(words)] @ vectors[len(words) :].T).amax(1)
    return [word for word, cosine in zip(words, nearest.tolist(), strict=True) if cosine < SAME_SUBJECT]
