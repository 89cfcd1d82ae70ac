"""The stages of a run, in order: intake, the model's tables, labelling. Also the ways in for other people's groups."""
