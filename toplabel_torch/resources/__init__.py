"""What is learnt or gathered elsewhere: vectors, WordNet, lexicons and transformers."""
