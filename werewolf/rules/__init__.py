"""The rules of Werewolf: moves in, events with audiences out. No Django, no clock and no network."""

from werewolf.rules.board import MAX_SEATS, MIN_SEATS, RULES_VERSION, Board
from werewolf.rules.boards import DEFAULT_BOARD, deal, list_boards, load_board, register_board
from werewolf.rules.chance import Chance, SeededChance
from werewolf.rules.claims import MAX_CLAIMS
from werewolf.rules.events import EVERYONE, Answer, Claim, Event, Question, Side
from werewolf.rules.game import Game
from werewolf.rules.moves import MAX_TEXT, reduce_move
from werewolf.rules.options import PRESETS, Options
from werewolf.rules.payloads import Actions, Move, View
from werewolf.rules.role import Role, RoleText
from werewolf.rules.roles import get_role, list_roles, register_role
from werewolf.rules.state import Fate, Turn
from werewolf.rules.views import Viewer

SEATS = DEFAULT_BOARD.seats

__all__ = [
    "DEFAULT_BOARD",
    "EVERYONE",
    "MAX_CLAIMS",
    "MAX_SEATS",
    "MAX_TEXT",
    "MIN_SEATS",
    "PRESETS",
    "RULES_VERSION",
    "SEATS",
    "Actions",
    "Answer",
    "Board",
    "Chance",
    "Claim",
    "Event",
    "Fate",
    "Game",
    "Move",
    "Options",
    "Question",
    "Role",
    "RoleText",
    "SeededChance",
    "Side",
    "Turn",
    "View",
    "Viewer",
    "deal",
    "get_role",
    "list_boards",
    "list_roles",
    "load_board",
    "reduce_move",
    "register_board",
    "register_role",
]
