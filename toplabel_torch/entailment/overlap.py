"""Exact overlap between two sequences of stems."""

from collections.abc import Sequence

Stems = Sequence[str]


def shared_runs(premise: Stems, hypothesis: Stems) -> list[int]:
    """For each word of the hypothesis, the length of the longest run that ends there and is in the premise."""
    longest: list[int] = []
    runs: dict[int, int] = {}
    for word in hypothesis:
        runs = {at: runs.get(at - 1, 0) + 1 for at, other in enumerate(premise) if other == word}
        longest.append(max(runs.values()) if runs else 0)
    return longest


def lesk_overlap(runs: Sequence[int]) -> int:
    """The sum of the squared lengths of the shared runs, taken from the right so that no word counts twice."""
    total, at = 0, len(runs) - 1
    while at >= 0:
        total += runs[at] ** 2
        at -= runs[at] or 1
    return total


def edit_distance(premise: Stems, hypothesis: Stems) -> int:
    row = list(range(len(hypothesis) + 1))
    for word in premise:
        diagonal = row[0]
        row[0] += 1
        for at, other in enumerate(hypothesis, 1):
            diagonal, row[at] = row[at], diagonal if word == other else 1 + min(diagonal, row[at], row[at - 1])
    return row[-1]


def common_subsequence(premise: Stems, hypothesis: Stems) -> int:
    """The length of the longest."""
    row = [0] * (len(hypothesis) + 1)
    for word in filter(hypothesis.__contains__, premise):
        diagonal = 0
        for at, other in enumerate(hypothesis, 1):
            diagonal, row[at] = row[at], diagonal + 1 if word == other else max(row[at], row[at - 1])
    return row[-1]
