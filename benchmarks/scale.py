"""Time and memory of `--config large`, from file to report, as the corpus grows.

python benchmarks/scale.py DATA [SIZE...]
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from corpora import recombined, toplabel


def write(data: Path, folder: Path, sizes: list[int]) -> None:
    reviews = recombined(data, max(sizes))
    for size in sizes:
        reviews[:size].to_parquet(folder / f"{size}.parquet")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("sizes", type=int, nargs="*", default=[10_000, 100_000, 1_000_000])
    arguments = parser.parse_args()
    with TemporaryDirectory() as name:
        # In a process of its own: a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write, arguments.data, folder := Path(name), arguments.sizes).result()
        for size in arguments.sizes:
            cost = toplabel("run", folder / f"{size}.parquet", "--config", "large", "-o", folder / str(size))
            report = (folder / str(size) / "report.html").stat().st_size / 1e6
            print(
                f"{size:,} reviews: {cost.seconds:.0f} s, {cost.gigabytes:.2f} GB, report {report:.1f} MB\n{cost.log}",
                flush=True,
            )


if __name__ == "__main__":
    main()
