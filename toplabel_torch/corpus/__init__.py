"""Reviews as columns and offsets: sentences, tokens, a vocabulary, and evidence for the priors."""
