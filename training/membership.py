"""Fit the weights that decide whether a sentence belongs under a topic, and score them on domains left out.

    python training/membership.py DATA [--config NAME] [--set KEY=VALUE]... [--save]

A topic stands for the annotation that most of its likeliest members have. A sentence belongs if it has that one.
For each set of DATA/annotated, the weights are fitted to the other five, and three whole runs are scored with them.
"""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import torch
from sklearn.linear_model import LogisticRegression

import toplabel_torch as tl
from toplabel_torch.cli import overrides
from toplabel_torch.models.opinions import membership
from toplabel_torch.models.opinions.model import OpinionModel
from toplabel_torch.pipeline.intake import take_in
from toplabel_torch.progress import Progress
from toplabel_torch.records import SENTIMENTS

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))
import quality
import score

TYPICAL = 0.5  # The share of a topic's candidates, the nearest, that decide what it stands for.


def examples(data: Path, name: str, config: str, changes: dict[str, Any]) -> pd.DataFrame:
    """A row for each sentence and each topic that it might belong to."""
    path = data / f"annotated/{name}.jsonl.gz"
    with TemporaryDirectory() as run:
        result = tl.analyze(path, config, output=run, progress=False, ratings=False, methods="sentence", **changes)
        _, notes, _, aligned = score.aligned(run, path.with_name(f"{name}.gold.jsonl.gz"))
    assert isinstance(model := result.model, OpinionModel)
    corpus, _ = take_in(path, result.settings, Progress(False))
    [found] = model.pairs(*model.read(corpus, result.settings))
    choices = found.columns.shape[1]
    table = pd.DataFrame(found.features.flatten(0, 1).numpy(), columns=membership.FEATURES).assign(
        sentence=found.sentences.repeat(choices),
        sign=found.sides.repeat_interleave(choices).numpy(),
        column=found.columns.flatten().numpy(),
    )
    table = table[table["sentence"].isin(aligned) & (table["cosine"] > -1)]
    table["notes"] = [notes[aligned[sentence][1]] for sentence in table["sentence"]]
    table["belongs"] = False
    for (sign, column), rows in table.groupby(["sign", "column"]):
        is_general = rows["general"] > np.log(0.5)
        own = rows[is_general] if column == 0 else rows[~is_general & (rows["margin"] > 0)]
        own = own.nlargest(1 + int(TYPICAL * len(own)), "general" if column == 0 else "cosine")
        shared = Counter(note for each in own["notes"] for note in sorted(each) if note[1] == SENTIMENTS[sign])
        table.loc[rows.index, "belongs"] = [bool(shared) and max(shared, key=shared.__getitem__) in each for each in rows["notes"]]
    return table.assign(domain=name)


def fit(table: pd.DataFrame) -> torch.Tensor:
    """(2, FEATURES). Each domain weighs the same."""
    fitted = []
    for rows in (table[table["column"] == 0], table[(table["column"] > 0) & (table["margin"] > -0.1)]):
        weights = len(rows) / rows.groupby("domain")["domain"].transform("size") / rows["domain"].nunique()
        model = LogisticRegression(fit_intercept=False, max_iter=1000)
        fitted.append(model.fit(rows[[*membership.FEATURES]], rows["belongs"], weights).coef_[0])
    return torch.tensor(np.array(fitted), dtype=torch.float32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--config", default="default")
    parser.add_argument("--set", action="append", metavar="KEY=VALUE")
    parser.add_argument("--save", action="store_true", help="Ship the weights of all six sets, and score nothing.")
    arguments = parser.parse_args()
    data, config, changes = arguments.data, arguments.config, overrides(arguments.set)
    table = pd.concat([examples(data, name, config, changes) for name in quality.ANNOTATED], ignore_index=True)
    if arguments.save:
        general, specific = (dict(zip(membership.FEATURES, row, strict=True)) for row in fit(table).double().round(decimals=3).tolist())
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
