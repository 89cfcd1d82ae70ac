"""Scores for labels against people's own (Mehdad et al., section 3.2), and a test of their differences."""

from toplabel_torch.evaluation.files import evaluate
from toplabel_torch.evaluation.overlap import r_f1
from toplabel_torch.evaluation.significance import randomisation_test

__all__ = ["evaluate", "r_f1", "randomisation_test"]
