"""The `phrase` label: a review cluster's opinion, or a conversation's subject."""
