"""A player that makes every decision and speaks in claims, with no sentences."""

from random import Random

from werewolf.players.base import get_turn_actions
from werewolf.players.belief.private_belief import PrivateBelief
from werewolf.players.belief.public_belief import PublicBelief
from werewolf.players.features.private_state import PrivateState
from werewolf.players.policy.base import Policy
from werewolf.players.policy.pack_night import PackNotes
from werewolf.players.policy.tactics import Playbook
from werewolf.players.policy.village import VillagePolicy
from werewolf.players.policy.wolves import WolfPolicy
from werewolf.rules import Move, View


class PolicyPlayer:
    def __init__(self, public: PublicBelief, playbook: Playbook, rng: Random, notes: PackNotes | None = None) -> None:
        self.private = PrivateState(public.evidence)
        self.belief = PrivateBelief(self.private, public)
        self.playbook = playbook
        self._rng = rng
        self._notes = notes or PackNotes()
        self._policy: Policy | None = None

    def get_policy(self) -> Policy:
        """Call it only after the seat's role has been observed."""
        if self._policy is None:
            if self.private.role in self.private.public.board.wolf_roles:
                self._policy = WolfPolicy(self.belief, self.playbook, self._rng, self._notes)
            else:
                self._policy = VillagePolicy(self.belief, self.playbook, self._rng)
        return self._policy

    def act(self, view: View) -> Move:
        self.private.observe_view(view)
        return self.get_policy().choose_move(get_turn_actions(view), view.get("out_of_turn") or {})
