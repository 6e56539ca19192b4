"""Measures how well a league's AI reads scripted regulars."""
