"""The `fused` label: one clause that says what several sentences say."""
