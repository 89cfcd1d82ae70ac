"""Files of premises and hypotheses."""

from os import PathLike
from typing import NamedTuple

from toplabel_torch.english.stopwords import word_set
from toplabel_torch.entailment.features import Pair
from toplabel_torch.errors import InputError
from toplabel_torch.paths import user_path

_YES = word_set("entailment entails entailed yes true 1 1.0")
_NO = word_set("not_entailment non_entailment no_entailment neutral contradiction unknown no false 0 0.0")


class PairTable(NamedTuple):
    """An item for each row, in order. `labels` is empty unless asked for; `groups` is the `cluster` column."""

    pairs: list[Pair]
    labels: list[bool]
    groups: list[str] | None


def read_pairs(path: str | PathLike[str], labelled: bool = False) -> PairTable:
    """A missing premise or hypothesis is an empty one, so that the results line up with the rows."""
    from toplabel_torch.reading.records import read_records

    rows = read_records(user_path(path), ["premise", "hypothesis", *["label"] * labelled], ["cluster"])
    pairs, labels = [], []
    for number, row in enumerate(rows, 1):
        try:
            pairs.append((_text(row["premise"]), _text(row["hypothesis"])))
            if labelled:
                labels.append(to_label(row["label"]))
        except InputError as error:
            raise InputError(f"{path}, row {number}: {error}") from None
    grouped = any(row["cluster"] is not None for row in rows)
    return PairTable(pairs, labels, [str(row["cluster"]) for row in rows] if grouped else None)


def to_label(value: object) -> bool:
    name = str(value).strip().lower().replace("-", "_").replace(" ", "_")
    if name not in _YES and name not in _NO:
        raise InputError(
            f"The label {str(value)!r} is not known. Use entailment, yes, true or 1, "
            "and not_entailment, neutral, contradiction, no, false or 0."
        )
    return name in _YES


def _text(value: object) -> str:
    if isinstance(value, list | dict):
        raise InputError(f"A premise or hypothesis must be text, not a {type(value).__name__}.")
    return "" if value is None else str(value)
