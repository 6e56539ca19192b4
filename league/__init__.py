"""Accounts, leagues, live tables, ratings and moderation. It depends on no particular game."""
