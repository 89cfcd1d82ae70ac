"""Snowball stems, by which the forms of a word count as one."""

from functools import lru_cache

from Stemmer import Stemmer

from toplabel_torch.english.stopwords import NEGATORS, is_content

stem = lru_cache(1 << 16)(Stemmer("english", 0).stemWord)


@lru_cache(1 << 16)
def term(norm: str) -> str:
    """What a word adds to the meaning of a phrase: its stem, "not" for any negator, and "" for a function word."""
    return "not" if norm in NEGATORS else stem(norm) if is_content(norm) or norm == "too" else ""
