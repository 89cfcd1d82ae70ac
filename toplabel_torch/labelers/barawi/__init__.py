"""The sentence labels of Barawi et al., and the phrase baselines that they compare with."""
