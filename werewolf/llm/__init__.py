"""Werewolf seats played by language models."""
