"""One fast game in memory. The seats share the public evidence, and those with equal parameters share a belief."""

from collections.abc import Mapping
from random import Random
from typing import NamedTuple

from werewolf.players.base import Player, PlayerFactory
from werewolf.players.belief.public_belief import PublicBelief
from werewolf.players.builtin import BuiltinPlayer, ModelParameters
from werewolf.players.features.evidence import PUBLIC_EVENT_KINDS, PublicEvidence
from werewolf.players.policy.pack_night import PackNotes
from werewolf.players.policy.player import PolicyPlayer
from werewolf.players.policy.tactics import Playbook
from werewolf.players.runner import Fallback, play
from werewolf.players.scripted.script import ScriptedPlayer
from werewolf.players.scripted.styles import Style
from werewolf.rules import Board, Game, Move, Options, SeededChance, View, deal


class PolicySeat(NamedTuple):
    parameters: ModelParameters
    explores: bool = False
    omitted_claims: frozenset[str] = frozenset()  # The kinds of claim that it leaves unsaid.
    uses_words: bool = False  # For a table at which some player reads the text and not only the claims.


type Occupant = PolicySeat | Style | PlayerFactory


class Table(NamedTuple):
    """Everything about a game except its players, so that different players can be compared on the same one."""

    board: Board
    options: Options
    roles: dict[int, str]
    seed: int

    @staticmethod
    def draw(rng: Random, board: Board, options: Options | None = None) -> Table:
        return Table(board, options or board.options, deal(rng, board), rng.getrandbits(64))

    def list_seats(self, *roles: str) -> list[int]:
        return [seat for seat, role in self.roles.items() if role in roles]


class Outcome(NamedTuple):
    game: Game
    evidence: PublicEvidence
    playbooks: dict[int, Playbook]  # Of the seats that explore.
    fallbacks: list[Fallback]

    def has_won(self, seat: int) -> bool:
        return self.game.winner == self.game.board.roles[self.game.roles[seat]].side

    def count_ballots(self, seat: int) -> tuple[int, int]:
        """Return how many of the seat's first-round exile ballots hit a wolf, and how many it cast."""
        targets = [
            event["votes"][str(seat)]
            for _, event in self.game.events
            if event["kind"] == "ballots" and event["poll"] == "exile" and event["round"] == 1
            if str(seat) in event["votes"]
        ]
        return sum(target in self.game.pack for target in targets), len(targets)


class _ReticentPlayer(NamedTuple):
    player: Player
    omitted_claims: frozenset[str]

    def act(self, view: View) -> Move:
        move = self.player.act(view)
        if "claims" in move:
            move["claims"] = [claim for claim in move["claims"] if claim["kind"] not in self.omitted_claims]
        return move


def play_table(table: Table, occupants: Mapping[int, Occupant]) -> Outcome:
    game = Game(table.options, table.roles, SeededChance(table.seed), board=table.board)
    evidence, notes = PublicEvidence(table.board, table.options.to_dict()), PackNotes()
    beliefs: dict[int, PublicBelief] = {}  # By the identity of the weights.
    players: dict[int, Player] = {}
    playbooks = {}
    for seat, occupant in occupants.items():
        seed = table.seed + seat
        if isinstance(occupant, Style):
            players[seat] = ScriptedPlayer(evidence, occupant, Random(seed))
        elif isinstance(occupant, PolicySeat):
            parameters, rng = occupant.parameters, Random(seed)
            if id(parameters.weights) not in beliefs:
                beliefs[id(parameters.weights)] = PublicBelief(evidence, parameters.get_weights(evidence.state.rules))
            playbook = Playbook(parameters.exploration_shares if occupant.explores else parameters.option_shares, rng)
            if occupant.explores:
                playbooks[seat] = playbook
            player = players[seat] = PolicyPlayer(beliefs[id(parameters.weights)], playbook, rng, notes)
            if occupant.uses_words:
                players[seat] = BuiltinPlayer(seed, parameters, policy_player=player)
            elif occupant.omitted_claims:
                players[seat] = _ReticentPlayer(player, occupant.omitted_claims)
        else:
            players[seat] = occupant(seed % 2**32, None)
    fallbacks = play(game, players)
    public_events = [event for _, event in game.events if event["kind"] in PUBLIC_EVENT_KINDS]
    for event in public_events[evidence.event_count :]:
        evidence.add_event(event)
    return Outcome(game, evidence, playbooks, fallbacks)
