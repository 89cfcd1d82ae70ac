"""How well each sentence speaks for each topic, as batched tensor operations. No text library is imported."""
