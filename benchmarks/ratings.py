"""Blind ratings of labels: write a shuffled sheet and its key, then sum up a rater's answers.

    python benchmarks/ratings.py sheet DATA FOLDER
    python benchmarks/ratings.py score FOLDER

The rater reads FOLDER/*.txt, never key.csv. For each label in a corpus's sheet, it writes a line
"number quality grammar opinion" to FOLDER/*.answers. For each in sources.txt, it writes "number contradicts"
to FOLDER/contradictions.

    quality      3 a perfect description of the topic; 2 reasonable; 1 related but not a good label; 0 unrelated
    grammar      2 a fully grammatical sentence; 1 needs a minor edit; 0 neither
    opinion      1 if it states an opinion of the topic's polarity, else 0
    contradicts  1 if it reverses, negates or misattributes what its sources say, else 0
"""

import argparse
import random
import re
from pathlib import Path

import pandas as pd

import toplabel_torch as tl
from toplabel_torch.pipeline.clusters import label, read_clusters

FUSING = ["fused", "pathgraph", "keyphrase"]
METHODS = ["sentence", "sent-label", "centroid", "top-prob", "mei", "aletras", *FUSING]


def groups(data: Path, folder: Path):
    """For each topic or cluster: its corpus, a heading, its members' texts by id, and each method's label."""
    for name in ("kitchen", "electronics", "hotels", "imdb"):
        result = tl.analyze(data / f"reviews/{name}.jsonl.gz", ratings=False, output=folder / name)
        for topic in result.relabel(*METHODS[1:6], *FUSING[1:]).labelling.shown():
            members = result.sentences["text"][result.sentences["topic"].eq(topic.id).fillna(False)]
            heading = f"{topic.sentiment}: {', '.join([*topic.words][:10])}"
            yield name, heading, members.tolist(), result.sentences["text"], result.labelling.best(topic.id)
    clusters = read_clusters(data / "clusters/opinosis.jsonl")
    found = {method: label(clusters, method, tl.load_settings()) for method in ("sentence", *FUSING)}
    for place, cluster in enumerate(clusters):
        texts = {sentence.id: sentence.text for sentence in cluster.sentences}
        yield "opinosis", "any polarity", [*texts.values()], texts, {m: each[place][0] for m, each in found.items()}


def is_subsequence(text: str, source: str) -> bool:
    rest = iter(re.findall(r"\w+", source.lower()))
    return all(word in rest for word in re.findall(r"\w+", text.lower()))


def sheet(data: Path, folder: Path) -> None:
    rng, key, pages, checks = random.Random(0), [], {}, []
    for corpus, heading, members, texts, labels in groups(data, folder):
        page = pages.setdefault(corpus, [])
        page += [f"\n## {heading}", *(f"   member: {text[:160]}" for text in rng.sample(members, min(6, len(members))))]
        methods = [method for method in METHODS if method in labels]
        for method in rng.sample(methods, len(methods)):
            made, sources = labels[method], [texts[id] for id in labels[method].sources]
            kind = (
                "compression"
                if made.kind == "fused" and any(is_subsequence(made.text, s) for s in sources)
                else made.kind
            )
            page.append(f"{len(key)}. {made.text[:400]}")
            if made.kind == "fused":
                checks += [f"\n{len(key)}. {made.text}", *(f"   source: {text[:200]}" for text in sources[:5])]
            key.append({"corpus": corpus, "method": method, "kind": kind, "text": made.text})
    for name, lines in (*pages.items(), ("sources", checks)):
        (folder / f"{name}.txt").write_text("\n".join(lines), "utf-8")
    pd.DataFrame(key).to_csv(folder / "key.csv")


def score(folder: Path) -> None:
    def read(path: Path, *names: str) -> pd.DataFrame:
        return pd.read_csv(path, sep=r"\s+", names=["number", *names], index_col="number")

    answers = pd.concat(read(path, "quality", "grammar", "opinion") for path in folder.glob("*.answers"))
    table = pd.read_csv(folder / "key.csv", index_col=0).join([answers, read(folder / "contradictions", "contradicts")])
    table = table.assign(words=table["text"].str.split().str.len(), grammatical=table["grammar"] == 2)
    runs = table[table["corpus"] != "opinosis"]
    for column in ("quality", "opinion", "words"):
        print(f"\n{column}\n", runs.pivot_table(column, "method", "corpus", margins=True).round(2))
    fusions = table[table["method"].isin(["sentence", *FUSING]) & (table["corpus"] != "imdb")]
    summary = {"text": "size", "quality": "mean", "grammatical": "mean", "contradicts": "sum"}
    for by in (["method"], ["method", "kind"]):
        print("\n", fusions.groupby(by).agg(summary).round(2))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=["sheet", "score"])
    parser.add_argument("folders", type=Path, nargs="+")
    arguments = parser.parse_args()
    {"sheet": sheet, "score": score}[arguments.step](*arguments.folders)
