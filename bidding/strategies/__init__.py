"""The built-in bidding strategies. This package does not import Django."""
