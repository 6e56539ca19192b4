"""Seasons, ratings and leaderboards."""
