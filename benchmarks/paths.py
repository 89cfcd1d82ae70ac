"""Time every feature, through the command line and through Python, on a small and a large input.

python benchmarks/paths.py DATA [SIZE...]
"""

import argparse
import json
import time
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from corpora import recombined, toplabel

import toplabel_torch as tl
from toplabel_torch import analysis
from toplabel_torch.entailment import classifier_for
from toplabel_torch.labelers import METHODS
from toplabel_torch.progress import Progress
from toplabel_torch.reading import read_reviews
from toplabel_torch.report.page import report_html

WRITERS = {
    "csv": partial(pd.DataFrame.to_csv, index=False),
    "csv.gz": partial(pd.DataFrame.to_csv, index=False),
    "tsv": partial(pd.DataFrame.to_csv, index=False, sep="\t"),
    "jsonl": partial(pd.DataFrame.to_json, orient="records", lines=True),
    "json": partial(pd.DataFrame.to_json, orient="records"),
    "parquet": pd.DataFrame.to_parquet,
    "xlsx": partial(pd.DataFrame.to_excel, index=False),
    "txt": lambda table, path: path.write_text("\n".join(table["text"]), "utf-8"),
}


def seconds(work, *arguments, **options) -> float:
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def measure(reviews: pd.DataFrame, folder: Path) -> dict[str, float]:
    times, run, source = {}, folder / "run", folder / "reviews.csv"
    for suffix, write in WRITERS.items():
        write(reviews, folder / f"reviews.{suffix}")
        times[f"Python: read {suffix}"] = seconds(read_reviews, folder / f"reviews.{suffix}")

    progress = Progress(False)
    times["Python: analyze"] = seconds(analysis.run, source, tl.load_settings(), progress, run)
    times |= {f"Python: analyze: {stage.lower()}": took for stage, took in progress.seconds.items()}
    times["Python: load"], result = seconds(tl.load, run), tl.load(run)
    times["Python: report"], times["Python: save, with its report"] = (
        seconds(report_html, result),
        seconds(result.save, run),
    )
    times["Python: apply"] = seconds(result.apply, reviews, progress=False)
    for method in METHODS:
        if method not in result.settings.methods:
            times[f"Python: relabel {method}"] = seconds(result.relabel, method, progress=False)

    texts = result.sentences["text"][result.sentences["text"].str.len() < 60].tolist()
    pairs = [*pairwise(texts[: len(reviews) // 4])]
    times["Python: entail a pair for every four reviews"] = seconds(classifier_for(tl.load_settings()).scores, pairs)
    times["Python: entail a tenth of those with NLI"] = seconds(
        classifier_for(tl.load_settings("neural")).scores, pairs[::10]
    )
    pd.DataFrame(pairs, columns=["premise", "hypothesis"]).to_csv(folder / "pairs.csv", index=False)
    clusters = result.sentences.groupby("topic")["text"].agg(list)
    (folder / "clusters.jsonl").write_text("\n".join(json.dumps({"sentences": members}) for members in clusters))

    commands = {
        "--help": [],
        "run": [source, "-o", folder / "again"],
        "apply": [run, source, "-o", folder / "applied"],
        "relabel": [run, "--method", "centroid"],
        "report": [run],
        "label": [folder / "clusters.jsonl"],
        "entail": [folder / "pairs.csv"],
    }
    return times | {f"toplabel {name}": toplabel(name, *arguments).seconds for name, arguments in commands.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("sizes", type=int, nargs="*", default=[500, 20_000])
    arguments = parser.parse_args()
    reviews, columns = recombined(arguments.data, sum(arguments.sizes)), []
    tl.analyze(tl.DEMO_REVIEWS, progress=False)  # Loads the compiled code and the word lists.
    for size in arguments.sizes:
        with TemporaryDirectory() as folder:
            columns.append(measure(reviews[:size], Path(folder)))
        reviews = reviews[size:]
    print(
        "| Seconds | "
        + " | ".join(f"{size:,} reviews" for size in arguments.sizes)
        + " |\n"
        + "|---" * (len(columns) + 1)
        + "|"
    )
    for name in columns[0]:
        print(f"| {name} | " + " | ".join(f"{column[name]:.2f}" for column in columns) + " |")


if __name__ == "__main__":
    main()
