"""Phrase labels: Mehdad et al. (2013), its baselines, and our ranked `phrase`."""
