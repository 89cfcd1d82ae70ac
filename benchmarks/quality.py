"""Are the topics true? Mean and range over three seeds, without ratings.

    python benchmarks/quality.py DATA SCORER [--config NAME] [--sweeps N] [CORPUS...]

SCORER is a Python file that defines `opinions(run, gold)` and `sentiment(run, reviews)`, each a dict of measures.
docs/quality.md defines them.
"""

import argparse
import runpy
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import toplabel_torch as tl


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("scorer")
    parser.add_argument("corpora", nargs="*", default=["restaurants", "kitchen", "electronics"])
    parser.add_argument("--config", default="default")
    parser.add_argument("--sweeps", type=int)
    arguments = parser.parse_intermixed_args()
    scorer, changes = runpy.run_path(arguments.scorer), {} if arguments.sweeps is None else {"sweeps": arguments.sweeps}
    for name in arguments.corpora:
        path, rows = next((arguments.data / "reviews").glob(f"{name}.jsonl*")), []
        gold = path.with_suffix(".gold.jsonl")
        for seed in range(3):
            with TemporaryDirectory() as run:
                tl.analyze(
                    path,
                    arguments.config,
                    output=run,
                    seed=seed,
                    ratings=False,
                    methods="sentence",
                    progress=False,
                    **changes,
                )
                rows.append(scorer["opinions"](run, gold) if gold.exists() else scorer["sentiment"](run, path))
        print(name, pd.DataFrame(rows).agg(["mean", "min", "max"]).round(3).to_string(), sep="\n", flush=True)


if __name__ == "__main__":
    main()
