"""Have a transformer judge a sample of clauses, as training data for the bundled polarity network.

    python training/teach.py DATA taught.parquet

DATA/reviews holds hotels.jsonl.gz and imdb.jsonl.gz. It takes about five minutes on two cores.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from toplabel_torch.corpus.corpus import prepare
from toplabel_torch.english.lexicon import default_lexicon
from toplabel_torch.reading import read_reviews
from toplabel_torch.resources.transformer import Classifier

TEACHER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
SAMPLES = {"hotels": 24_000, "imdb": 6_000}


def sample(path: Path, size: int) -> pd.DataFrame:
    """Short clauses, each with its review's rank by the lexicon. Half come from the lowest quarter."""
    corpus, lexicon = prepare(read_reviews(path).table, clauses=True), default_lexicon()
    tokens = corpus.tokens
    running = np.append(0, np.array([lexicon.get(word, 0) for word in tokens.words])[tokens.ids].cumsum())
    bounds = tokens.offsets[corpus.first_sentences]
    rank = pd.Series(np.diff(running[bounds]) / (np.diff(bounds) + 20)).rank(pct=True).to_numpy()[corpus.rows]
    lengths = np.diff(tokens.offsets)
    clauses = pd.DataFrame({"text": corpus.texts.to_pandas(), "review_rank": rank})[(lengths > 1) & (lengths < 24)]
    clauses = clauses.drop_duplicates("text")
    return clauses.groupby(clauses["review_rank"] < 0.25).sample(size // 2, random_state=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    clauses = pd.concat(sample(arguments.data / f"reviews/{name}.jsonl.gz", size) for name, size in SAMPLES.items())
    logits = Classifier(TEACHER).logits(clauses["text"].tolist())
    clauses.assign(logit=(logits[:, 1] - logits[:, 0]).numpy()).to_parquet(arguments.output)


if __name__ == "__main__":
    main()
