"""Weak Wins All, the sealed-bid duel."""
