"""What the default model tells JST about each clause: its polarity, and what it is about."""
