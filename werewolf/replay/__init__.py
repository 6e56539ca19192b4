"""The replay and review pages of finished games."""
