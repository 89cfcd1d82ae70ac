"""The default model: clauses are JST's documents, and evidence about each sets its priors."""
