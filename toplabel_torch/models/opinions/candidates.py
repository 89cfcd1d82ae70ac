"""The names that a corpus's subjects might have: the nouns that its opinions are about, and the usual names."""

from collections import Counter, defaultdict

import numpy as np
from scipy.sparse import csr_array

from toplabel_torch.english.parser import parse
from toplabel_torch.english.stems import term
from toplabel_torch.english.stopwords import is_content
from toplabel_torch.english.tagger import TAGS
from toplabel_torch.english.tokens import Tokens, norms
from toplabel_torch.models.opinions.clauses import MIN_VOICES
from toplabel_torch.models.opinions.names import is_generic, is_hidden, usual_subjects

MOST_NOUNS = 400


def candidates(tokens: Tokens, tags: np.ndarray, weights: np.ndarray, names: frozenset[str]) -> list[str]:
    """`tokens` holds the opinions, and `weights` their weights. No two candidates have the same stems."""
    usual = sorted(usual_subjects(), key=lambda subject: -usual_subjects()[subject])
    mentioned = weights @ mentions(tokens, usual) >= MIN_VOICES
    eligible = [name for name, used in zip(usual, mentioned, strict=True) if used or is_generic(name)]
    distinct: dict[frozenset[str], str] = {}
    for name in (*eligible, *_subject_nouns(tokens, tags, weights, names)):
        distinct.setdefault(_terms(name), name)
    return [*distinct.values()]


def nouns(tags: np.ndarray) -> np.ndarray:
    return np.isin(tags, [TAGS.index("NN"), TAGS.index("NNS")])


def mentions(tokens: Tokens, subjects: list[str], among: np.ndarray | bool = True) -> csr_array:
    """(texts, subjects): whether each text has every word of each name, in any form, `among` its tokens."""
    wanted = [*map(_terms, subjects)]
    columns = {each: column for column, each in enumerate(sorted(frozenset().union(*wanted)))}
    cells = [(columns[each], column) for column, terms in enumerate(wanted) for each in terms]
    needs = csr_array((np.ones(len(cells)), np.array(cells, int).reshape(-1, 2).T), (len(columns), len(subjects)))
    by_token = np.array([columns.get(term(word), -1) for word in tokens.words], np.int32)[tokens.ids]
    places = np.flatnonzero((by_token >= 0) & among)
    owners = tokens.offsets.searchsorted(places, "right") - 1
    found = csr_array((np.ones(len(places), bool), (owners, by_token[places])), (len(tokens), len(columns))) @ needs
    found.data = found.data == np.array([*map(len, wanted)])[found.indices]
    return found


def _terms(name: str) -> frozenset[str]:
    return frozenset(map(term, norms(name))) - {""}


def _subject_nouns(tokens: Tokens, tags: np.ndarray, weights: np.ndarray, names: frozenset[str]) -> list[str]:
    """The last noun of each statement's subject, and its last two, in their commonest spelling."""
    found = parse(tokens, tags)
    is_noun = nouns(tags) & tokens.where(
        lambda word: is_content(word) and word[0].isalpha() and not is_hidden(word, names)
    )
    spellings: dict[frozenset[str], Counter[str]] = defaultdict(Counter)
    for length in (1, 2):
        places = found.subject[:, 1:] - np.arange(length, 0, -1)
        whole = (places[:, 0] >= found.subject[:, 0]) & is_noun[places.clip(0)].all(1)
        compounds, which = np.unique(tokens.ids[places[whole]], axis=0, return_inverse=True)
        for ids, weight in zip(compounds.tolist(), np.bincount(which.ravel(), weights[found.text[whole]]), strict=True):
            words = [tokens.words[id] for id in ids]
            spellings[frozenset(map(term, words))][" ".join(words)] = weight
    ranked = sorted(spellings.values(), key=lambda forms: -forms.total())[:MOST_NOUNS]
    return [forms.most_common(1)[0][0].capitalize() for forms in ranked if forms.total() >= MIN_VOICES]
