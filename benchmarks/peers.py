"""The whole default run, as a process, against BERTopic, tomotopy and YAKE.

pip install bertopic tomotopy yake
python benchmarks/peers.py DATA [bertopic] [tomotopy] [yake]
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from corpora import process, toplabel
from sampler import load, seconds, their_model

BERTOPIC = """
import sys, pandas, bertopic
bertopic.BERTopic(nr_topics=20).fit(pandas.read_json(sys.argv[1], lines=True)["text"].tolist())
"""
YAKE = """
import sys, pandas, yake
extractor = yake.KeywordExtractor(top=5)
for sentences in pandas.read_json(sys.argv[1], lines=True)["sentences"]:
    extractor.extract_keywords(" ".join(sentences))
"""


def against_bertopic(data: Path, folder: str) -> None:
    path = data / "reviews/kitchen.jsonl.gz"
    ours, theirs = toplabel("run", path, "-o", folder).cpu_seconds, process("-c", BERTOPIC, path).cpu_seconds
    print(f"kitchen: {ours:.1f} CPU seconds against BERTopic's {theirs:.0f}: {ours / theirs:.3f}")


def against_tomotopy(data: Path, folder: str) -> None:
    """tomotopy's time is for its sweeps alone, on words that are already counted."""
    path = data / "reviews/hotels.jsonl.gz"
    ours, theirs = toplabel("run", path, "-o", folder).seconds, seconds(their_model(load(path)[0], 20).train, 1000)
    print(f"hotels: {ours:.1f} s against {theirs:.0f} s for tomotopy's 1,000 sweeps: {ours / theirs:.2f}")


def against_yake(data: Path, folder: str) -> None:
    path = data / "clusters/qmsum.jsonl.gz"
    ours, theirs = toplabel("label", path, "--method", "phrase").seconds, process("-c", YAKE, path).seconds
    print(f"qmsum: {ours:.1f} s against YAKE's {theirs:.1f} s: {ours / theirs:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    peers = {"bertopic": against_bertopic, "tomotopy": against_tomotopy, "yake": against_yake}
    parser.add_argument("peers", nargs="*", default=[*peers])
    arguments = parser.parse_args()
    for peer in arguments.peers:
        with TemporaryDirectory() as folder:
            peers[peer](arguments.data, folder)
