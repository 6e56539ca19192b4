"""The player that learns: its parameters, its lessons in words, and its seat. See docs/how-the-ai-learns.md."""

from werewolf.players.builtin.lessons import Change, Lesson, list_changes, list_lessons
from werewolf.players.builtin.observer import Advice, Observer
from werewolf.players.builtin.parameters import ModelParameters
from werewolf.players.builtin.player import BuiltinPlayer, make_builtin_factory

__all__ = [
    "Advice",
    "BuiltinPlayer",
    "Change",
    "Lesson",
    "ModelParameters",
    "Observer",
    "list_changes",
    "list_lessons",
    "make_builtin_factory",
]
