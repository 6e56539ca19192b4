"""The habits of named players: observing them, testing them for significance, and using them at a table."""
