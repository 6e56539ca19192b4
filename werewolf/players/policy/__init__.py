"""From a belief to a move."""
