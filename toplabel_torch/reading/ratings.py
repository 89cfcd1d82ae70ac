"""Ratings as numbers, where higher is better."""

import math
import re
import unicodedata

import numpy as np
import pandas as pd

from toplabel_torch.reading.cells import present

_SCALE = (
    "one|negative|neg|false|no|not recommended|thumbs down|terrible|awful|detractor|strongly disagree",
    "two|dissatisfied|unsatisfied|unhappy|unlikely|poor|bad|disagree",
    "three|neutral|neu|mixed|average|fair|ok|okay|passive",
    "four|satisfied|happy|likely|good|agree",
    "five|positive|pos|true|yes|recommended|thumbs up|excellent|great|promoter|strongly agree",
)
STARS = {word: float(stars) for stars, words in enumerate(_SCALE, 1) for word in words.split("|")}
_NUMBER = re.compile(
    r"(?:rated|rating|score|stars?)?:? ?([-+]?\d+(?:[.,]\d+)?(?:e[-+]?\d+)?)"
    r"(?: ?(?:/|out of|of) ?\d+(?:[.,]0)?)?(?:[ -]*[^\d]*)"
)
# What surveys and databases write for "no answer".
_CODE = re.compile(r"-?(9+[6-9]|77+|88+|255)|-9")
# A slip such as 55 is rare, and a scale up to 100 has many values.
STRAY_SHARE, MAX_STRAY_VALUES = 0.02, 3


def parse_ratings(values: pd.Series) -> pd.Series:
    """Floats, NaN where a value is not a rating."""
    codes, spellings = pd.factorize(present(values))
    # A missing value has the code -1, and so takes the last entry.
    numbers = np.array([*map(parse_rating, spellings), math.nan])
    return pd.Series(numbers[codes], index=values.index)


def placeholders(ratings: pd.Series) -> list[float]:
    """The values that lie off the scale of the others, and so stand for no rating."""
    counts = ratings.value_counts()
    codes = [value for value in counts.index if _CODE.fullmatch(f"{value:g}")]
    scale = counts.drop(codes)
    strays = scale[scale.index > 10]
    if len(strays) <= MAX_STRAY_VALUES and strays.sum() <= STRAY_SHARE * scale.sum():
        codes += [*strays.index[strays.index > 20]]
    values = set(counts.index).difference(codes)
    reach = max(map(abs, values), default=0)
    if not reach:
        return []
    found = [code for code in codes if abs(code) > 4 * reach or (code < 0 and min(values) >= -1)]
    if max(values) > 2 and min(values) == -1:  # Not the -1 of a scale from -1 to 1, or from -5 to 5.
        found.append(-1)
    if counts.sum() >= 50 and {value for value in values if value > 5} == {9}:
        found.append(9)
    stars = values.difference(found, [0])
    if 0 in values and len(stars) > 1 and min(stars) >= 0.5 and 4 < max(stars) <= 5:
        found.append(0)
    return sorted(found)


def parse_rating(written: str) -> float:
    """A number as given ('4,0', '4/5', '4 stars'); words and drawn stars on a scale of 1 to 5."""
    words = " ".join(unicodedata.normalize("NFKC", written).casefold().replace("_", " ").split())
    if match := _NUMBER.fullmatch(words.replace("−", "-")):
        number = float(match[1].replace(",", "."))
        return number if math.isfinite(number) else math.nan
    if re.fullmatch(r"[★⭐*][★⭐*☆\ufe0f ]*", words):
        return float(sum(map(words.count, "★⭐*")))
    if words.startswith("neither "):
        return 3.0
    degree, _, rest = words.partition(" ")
    stars = STARS.get(rest, math.nan)
    if degree in ("very", "extremely", "completely", "highly") and not math.isnan(stars):
        return 3 + 2 * float(np.sign(stars - 3))
    if degree in ("somewhat", "slightly", "moderately", "fairly") and not math.isnan(stars):
        return 3 + float(np.sign(stars - 3))
    return STARS.get(re.sub(r" stars?$", "", words), math.nan)
