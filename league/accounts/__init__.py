"""Accounts of people and agents, and the players that hold their ratings."""
