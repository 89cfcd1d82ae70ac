"""The sentence labelers on Opinosis, and their speed on clusters of 150 and 5,000 sentences.

    python benchmarks/fusion.py DATA

DATA holds clusters/opinosis.jsonl and reviews/hotels.jsonl.gz.
"""

import argparse
import gzip
import json
import time
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from statistics import fmean, median

import pyarrow as pa

from toplabel_torch import label_clusters, r_f1
from toplabel_torch.corpus.splitting import split_sentences
from toplabel_torch.english.tokens import is_word, norms
from toplabel_torch.records import Label

METHODS = ("sentence", "pathgraph", "keyphrase", "fused")
KINDS = ("quote", "compression", "fusion")
SIZES = (150, 5000)
REPEATS = 3
REVIEWS = 12_000


def words(text: str) -> list[str]:
    return [*filter(is_word, norms(text))]


def kind(label: Label, sentences: Sequence[str]) -> str:
    """A compression is a subsequence of any sentence of the cluster, be it a source or not."""
    if label.kind == "quoted":
        return "quote"
    wanted = words(label.text)
    within = (all(word in rest for word in wanted) for rest in map(iter, map(words, sentences)))
    return "compression" if any(within) else "fusion"


def distinct_sentences(path: Path) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        texts = pa.array([json.loads(line)["text"] for line in islice(lines, REVIEWS)], pa.large_string())
    return [*dict.fromkeys(split_sentences(texts)[1].to_pylist())]


def seconds(method: str, sentences: list[str]) -> float:
    start = time.process_time()
    label_clusters([sentences], method)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    with (data / "clusters/opinosis.jsonl").open(encoding="utf-8") as lines:
        clusters = [json.loads(line) for line in lines]
    # Each timing gets new sentences, so that none finds its tags in a cache.
    unseen = iter(distinct_sentences(data / "reviews/hotels.jsonl.gz"))
    print("| Method | R-f1@1 | Words | Quotes | Compressions | Fusions | 150 sentences | 5,000 sentences |")
    print("|---" * 8 + "|")
    for method in METHODS:
        firsts = [labels[0] for labels in label_clusters([cluster["sentences"] for cluster in clusters], method)]
        pairs = [*zip(firsts, clusters, strict=True)]
        score = fmean(fmean(r_f1([label.text], gold) for gold in cluster["references"]) for label, cluster in pairs)
        kinds = Counter(kind(label, cluster["sentences"]) for label, cluster in pairs)
        cells = [f"`{method}`", f"{100 * score:.1f}", f"{fmean(len(label.text.split()) for label in firsts):.1f}"]
        cells += [f"{kinds[name] / len(pairs):.0%}" for name in KINDS]
        for size in SIZES:
            samples = [[*islice(unseen, size)] for _ in range(REPEATS)]
            if len(samples[-1]) < size:
                raise SystemExit("The reviews hold too few distinct sentences.")
            cells.append(f"{median(seconds(method, sample) for sample in samples):.2f} s")
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
