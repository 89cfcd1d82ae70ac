"""Large corpora that nothing was tuned on, and a way to time a whole process."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from toplabel_torch.corpus.corpus import prepare
from toplabel_torch.reading import read_reviews


def recombined(data: Path, count: int) -> pd.DataFrame:
    """Reviews as long as real ones. Each joins runs of sentences from two reviews, so few are exact copies."""
    files = [data / f"reviews/{name}.jsonl.gz" for name in ("hotels", "kitchen", "electronics")]
    corpus, rng = prepare(read_reviews(files).table), np.random.default_rng(0)
    sizes = rng.choice(np.diff(corpus.first_sentences), count)
    runs = np.c_[sizes // 2, sizes - sizes // 2].ravel()
    starts = rng.integers(len(corpus.texts) - runs.max(), size=len(runs))
    picks = np.repeat(starts - np.cumsum(runs) + runs, runs) + np.arange(runs.sum())
    lists = pa.LargeListArray.from_arrays(np.append(0, sizes.cumsum()), corpus.texts.take(picks))
    dates = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(1000, size=count), "D")
    texts = pc.binary_join(lists, pa.scalar(" ", pa.large_string())).to_pandas()
    return pd.DataFrame({"text": texts, "date": dates.astype(str), "product": rng.choice([*"ABCDE"], count)})


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    gigabytes: float
    log: str


def process(*arguments: object) -> Cost:
    """Of a Python process, from its start to its exit."""
    start, command = time.perf_counter(), [sys.executable, *map(str, arguments)]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    log = child.stderr.read()
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"{command} failed:\n{log}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20, log)


def toplabel(*arguments: object) -> Cost:
    return process("-m", "toplabel_torch", *arguments)
