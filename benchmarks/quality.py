"""Are the topics true? Means over three seeds, without ratings.

    python benchmarks/quality.py DATA [--config NAME] [--set KEY=VALUE]... [CORPUS...]

DATA/annotated holds NAME.jsonl.gz and NAME.gold.jsonl.gz, and DATA/reviews the reviews that are scored by their
stars. score.py defines the measures. `ari` is the adjusted Rand index between two seeds' topics, over the clauses
that both count, as a mean over the pairs of seeds.
"""

import argparse
from itertools import combinations
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import score
from sklearn.metrics import adjusted_rand_score

import toplabel_torch as tl
from toplabel_torch.cli import overrides

ANNOTATED = ("restaurants", "hotels", "books", "clothing", "phones", "airlines")
RATED = ("kitchen", "electronics")
OPINION_MEASURES = ("precision", "recall", "f1", "right_side", "topics", "ari")
SENTIMENT_MEASURES = ("accuracy", "worst_topic", "reviews_filed", "topics", "ari")
SEEDS = (0, 1, 2)


def measure(data: Path, name: str, config: str, changes: dict[str, Any]) -> dict[str, float]:
    path = data / ("annotated" if name in ANNOTATED else "reviews") / f"{name}.jsonl.gz"
    gold = path.with_name(f"{name}.gold.jsonl.gz")
    scores, filings = [], []
    for seed in SEEDS:
        with TemporaryDirectory() as run:
            result = tl.analyze(path, config, output=run, progress=False, seed=seed, ratings=False, **changes)
            scores.append(score.opinions(run, gold) if name in ANNOTATED else score.sentiment(run, path))
        filings.append(result.sentences.set_index("id")["topic"].dropna())
    shared = (first.align(second, join="inner") for first, second in combinations(filings, 2))
    return pd.DataFrame(scores).mean().to_dict() | {"ari": fmean(adjusted_rand_score(*pair) for pair in shared)}


def print_row(name: str, scores: dict[str, float], measures: tuple[str, ...]) -> None:
    cells = (f"{scores[each]:.{1 if each == 'topics' else 3}f}" for each in measures)
    print(f"| {name} |", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("corpora", nargs="*", default=[*ANNOTATED, *RATED])
    parser.add_argument("--config", default="default")
    parser.add_argument("--set", action="append", metavar="KEY=VALUE")
    arguments = parser.parse_intermixed_args()
    if not {*arguments.corpora} <= {*ANNOTATED, *RATED}:
        parser.error(f"The corpora are {', '.join(ANNOTATED + RATED)}.")
    changes = overrides(arguments.set)
    if changes.keys() & {"seed", "ratings"}:
        parser.error("The benchmark sets seed and ratings itself.")
    for names, measures in ((ANNOTATED, OPINION_MEASURES), (RATED, SENTIMENT_MEASURES)):
        if not (chosen := [name for name in names if name in arguments.corpora]):
            continue
        print("\n| Data |", " | ".join(measures), "|\n" + "|---" * (len(measures) + 1) + "|")
        rows = []
        for name in chosen:
            rows.append(measure(arguments.data, name, arguments.config, changes))
            print_row(name, rows[-1], measures)
        print_row("Mean", pd.DataFrame(rows).mean().to_dict(), measures)


if __name__ == "__main__":
    main()
