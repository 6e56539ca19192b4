"""Players that follow fixed rules and never learn."""
