"""Mehdad et al.'s Table 4 on public conversations: every phrase that a method returns is scored.

python benchmarks/phrases.py DATA
"""

import argparse
from pathlib import Path
from statistics import fmean

import toplabel_torch as tl
from toplabel_torch.reading.records import read_records

METHODS = ["lead", "freq", "extraction", "entailment", "aggregation", "mehdad", "phrase"]
CORPORA = ["dialogsum", "qmsum", "bc3"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    columns, firsts = {}, {}
    for name in CORPORA:
        path = next((parser.parse_args().data / "clusters").glob(f"{name}.jsonl*"))
        references = [record["references"] for record in read_records(path, ["references"])]
        found = {
            method: [[label.text for label in labels] for labels in tl.label_clusters(path, method)]
            for method in METHODS
        }

        def scores(method: str, k: int | None, semantic: bool, found=found, references=references) -> list[float]:
            pairs = zip(found[method], references, strict=True)
            return [100 * fmean(tl.r_f1(texts[:k], text, semantic) for text in wanted) for texts, wanted in pairs]

        firsts[name] = {method: round(fmean(scores(method, 1, False)), 1) for method in METHODS}
        for semantic in (False, True):
            each = {method: scores(method, None, semantic) for method in METHODS}
            columns[f"{name}{', semantic' * semantic}"] = [cell(each[method], each["extraction"]) for method in METHODS]
    print("| Method | " + " | ".join(columns) + " |\n" + "|---" * (len(columns) + 1) + "|")
    for row, method in enumerate(METHODS):
        print(f"| `{method}` | " + " | ".join(cells[row] for cells in columns.values()) + " |")
    print("\n▲ and ▼: above or below `extraction`, with p < 0.05.\nThe first label alone:", firsts)


def cell(scores: list[float], baseline: list[float]) -> str:
    mark = "" if tl.randomisation_test(scores, baseline) >= 0.05 else " ▲" if fmean(scores) > fmean(baseline) else " ▼"
    return f"{fmean(scores):.1f}{mark}"


if __name__ == "__main__":
    main()
