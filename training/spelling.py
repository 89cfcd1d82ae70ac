"""Rebuild the bundled model of spelling, which gives the odds that a word is not English.

    pip install wordfreq anyascii
    python training/spelling.py

It is a logistic regression on character n-grams. It learns from the word frequencies of wordfreq (Speer 2022), and
from training/sentences and training/informal.tsv, which are model-written.
"""

import random
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np
import wordfreq
from anyascii import anyascii
from safetensors.numpy import save_file
from sklearn.linear_model import LogisticRegression

from toplabel_torch.corpus.languages import WEIGHTS, spelling_features

HERE = Path(__file__).parent
LATIN = "ca cs da de es fi fil fr hu id is it lt lv ms nb nl pl pt ro sh sk sl sv tr vi"
ROMANISED = "ar bg bn el fa hi ko ru ta uk ur"
INFORMAL = dict(line.split("\t") for line in (HERE / "informal.tsv").read_text("utf-8").splitlines())
ENGLISH_WORDS, OTHER_WORDS = 80_000, 10_000
# Below 1, so that rare words have a say in what a language looks like.
FLATTENING = 0.7

Shares = dict[str, float]


def mix(*parts: tuple[float, Shares]) -> Shares:
    """A weighted sum, in which each part first adds up to 1."""
    mixed: Shares = Counter()
    for weight, shares in parts:
        total = sum(shares.values())
        for word, share in shares.items():
            mixed[word] += weight * share / total
    return mixed


def frequent(language: str, count: int) -> Shares:
    frequencies = wordfreq.get_frequency_dict(language)
    return {word: frequencies[word] ** FLATTENING for word in wordfreq.top_n_list(language, count)}


def counted(text: str) -> Shares:
    return {word: count**FLATTENING for word, count in Counter(re.findall(r"[\w']+", text.lower())).items()}


def in_ascii(word: str) -> str:
    """Indic scripts leave the "a" between two consonants unwritten, and people type it."""
    consonant = "[\u0915-\u0939\u0995-\u09b9\u0b95-\u0bb9]"
    return re.sub(r"\W", "", anyascii(re.sub(f"({consonant})(?={consonant})", r"\1a", word)).lower())


def misspelt(word: str) -> str:
    """With a letter dropped, held down or swapped with the next."""
    at = random.randrange(len(word))
    head, letter, tail = word[:at], word[at], word[at + 1 :]
    return head + random.choice([tail, letter * random.choice([2, 2, 3, 5]) + tail, tail[:1] + letter + tail[1:]])


def respelt(shares: Shares, change: Callable[[str], str]) -> Shares:
    return {change(word): share for word, share in reversed(shares.items())}


def english() -> Shares:
    reviews = counted(" ".join(path.read_text("utf-8") for path in sorted((HERE / "sentences").iterdir())))
    words = mix((0.7, frequent("en", ENGLISH_WORDS)), (0.3, reviews))
    common = {word: share for word, share in words.items() if share > 2e-5 and len(word) > 3}
    return mix((0.9, words), (0.04, counted(INFORMAL["en"])), *((0.02, respelt(common, misspelt)) for _ in range(3)))


def others() -> Shares:
    latin = [frequent(language, OTHER_WORDS) for language in LATIN.split()]
    # English words in the list of a language with its own script are not romanised ones.
    native = [{w: s for w, s in frequent(code, OTHER_WORDS).items() if not w.isascii()} for code in ROMANISED.split()]
    return mix(
        *((0.7, shares) for shares in latin),
        *((0.3, respelt(shares, in_ascii)) for shares in latin),
        *((0.5, respelt(shares, in_ascii)) for shares in native),
        (4, counted(" ".join(text for code, text in INFORMAL.items() if code != "en"))),
    )


def main() -> None:
    random.seed(0)
    ours, theirs = mix((1, english())), mix((2, others()))
    model = LogisticRegression(C=3e5, fit_intercept=False, solver="liblinear", tol=1e-3)
    features = spelling_features([*ours, *theirs])
    features.indices, features.indptr = features.indices.astype(np.int32), features.indptr.astype(np.int32)
    model.fit(features, [0] * len(ours) + [1] * len(theirs), sample_weight=[*ours.values(), *theirs.values()])
    scale = np.abs(model.coef_).max(axis=1).astype(np.float32) / 127
    save_file({"weights": np.round(model.coef_[0] / scale).astype(np.int8), "scale": scale}, WEIGHTS)


if __name__ == "__main__":
    main()
