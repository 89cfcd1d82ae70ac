"""The phrase labels of Mehdad et al., and their baselines."""

from toplabel_torch.labelers.mehdad.systems import entailment_graph

__all__ = ["entailment_graph"]
