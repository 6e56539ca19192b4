"""The win conditions, the stalemate and the end of a game."""

from werewolf.rules.events import Side
from werewolf.rules.state import State

MAX_DEATHLESS_HALF_DAYS = 6  # Three days and three nights.


def find_winner(state: State) -> Side | None:
    """The wolves' conditions are checked first, so they win if both sides' conditions hold."""
    options, roles, pack, god_roles = state.options, state.roles, state.pack, state.board.god_roles
    wolf_count = god_count = 0
    for seat in state.alive:
        if seat in pack:
            wolf_count += 1
        elif roles[seat] in god_roles:
            god_count += 1
    village_count = len(state.alive) - wolf_count
    if (
        not village_count
        or (options.win_condition == "side" and god_count in (0, village_count))
        or (options.wolves_win_on_majority and wolf_count > village_count)
    ):
        return "wolves"
    return None if wolf_count else "village"


def end_if_won(state: State) -> bool:
    """Return whether the game is now over."""
    if winner := find_winner(state):
        _end_game(state, winner)
    return state.over


def end_if_stalemate(state: State, has_death: bool) -> bool:
    """Count one night or one day, and return whether the game is now over."""
    state.deathless_half_days = 0 if has_death else state.deathless_half_days + 1
    if state.deathless_half_days == MAX_DEATHLESS_HALF_DAYS:
        _end_game(state, None)
    return state.over


def _end_game(state: State, winner: Side | None) -> None:
    state.agenda.clear()
    state.over = True
    state.winner = winner
    state.phase = "gameover"
    state.waiting_for = []
    state.order = []
    state.emit_public(
        {
            "day": state.day,
            "kind": "game_over",
            "winner": winner,
            "roles": {str(seat): state.roles[seat] for seat in state.board.seats},
        }
    )
