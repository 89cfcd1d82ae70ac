"""Rebuild the bundled model of sentence boundaries.

    python training/boundaries.py fit REVIEWS       about a minute on one core
    python training/boundaries.py score REVIEWS     precision and recall on the held-out kitchen and electronics

REVIEWS is a folder of NAME.jsonl.gz files. The writers' own stops are the labels, and are taken out of the text.
"""

import argparse
import gzip
import json
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import sentencex
import torch
from safetensors.numpy import save_file
from torch import nn

from toplabel_torch.corpus import boundaries
from toplabel_torch.corpus.boundaries import FIRST_WORD, REACH
from toplabel_torch.corpus.cleaning import clean
from toplabel_torch.corpus.splitting import LIKELY, SURE
from toplabel_torch.english.tokens import norms

SOURCES = {"hotels": (14_000, 1), "imdb": (4000, 1), "apps": (2000, 3), "groceries": (2000, 3)}  # Reviews, repeats.
HELD_OUT = ("kitchen", "electronics")
WORDS, WIDTH, HIDDEN = 6000, 48, 256
STEPS, BATCH, RATE = 7000, 512, 4e-3
INSIDE_KEPT = 0.25  # Most places inside a sentence are easy, so a sample will do. The bias is corrected after.
LONGEST = 45  # Words. A longer sentence probably lacks a stop.

Passage = list[str]  # Sentences.


def bare(sentence: str, commas: bool = False) -> str:
    marks = r"[^\w\s',$-]|,\W*$" if commas else r"[^\w\s'$-]"
    return " ".join(re.sub(rf"{marks}|\B['-]+|['-]+\B", " ", sentence.replace("’", "'")).split())


STYLES: dict[str, Callable[[str], str]] = {
    "lower case": lambda sentence: bare(sentence).lower().replace("'", ""),
    "capitals": bare,
    "capitals for names only": lambda sentence: re.sub(r"^(?!I\b).", lambda first: first[0].lower(), bare(sentence)),
    "lower case with commas": lambda sentence: bare(sentence, commas=True).lower(),
    "capitals with commas": lambda sentence: bare(sentence, commas=True),
}
STYLE_SHARES = (0.45, 0.2, 0.15, 0.12, 0.08)


def reviews(folder: Path, name: str, count: int | None = None) -> list[Passage]:
    with gzip.open(folder / f"{name}.jsonl.gz") as lines:
        texts = clean(pa.array([json.loads(line)["text"] for line in islice(lines, count)], pa.large_string()))
    parts = (re.split(r"\n|(?<=[!?]) +|(?<=[a-z]{2}[.!?])(?=[A-Z])", text) for text in texts.to_pylist())
    return [[s for part in review for s in sentencex.segment("en", part) if bare(s)] for review in parts]


def passages(folder: Path, rng: random.Random) -> Iterator[Passage]:
    """Runs of a few sentences, since reviews without stops are mostly short."""
    for name, (count, repeats) in SOURCES.items():
        for review in reviews(folder, name, count) * repeats:
            while review:
                size = rng.randint(1, 8)
                passage, review = review[:size], review[size:]
                if all(len(s.split()) <= LONGEST and not re.search(r"\.\.|\w[.!?]\w| - |;", s) for s in passage):
                    yield passage
    files = sorted((Path(__file__).parent / "sentences").glob("*.tsv"))
    for file in (file for file in files if file.stem != "expressions"):
        written = [line.split("\t")[1] for line in file.read_text("utf-8").splitlines()]
        for _ in range(2 * len(written)):
            yield [s for text in rng.sample(written, rng.randint(1, 4)) for s in sentencex.segment("en", text)]


def labelled(styled: list[Passage]) -> tuple[pa.ListArray, np.ndarray]:
    """Each passage's words, and for each word whether it starts a second or later sentence."""
    texts = [[words for sentence in passage if (words := sentence.split())] for passage in styled]
    starts = [at == 0 < n for text in texts for n, words in enumerate(text) for at in range(len(words))]
    return pa.array([[*chain(*text)] for text in texts], pa.list_(pa.large_string())), np.array(starts)


def fit(folder: Path) -> None:
    rng, draws = random.Random(0), np.random.default_rng(0)
    torch.manual_seed(0)
    styles = [*STYLES.values()]
    styled = [[*map(rng.choices(styles, STYLE_SHARES)[0], passage)] for passage in passages(folder, rng)]
    runs, starts = labelled(styled)
    counts = Counter(norm for passage in rng.sample(styled, len(styled) // 2) for norm in norms(" ".join(passage)))
    words = [word for word, _ in counts.most_common(WORDS)]
    rows, places, opens = boundaries.features(runs, {word: n for n, word in enumerate(words, FIRST_WORD)})
    print(f"{len(starts):,} words and {starts.sum():,} boundaries")

    embeddings = nn.EmbeddingBag(FIRST_WORD + len(words), WIDTH, mode="sum")
    nn.init.normal_(embeddings.weight, std=0.05)
    window, output = nn.Linear((2 * REACH + 1) * WIDTH, HIDDEN), nn.Linear(HIDDEN, 1)
    parameters = [*embeddings.parameters(), *window.parameters(), *output.parameters()]
    optimiser = torch.optim.AdamW(parameters, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=STEPS, pct_start=0.05)
    stream = np.empty(0, int)
    for _ in range(STEPS):
        if len(stream) < BATCH:
            stream = draws.permutation(np.flatnonzero(opens & (starts | (draws.random(len(starts)) < INSIDE_KEPT))))
        batch, stream = stream[:BATCH], stream[BATCH:]
        windows = rows[places[batch, None] + np.arange(-REACH, REACH + 1)]
        # Other products bring other words, so the tags must learn to stand in for them.
        windows[..., 0][(windows[..., 0] > FIRST_WORD + 200) & (draws.random(windows.shape[:2]) < 0.15)] = (
            boundaries.UNKNOWN
        )
        logits = output(window(embeddings(torch.from_numpy(windows).view(-1, 3)).view(BATCH, -1)).relu())[:, 0]
        optimiser.zero_grad()
        nn.functional.binary_cross_entropy_with_logits(logits, torch.from_numpy(starts[batch]).float()).backward()
        optimiser.step()
        schedule.step()

    weights = {"embeddings": embeddings.weight, "window": window.weight.T, "window_bias": window.bias}
    weights |= {"output": output.weight[0], "output_bias": output.bias + np.log(INSIDE_KEPT)}
    arrays = {name: weight.detach().half().contiguous().numpy() for name, weight in weights.items()}
    save_file(arrays | {"words": np.frombuffer("\n".join(words).encode(), np.uint8)}, boundaries.WEIGHTS)


def score(folder: Path) -> None:
    for name in HELD_OUT:
        found = reviews(folder, name)
        for style, restyle in STYLES.items():
            runs, starts = labelled([[*map(restyle, review)] for review in found])
            chances = boundaries.start_chances(runs)
            for threshold in (LIKELY, SURE):
                cuts = chances > threshold
                precision, recall = starts[cuts].mean(), cuts[starts].mean()
                print(f"{name}, {style}, over {threshold}: precision {precision:.2f}, recall {recall:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("step", choices=["fit", "score"])
    parser.add_argument("reviews", type=Path)
    arguments = parser.parse_args()
    {"fit": fit, "score": score}[arguments.step](arguments.reviews)
