"""Idempotency keys: a repeated request returns the first one's result, in any process."""
