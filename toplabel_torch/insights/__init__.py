"""Tables that answer questions about a run: how many, who said it, when, and where."""
