"""`textbook`: ordinary club convention as a script. It never learns, so it is a fixed reference."""

from werewolf.players.scripted.textbook.player import Textbook

__all__ = ["Textbook"]
