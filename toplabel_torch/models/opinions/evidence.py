"""What the judge says of every clause, kept in a few bytes each."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import torch
from torch import Tensor

from toplabel_torch.models.judges.judgement import Judgement
from toplabel_torch.models.opinions.clauses import Clauses
from toplabel_torch.models.opinions.judging import Judge
from toplabel_torch.models.opinions.subjects import Subjects

SAMPLE = 40_000  # The subjects are chosen on this many clauses.
CHUNK = 2**17


@dataclass(frozen=True)
class Evidence:
    """A row for each distinct clause. `Judgement` and `Subjects.nearest` explain the fields."""

    sides: Tensor
    general: Tensor
    cosines: Tensor
    nearest: Tensor


def judge_sample(clauses: Clauses, judge: Judge) -> Judgement:
    return judge.clauses(clauses, slice(0, SAMPLE))


def gather(clauses: Clauses, judge: Judge, subjects: Subjects, sample: Judgement) -> Evidence:
    def rest() -> Iterator[Judgement]:
        for start in range(SAMPLE, len(clauses), CHUNK):
            yield judge.clauses(clauses, slice(start, start + CHUNK))

    parts = [(each.sides, each.general.clone(), *subjects.nearest(each.vectors)) for each in chain([sample], rest())]
    return Evidence(*map(torch.cat, zip(*parts, strict=True)))
