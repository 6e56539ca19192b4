"""The built-in player as it sits at a table: the policy's decisions, put into words."""

from dataclasses import dataclass, field
from functools import partial
from random import Random

from werewolf.players.base import PlayerFactory
from werewolf.players.belief.public_belief import PublicBelief
from werewolf.players.builtin.parameters import ModelParameters
from werewolf.players.features.evidence import PublicEvidence
from werewolf.players.policy.intents import build_intent
from werewolf.players.policy.night_intents import build_night_intent
from werewolf.players.policy.player import PolicyPlayer
from werewolf.players.policy.tactics import Playbook
from werewolf.players.policy.wolves import WolfPolicy
from werewolf.rules import Move, View, load_board
from werewolf.rules.events import SpeechEvent
from werewolf.talk import PERSONALITIES, Speaker


@dataclass
class PublicMemory:
    """Players with equal parameters at one table can share it, to process and store each public event once."""

    belief: PublicBelief | None = None
    speeches: list[SpeechEvent] = field(default_factory=list)


class BuiltinPlayer:
    """Its only memory is its events, so it can be built in mid-game and given a seat's history.

    `policy_player` replaces the one that is otherwise built from the first view.
    """

    def __init__(
        self,
        seed: int,
        parameters: ModelParameters,
        personality: str | None = None,
        *,
        policy_player: PolicyPlayer | None = None,
        shared: PublicMemory | None = None,
    ) -> None:
        self._seed = seed
        self._shared = shared or PublicMemory()
        self._parameters = parameters
        self._personality = personality or Random(seed).choice(PERSONALITIES)
        self._policy_player = policy_player
        self._speaker: Speaker | None = None
        self._speech_count = 0

    def act(self, view: View) -> Move:
        player = self._policy_player = self._policy_player or self._build_policy_player(view)
        speeches, new_speeches = self._shared.speeches, [event for event in view["events"] if event["kind"] == "speech"]
        speeches += new_speeches[len(speeches) - self._speech_count :]
        self._speech_count += len(new_speeches)
        move = player.act(view)
        policy = player.get_policy()
        if self._speaker is None:
            language, board = view.get("language", "en"), policy.state.board
            self._speaker = Speaker(policy.seat, language, self._personality, self._seed, board=board)
        if move["action"] == "speech":
            intent = build_intent(policy, move, speeches, Random(f"{self._seed} {len(speeches)}"))
            move["text"], move["questions"] = self._speaker.say(intent), list(intent.questions)
            move.setdefault("answers", [])
        elif move["action"] == "kill" and isinstance(policy, WolfPolicy):
            plan, agreeing_with, objection = build_night_intent(policy)
            move["text"] = self._speaker.whisper(plan, agreeing_with, objection=objection)
        policy.clear_cached_beliefs()
        return move

    def create_evidence(self, view: View) -> PublicEvidence:
        return PublicEvidence(load_board(view.get("board")), view.get("rules") or {}, view.get("names"))

    def _build_policy_player(self, view: View) -> PolicyPlayer:
        if self._shared.belief is None:
            evidence = self.create_evidence(view)
            self._shared.belief = PublicBelief(evidence, self._parameters.get_weights(evidence.state.rules))
        rng = Random(self._seed)
        return PolicyPlayer(self._shared.belief, Playbook(self._parameters.option_shares, rng), rng)


def make_builtin_factory(parameters: ModelParameters) -> PlayerFactory:
    """Return a factory that can be pickled, and unpickled without Django."""
    return partial(_build_player, parameters)


def _build_player(parameters: ModelParameters, seed: int, personality: str | None = None) -> BuiltinPlayer:
    return BuiltinPlayer(seed, parameters, personality)
