"""Fit the weights that decide whether a sentence belongs under a topic, or score them on domains left out.

    python training/membership.py DATA [--score] [--config NAME] [--set KEY=VALUE]...

They are fitted to training/ratings: model-labelled clauses of seven corpora that the judges never saw. A file's first
line lists the headings offered, and each other line has a clause's digest, its sign, and the headings that fit it.
With --score, each set of DATA/annotated is run with weights fitted to the other corpora, and scored by people's labels.
Every config shares the weights, so they are always fitted to the default judge.
"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from sklearn.linear_model import LogisticRegression
from texts import HERE, digest

import toplabel_torch as tl
from toplabel_torch.cli import overrides
from toplabel_torch.models.opinions import membership
from toplabel_torch.pipeline.intake import take_in
from toplabel_torch.progress import Progress

sys.path.append(str(HERE.parent / "benchmarks"))
import quality

CORPORA = {name: f"annotated/{name}" for name in quality.ANNOTATED} | {"tackstrom": "polarity/tackstrom"}


def examples(data: Path, name: str, changes: dict[str, Any]) -> pd.DataFrame:
    """A row for each rated sentence and each topic that it might belong to."""
    offered, *lines = (HERE / f"ratings/{name}.tsv").read_text("utf-8").splitlines()
    rated = {
        (key, sign, heading) for key, sign, fit in (line.split("\t") for line in lines) for heading in fit.split(";")
    }
    path = data / f"{CORPORA[name]}.jsonl.gz"
    result = tl.analyze(path, progress=False, ratings=False, methods="sentence", **changes)
    corpus, _ = take_in(path, result.settings, Progress(False))
    [found] = result.model.pairs(*result.model.read(corpus, result.settings))
    choices = found.columns.shape[1]
    table = pd.DataFrame(found.features.flatten(0, 1).numpy(), columns=membership.FEATURES).assign(
        key=np.repeat([*map(digest, corpus.texts.take(found.sentences).to_pylist())], choices),
        sign=np.array(["+", "-"])[found.sides.numpy()].repeat(choices),
        heading=np.array(["*", *result.model.subjects.names])[found.columns.flatten()],
    )
    is_rated = table["key"].isin({key for key, _, _ in rated}) & table["heading"].isin(["*", *offered.split(";")])
    table = table[is_rated & (table["cosine"] > -1)].drop_duplicates(["key", "heading"])
    return table.assign(domain=name, belongs=[(*row,) in rated for row in table[["key", "sign", "heading"]].values])


def fit(table: pd.DataFrame) -> torch.Tensor:
    """(2, FEATURES): for overall verdicts, and for subjects."""
    models = [
        LogisticRegression(fit_intercept=False, C=10, max_iter=1000).fit(rows[[*membership.FEATURES]], rows["belongs"])
        for _, rows in table.groupby(table["heading"] != "*")
    ]
    return torch.tensor(np.array([model.coef_[0] for model in models]), dtype=torch.float32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--config", default="default")
    parser.add_argument("--set", action="append", metavar="KEY=VALUE")
    parser.add_argument("--score", action="store_true")
    arguments = parser.parse_args()
    data, config, changes = arguments.data, arguments.config, overrides(arguments.set)
    table = pd.concat([examples(data, name, changes) for name in CORPORA], ignore_index=True)
    if not arguments.score:
        general, specific = (
            dict(zip(membership.FEATURES, row, strict=True)) for row in fit(table).double().round(decimals=3).tolist()
        )
        membership.WEIGHTS.write_text(json.dumps({"general": general, "specific": specific}, indent=1) + "\n")
        return
    scores = []
    for name in quality.ANNOTATED:
        membership.weights().copy_(fit(table[table["domain"] != name]))
        scores.append(quality.measure(data, name, config, changes | {"methods": "sentence"}))
        quality.print_row(name, scores[-1], quality.OPINION_MEASURES)
    quality.print_row("Mean", pd.DataFrame(scores).mean().to_dict(), quality.OPINION_MEASURES)


if __name__ == "__main__":
    main()
