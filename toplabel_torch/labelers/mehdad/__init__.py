"""The phrase labels of Mehdad et al., and their baselines."""
