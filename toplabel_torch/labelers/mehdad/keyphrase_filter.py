"""The keyphrase filter: Naive Bayes over binned features, as in KEA (Frank et al. 1999)."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from toplabel_torch.english.words import read_all
from toplabel_torch.errors import InputError
from toplabel_torch.labelers.mehdad.candidates import FEATURES, MAX_WORDS, candidates, features
from toplabel_torch.labelers.mehdad.passages import passage
from toplabel_torch.settings import Settings

BUNDLED = Path(__file__).parents[2] / "data" / "keyphrases.json"
BINS = 10


@dataclass(frozen=True)
class KeyphraseFilter:
    """For each feature, the edges between its bins, and each bin's log likelihood ratio of keyphrase to other."""

    edges: dict[str, list[float]]
    log_ratios: dict[str, list[float]]
    trained_on: str = ""

    def log_odds(self, table: np.ndarray) -> np.ndarray:
        """(candidates,) from (candidates, FEATURES). The classes' priors are equal, which favours recall."""
        columns = zip(FEATURES, table.T, strict=True)
        return np.sum([np.take(self.log_ratios[name], np.searchsorted(self.edges[name], x)) for name, x in columns], 0)


def fit(table: np.ndarray, is_key: np.ndarray, trained_on: str = "") -> KeyphraseFilter:
    """Keyphrases are rare, so bins hold equal shares of them, not of all candidates."""
    edges, log_ratios = {}, {}
    for name, column in zip(FEATURES, table.T, strict=True):
        quantiles = np.unique(np.quantile(column[is_key], np.arange(1, BINS) / BINS).round(5))
        cuts = np.arange(1.0, MAX_WORDS) if name == "length" else quantiles
        bins = np.searchsorted(cuts, column)
        key, other = (np.bincount(bins[rows], minlength=len(cuts) + 1) for rows in (is_key, ~is_key))
        # Smoothing towards the overall rate leaves an empty bin neutral.
        odds = key.sum() / other.sum()
        edges[name], log_ratios[name] = cuts.tolist(), np.log((key + 1) / (other * odds + 1)).round(4).tolist()
    return KeyphraseFilter(edges, log_ratios, trained_on)


def filter_for(settings: Settings) -> KeyphraseFilter:
    path = settings.keyphrase_weights or BUNDLED
    try:
        model = KeyphraseFilter(**json.loads(path.read_text("utf-8")))
        if any(len(model.log_ratios[name]) != len(model.edges[name]) + 1 for name in FEATURES):
            raise ValueError
        float(model.log_odds(np.zeros((1, len(FEATURES))))[0])
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    except (ValueError, TypeError, KeyError):
        raise InputError(f"{path}: not keyphrase weights. `toplabel train keyphrases` writes them.") from None
    return model


def train_file(data: Path, output: Path, settings: Settings) -> None:
    """`data` has a "text" and a list of "keyphrases" a row. Where a row has a "split", only "train" is used."""
    from toplabel_torch.reading.records import read_records, to_strings

    documents, answers = [], []
    for number, record in enumerate(read_records(data, ["text", "keyphrases"], ["split"]), 1):
        if record["split"] not in (None, "", "train"):
            continue
        if (keyphrases := to_strings(record["keyphrases"])) is None:
            raise InputError(f"{data}: row {number} needs a list of keyphrases.")
        documents.append([*map(passage, read_all(str(record["text"] or "").splitlines()).texts)])
        answers.append({passage(words).stems for words in read_all(keyphrases).texts})
    pools = [candidates(document) for document in documents]
    is_key = np.array([stems in keys for pool, keys in zip(pools, answers, strict=True) for stems in pool], bool)
    if is_key.all() or not is_key.any():
        raise InputError(f"{data}: its training texts must hold some of their keyphrases, and other phrases too.")
    model = fit(np.concatenate(features(documents, pools)), is_key, f"{data.name}, {len(documents)} documents")
    try:
        output.write_text(json.dumps(asdict(model), indent=1) + "\n", "utf-8")
    except OSError as error:
        raise InputError(f"{output}: {error.strerror}.") from None
