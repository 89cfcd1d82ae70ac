"""Judges read a clause alone, and say whether it holds an opinion, of which sign, and about what."""
