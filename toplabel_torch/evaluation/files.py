"""Scoring a file of labels against a file of clusters."""

from os import PathLike
from statistics import fmean

import pandas as pd

from toplabel_torch.errors import InputError
from toplabel_torch.evaluation.overlap import r_f1
from toplabel_torch.paths import user_path
from toplabel_torch.reading.records import read_records, to_strings

# How many of a cluster's labels each score takes; None is all of them.
DEPTHS = {"@1": 1, "@5": 5, "": None}


def evaluate(labels: str | PathLike[str], clusters: str | PathLike[str]) -> pd.DataFrame:
    """A row for each cluster: R-f1 and semantic R-f1 in percent, each a mean over its references.

    `labels` is the output of `toplabel label`. A cluster that it leaves out scores zero.
    """
    found = {}
    for place, record in enumerate(read_records(user_path(labels), ["id", "labels"]), 1):
        try:
            found[str(record["id"])] = [label["text"] for label in record["labels"]]
        except (KeyError, TypeError):
            raise InputError(f'{labels}: record {place} needs "labels", a list of {{"text": ...}}.') from None
    rows = {}
    for place, cluster in enumerate(read_records(user_path(clusters), ["references"], ["id"])):
        name = str(place if cluster["id"] is None else cluster["id"])
        if not (references := to_strings(cluster["references"])):
            raise InputError(f"{clusters}: cluster {name} needs a list of references.")
        rows[name] = {
            f"{prefix}r_f1{suffix}": 100 * fmean(r_f1(found.get(name, [])[:k], text, semantic) for text in references)
            for prefix, semantic in (("", False), ("semantic_", True))
            for suffix, k in DEPTHS.items()
        }
    if rows.keys().isdisjoint(found):
        raise InputError(f"{labels} and {clusters} have no id in common.")
    return pd.DataFrame.from_dict(rows, orient="index")
