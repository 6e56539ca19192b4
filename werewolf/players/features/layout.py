"""The layout of a potential, the array in which evidence about the deal is accumulated.

`potential[seat, slot, other]` is the log-weight added to every deal in which `seat` has the role of `slot` and `other`
is a wolf. With `other` 0, it applies whoever the wolves are. A villager has no slot and is the reference.
"""

from functools import lru_cache

from werewolf.rules import Board

WOLF_SLOT = 0  # Any member of the pack. A wolf role with a power also has a slot of its own.
PROOF_LOG_ODDS = 30.0  # Finite, so that contradictory events give a valid distribution and not NaN.


class Layout:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.gods = tuple(role for role in board.deck if role in board.god_roles)
        self.special_wolves = tuple(role for role in board.wolf_roles if role != "wolf" and board.counts[role] == 1)
        self.slots = ("wolf", *self.gods, *self.special_wolves)
        self.seat_count = len(board.seats)
        self.villager_count = self.seat_count - board.wolf_count - len(self.gods)
        self.shape = (self.seat_count + 1, len(self.slots), self.seat_count + 1)
        self.seat_stride = self.shape[1] * self.shape[2]
        self.cell_count = self.shape[0] * self.seat_stride

    def list_slots(self, role: str) -> list[int]:
        """Return the slots of `role`: none for a villager or an absent role. `god` is any god except the seer."""
        if role == "god":
            return [slot for slot, god in enumerate(self.gods, 1) if god != "seer"]
        return [slot for slot, name in enumerate(self.slots) if name == role]

    def get_cell(self, seat: int, slot: int, other: int = 0) -> int:
        return seat * self.seat_stride + slot * self.shape[2] + other


@lru_cache(maxsize=64)
def get_layout(board: Board) -> Layout:
    return Layout(board)
