"""One game from the deal to its end. The same board, options, roles, draws and inputs always give the same game."""

from typing import Any, Self

from league.errors import Conflict, ServiceError
from league.messages import gettext_lazy as _
from werewolf.rules.board import Board
from werewolf.rules.boards import DEFAULT_BOARD
from werewolf.rules.chance import Chance
from werewolf.rules.day import start_round
from werewolf.rules.dealing import create_role_events, redeal_roles
from werewolf.rules.interruptions import play_day_action
from werewolf.rules.moves import TIMEOUT, Reply, match_plain_move, parse_reply, read_action
from werewolf.rules.options import Options
from werewolf.rules.pack import MAX_OUT_OF_TURN_PICKS, get_window_actions, handle_out_of_turn_pick
from werewolf.rules.payloads import Actions
from werewolf.rules.state import State, Turn


class Game(State):
    """The inputs are `move`, `timeout` and `resume`; the outputs are `events`, `turns`, `pause` and `get_summary`.

    With `paced`, each night stage and each death opens a `pause`, and the game continues once `resume` has been
    called and the turns are closed. With `windowed`, `resume` alone ends the pause, and times out its open turns.
    """

    __slots__ = ()

    def __init__(
        self,
        options: Options,
        roles: dict[int, str],
        chance: Chance,
        paced: bool = False,
        *,
        board: Board = DEFAULT_BOARD,
        windowed: bool = False,
    ) -> None:
        board.validate_deal(roles)
        super().__init__(board, options, roles, chance, paced, windowed)
        self.events += create_role_events(self)
        start_round(self)

    def move(self, seat: int, move: Any) -> None:
        """Play `move`, or raise `ServiceError` and change nothing. The caller checks the move's `turn`."""
        turns = self.turns
        turn = turns.get(seat)
        if not turn or not (reply := match_plain_move(move, turn.actions) or self._parse_turn_move(seat, turn, move)):
            self._move_out_of_turn(seat, move)
            return
        del turns[seat]
        if turn.handler:
            turn.handler(self, seat, reply)
        else:
            self.replies[seat] = reply
        if not turns or self.background_seats:
            self._run_agenda()

    def timeout(self, seat: int) -> None:
        """Close the seat's turn with its default."""
        self._require_turn(seat)
        self.move(seat, TIMEOUT)

    def resume(self) -> None:
        """End the pause, if there is one."""
        if not self.pause:
            return
        if self.windowed:
            for seat in list(self.turns):
                self.timeout(seat)
        self.pause = None
        self._run_agenda()

    def redeal(self, roles: dict[int, str], chance: Chance | None = None) -> Self:
        """Return a clone in which the seats have `roles`. Raise `ServiceError` if public events rule that out.

        Used powers follow their role, and night actions already taken stand. A seat whose role or pack changes loses
        its private events. Open night turns move to the new holders, and a changed pack restarts its picks.
        """
        clone = self.clone(chance)
        redeal_roles(clone, roles)
        clone._run_agenda()
        return clone

    def get_out_of_turn_actions(self, seat: int) -> Actions:
        """Return the actions that `seat` may play now without a turn. Only that seat may be shown them."""
        if not self.speakers:
            return get_window_actions(self, seat)
        return self.definitions[seat].get_day_actions(self, seat) if seat in self.alive else {}

    def get_summary(self, seat: int) -> dict[str, Any]:
        return self.get_public_summary() | self.get_private_summary(seat)

    def get_public_summary(self) -> dict[str, Any]:
        return {
            "day": self.day,
            "alive": self.alive,
            "sheriff": self.sheriff,
            "winner": self.winner,
            "waiting_for": self.waiting_for,
            "order": self.order,
        }

    def get_private_summary(self, seat: int) -> dict[str, Any]:
        """`phase` is that of the seat's own turn, if any. 0 is a spectator."""
        turn = self.turns.get(seat)
        return {
            "phase": turn.phase if turn else self.phase,
            "role": self.roles.get(seat),
            "out_of_turn": self.get_out_of_turn_actions(seat),
        }

    def _require_turn(self, seat: int) -> Turn:
        if seat not in self.turns:
            detail = _("The game is over.") if self.over else _("It is not your turn.")
            raise Conflict("no_turn", detail)
        return self.turns[seat]

    def _parse_turn_move(self, seat: int, turn: Turn, move: Any) -> Reply | None:
        """Return None if `turn` does not offer the move's action."""
        if move is TIMEOUT:
            return TIMEOUT
        action = read_action(move)
        if action not in turn.actions:
            return None
        implied_target = self.definitions[seat].get_implied_target(self, action) if "target" in move else 0
        return parse_reply(move, action, turn.actions[action], self.board, implied_target)

    def _move_out_of_turn(self, seat: int, move: Any) -> None:
        action = read_action(move)
        offer = self.get_out_of_turn_actions(seat).get(action)
        if offer is None:
            raise self._create_unavailable_action_error(seat, action)
        reply = parse_reply(move, action, offer, self.board)
        if self.speakers:
            play_day_action(self, seat, action, reply.target)
            self._run_agenda()
        else:
            handle_out_of_turn_pick(self, seat, reply)

    def _create_unavailable_action_error(self, seat: int, action: str) -> ServiceError:
        if action in self.board.day_actions:
            # Chosen by the board, not by the caller's role. A special role follows the plain one that it extends.
            *_others, role = (role for role in self.board.roles.values() if action in role.day_actions)
            return ServiceError(f"no_{action}", role.describe_day_action_limits(self.options))
        if action == "kill" and self.windowed and seat in self.pack_order:
            detail = _("A wolf may send at most %(limit)d picks without a turn in one night.")
            return ServiceError("too_many_picks", detail % {"limit": MAX_OUT_OF_TURN_PICKS})
        detail = _("This turn takes: %(actions)s.")
        return ServiceError("bad_action", detail % {"actions": ", ".join(self._require_turn(seat).actions)})

    def _run_agenda(self) -> None:
        agenda, turns = self.agenda, self.turns
        while agenda and not self.pause and (not turns or self.background_seats.issuperset(turns)):
            step = agenda.pop()
            if len(step) == 1:  # Argument unpacking is slow, and most steps have at most one argument.
                step[0](self)
            elif len(step) == 2:
                step[0](self, step[1])
            else:
                step[0](self, *step[1:])
