"""The ways to fit JST to a corpus of reviews and to file its sentences under topics."""
