"""Decide which columns hold what customers wrote."""

import re
from collections.abc import Mapping, Sequence

import pandas as pd

from toplabel_torch.errors import InputError
from toplabel_torch.reading import names
from toplabel_torch.reading.cells import as_strings
from toplabel_torch.reading.headings import heading_polarity
from toplabel_torch.reading.ratings import parse_ratings
from toplabel_torch.reading.samples import has_words, is_filled, is_prose, is_varied, mean_words, spread

ANSWER_WORDS = 3
COPY_OVERLAP = 0.8
Samples = Mapping[str, pd.Series]


class NoTextError(InputError):
    """The table is readable, and may be something else than reviews."""


def find_text(frame: pd.DataFrame, samples: Samples, headings: Mapping[str, str], notes: list[str]) -> list[str]:
    """The body, then the pros, cons and answers beside it. `samples` has the columns with no other role."""
    usual = [*names.matching(samples, names.TEXT_NAMES)]
    chosen = [column for column in usual if has_words(samples[column])][:1]
    answers = [c for c in samples if c not in chosen and _is_answer(headings[c], samples[c])]
    if answers and not chosen:
        # A product's description recurs on each of its reviews. A review's own does not.
        bodies = {c: samples[c] for c in names.matching(samples, ("description", "details"))}
        answers += [c for c, sample in bodies.items() if is_prose(sample) and sample.nunique() > 0.9 * len(sample)]
    # Of a text and its excerpt, the longer is kept.
    for column in sorted(answers, key=lambda column: -mean_words(samples[column])):
        opposite = -heading_polarity(headings[column]) or None
        rivals = [other for other in chosen if heading_polarity(headings[other]) != opposite]
        if not any(_is_copy(frame[column], frame[other]) for other in rivals):
            chosen.append(column)
    if chosen:
        return [column for column in frame if column in chosen]
    # Another column must not stand in for a review column that was exported blank.
    return [column for column in usual if samples[column].empty][:1] or [_only_prose(frame, samples, notes)]


def _is_answer(heading: str, sample: pd.Series) -> bool:
    """Whether the heading asks for a customer's words, and the values are such words."""
    if names.is_aside(heading) or names.is_derived(heading) or names.is_description(heading) or sample.empty:
        return False
    if sample.str.startswith(("{", "[{")).mean() > 0.5:
        return False
    if heading_polarity(heading):
        is_scale = parse_ratings(sample).count() > 0.9 * len(sample)
        # A few one-word values are answers under "Cons" or "What did you like?", and a flag under "Problem".
        asks = names.plain(heading) in names.PROS_AND_CONS or "what" in names.words(heading)
        is_open = asks or is_varied(sample)
        return not is_scale and mean_words(sample) >= (0.9 if is_open else 1.5)
    return names.asks_for_words(heading) and is_varied(sample) and mean_words(sample) >= ANSWER_WORDS


def _is_copy(values: pd.Series, others: pd.Series) -> bool:
    """Whether, row by row, one has the other's words: a cleaned or stemmed copy, or an excerpt."""
    rows = spread(is_filled(values) & is_filled(others))
    left, right = ([*map(_word_starts, as_strings(column[rows]).fillna(""))] for column in (values, others))
    pairs = [*zip(left, right, strict=True)]
    return sum(len(a & b) for a, b in pairs) > COPY_OVERLAP * sum(min(len(a), len(b)) for a, b in pairs)


def _word_starts(text: str) -> set[str]:
    starts = set(re.findall(r"\b[^\W\d_]{4}", text[:2000].lower()))
    # "Nothing" may be the answer to two questions.
    return starts if len(starts) > 2 else set()


def _only_prose(frame: pd.DataFrame, samples: Samples, notes: list[str]) -> str:
    """With no usual name, the text is the one column of sentences."""
    prose = [column for column, sample in samples.items() if not names.is_aside(column) and is_prose(sample)]
    prose = [column for column in prose if not names.is_derived(column) and not names.is_description(column)] or prose
    if len(prose) > 1:
        raise NoTextError(f"several columns could hold the reviews. {advice(prose)}")
    if not prose:
        raise NoTextError(f"no column holds usable review text. {advice(frame.columns)}")
    notes.append(f"Took the text from {prose[0]!r}, the only column of sentences.")
    return prose[0]


def advice(columns: Sequence[str]) -> str:
    return f"Name one or more with --text-column: {names.listed(columns)}"
