"""The built-in player's view of another player's seat, for reviews, the replay, the coach and hints to models."""

from collections import defaultdict
from collections.abc import Mapping
from heapq import nlargest
from random import Random
from typing import NamedTuple

from werewolf.players.belief.public_belief import PublicBelief
from werewolf.players.builtin.parameters import ModelParameters
from werewolf.players.features.evidence import PublicEvidence
from werewolf.players.features.extraction import Observation
from werewolf.players.features.public_state import Rules
from werewolf.players.policy.player import PolicyPlayer
from werewolf.players.policy.reasons import iterate_reasons_against, iterate_reasons_for, select_reasons
from werewolf.players.policy.tactics import Playbook
from werewolf.rules import DEFAULT_BOARD, Actions, Board, Event, Move
from werewolf.talk import Reason

HOSTILE_ACTIONS = frozenset({"vote", "hunter", "witch_poison", "seer", "duel"})
FRIENDLY_ACTIONS = frozenset({"sheriff_vote", "pass_sheriff", "protect"})
MIN_CITED_EFFECT = 0.01  # A change in probability.
MAX_CITED_FEATURES = 3


class Advice(NamedTuple):
    move: Move  # A speech has claims, and no text except a badge plan.
    reasons: list[Reason]
    lessons: list[str]


class Observer:
    """Give it one viewer's events in order. With only public events it is a spectator."""

    def __init__(
        self,
        parameters: ModelParameters,
        rules: Rules = frozendict(),
        board: Board = DEFAULT_BOARD,
        names: Mapping[str, str] | None = None,
        *,
        public: PublicBelief | None = None,
    ) -> None:
        if public is None:
            evidence = PublicEvidence(board, rules, names)
            public = PublicBelief(evidence, parameters.get_weights(evidence.state.rules))
        self._parameters = parameters
        self._public = public
        # Advice follows the most played option of each tactic, so that it is repeatable.
        shares = {key: [share == max(each) for share in each] for key, each in parameters.option_shares.items()}
        self._player = PolicyPlayer(public, Playbook(shares, Random(0)), Random(0))

    def create_sibling(self) -> Observer:
        """Return an observer for another viewer that shares the public belief. Give both each event in turn."""
        return Observer(self._parameters, public=self._public)

    def observe_event(self, event: Event) -> None:
        self._player.private.observe_event(event)

    def get_wolf_probabilities(self) -> dict[int, float]:
        wolf = self._player.belief.get_belief().wolf
        return {seat: wolf[seat] for seat in self._public.evidence.state.board.seats}

    def get_role_probabilities(self, role: str) -> dict[int, float]:
        probabilities = self._player.belief.infer_role_probabilities(role)
        return {seat: probabilities[seat] for seat in self._public.evidence.state.board.seats}

    def get_advice(self, actions: Actions, out_of_turn: Actions | None = None) -> Advice:
        """Return what the built-in player would do on a turn that offers `actions`."""
        policy, playbook = self._player.get_policy(), self._player.playbook
        playbook.choices.clear()
        move = policy.choose_move(actions, out_of_turn or {})
        action, target = move["action"], move.get("target")
        if action == "speech":
            suspects = [claim["target"] for claim in move["claims"] if claim["kind"] in ("suspect", "vote")]
            action, target = "vote", suspects[-1] if suspects else 0
        tactics = [tactic for tactic in playbook.choices if self._is_relevant(tactic, move["action"], target)]
        if not target or action not in HOSTILE_ACTIONS | FRIENDLY_ACTIONS:
            return Advice(move, [], tactics)
        wolf = policy.get_professed_belief().wolf
        if action in HOSTILE_ACTIONS:
            reasons = iterate_reasons_against(policy.state, wolf, target, policy.seat)
        else:
            reasons = iterate_reasons_for(policy.state, wolf, target)
        # Each feature costs an inference, and only the lesson on a ballot is chosen by them.
        features = self._list_decisive_features(target) if move["action"] == "vote" else []
        return Advice(move, select_reasons(reasons, 2), features + tactics)

    def _is_relevant(self, tactic: str, action: str, target: int | None) -> bool:
        """Whether a consulted tactic shows in the move: the pack may have chosen another story, for example."""
        if tactic == "check":
            return action == "seer"
        if tactic == "loyalty":
            return target in self._player.private.pack
        return tactic not in ("story", "first_check")

    def _list_decisive_features(self, seat: int) -> list[str]:
        """Return the features involving `seat` whose removal would lower its wolf probability most."""
        belief = self._player.belief
        if belief.private.pack:  # A wolf is certain of every seat, so no feature changes its belief.
            return []
        observations: defaultdict[str, list[Observation]] = defaultdict(list)
        for observation in self._public.evidence.observations:
            if seat in observation[1:3]:
                observations[observation[0]].append(observation)
        current, effects = belief.get_belief().wolf[seat], {}
        for key, removed in observations.items():
            without = belief.infer_role_probabilities("wolf", -self._public.build_potential(removed))[seat]
            effects[key] = current - without
        return [
            key
            for key in nlargest(MAX_CITED_FEATURES, effects, key=effects.__getitem__)
            if effects[key] > MIN_CITED_EFFECT
        ]
