"""Rebuild the bundled polarity network.

    python training/teach.py DATA taught.parquet
    python training/polarity.py DATA taught.parquet

It learns from training/sentences (model-written and model-labelled), from the teacher's verdicts on hotel and
film clauses, and from the words of DATA/lexicons/liu.tsv (Hu and Liu 2004).
"""

import argparse
from pathlib import Path

import pandas as pd
import pyarrow as pa
import torch
from safetensors.torch import save_file
from scipy.special import expit
from torch.nn.functional import binary_cross_entropy_with_logits

from toplabel_torch.english.lexicon import default_lexicon
from toplabel_torch.english.tokens import tokenize
from toplabel_torch.jst.documents import Documents
from toplabel_torch.models.judge import WEIGHTS, PolarityNetwork, contexts, word_features
from toplabel_torch.reading import read_lexicon

EPOCHS, BATCH = 12, 256


def examples(data: Path, taught_path: Path) -> pd.DataFrame:
    """Each has a text, two targets, and a weight for each target."""
    files = sorted((Path(__file__).parent / "sentences").glob("*.tsv"))
    lines = [line.split("\t") for path in files for line in path.read_text("utf-8").splitlines()]
    written = pd.DataFrame(lines, columns=["label", "text"])
    written = written.assign(
        praise=written["label"].map({"+": 1, "-": 0, "0": 0.5}), opinion=0.05 + 0.92 * (written["label"] != "0")
    )
    written = written.assign(praise_weight=1.0, opinion_weight=1.0)

    # The teacher knows no neutral, and its verdict on a plain fact is noise. The review's tone tempers it.
    taught = pd.read_parquet(taught_path)
    logit = 0.45 * taught["logit"] + 1.5 * (taught["review_rank"] - 0.3).clip(-0.4, 0.4)
    # It is surest of plain opinions, which nearly always hold a word from the lexicon.
    lexicon = default_lexicon()
    worded = taught["text"].str.lower().str.findall("[a-z]+").map(lambda words: any(map(lexicon.get, words)))
    opinion = expit(0.8 * (taught["logit"].abs() - 7) + 2.5 * worded)
    taught = taught.assign(praise=expit(logit), opinion=opinion, praise_weight=1.0, opinion_weight=0.4)

    liu = pd.Series(read_lexicon(data / "lexicons/liu.tsv"))
    words = pd.DataFrame({"text": liu.index, "praise": liu.to_numpy() > 0, "opinion": True})
    return pd.concat([written, written, taught, words.assign(praise_weight=0.5, opinion_weight=0.05)])


def train(table: pd.DataFrame) -> PolarityNetwork:
    torch.manual_seed(0)
    tokens = tokenize(pa.array(table["text"]))
    texts = Documents(torch.from_numpy(tokens.ids), torch.from_numpy(tokens.offsets))
    features, mood = word_features(tokens.words, default_lexicon()), torch.from_numpy(contexts(tokens))
    targets, weights = (
        torch.tensor(table[[f"praise{end}", f"opinion{end}"]].to_numpy("float32")) for end in ("", "_weight")
    )
    network = PolarityNetwork(dropout=0.25)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=EPOCHS * -(-len(texts) // BATCH))
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(texts)).split(BATCH):
            batch, places = texts.select(rows)
            words, ids = batch.words.unique(return_inverse=True)
            # Blanking words makes each of the others count, as it must where a domain's words are new.
            ids = ids.int().masked_fill(torch.rand(len(ids)) < 0.05, -1)
            logits = network(network.table(features[words]), Documents(ids, batch.offsets), mood[places])
            optimiser.zero_grad()
            binary_cross_entropy_with_logits(logits, targets[rows], weights[rows]).backward()
            optimiser.step()
            schedule.step()
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("taught", type=Path)
    arguments = parser.parse_args()
    network = train(examples(arguments.data, arguments.taught))
    save_file(network.half().state_dict(), WEIGHTS)


if __name__ == "__main__":
    main()
