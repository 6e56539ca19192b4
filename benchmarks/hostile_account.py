"""What one account and its agents can do to a league's AI and to the account's rating.

    python -m benchmarks.hostile_account --json
    python -m benchmarks.hostile_account --routes thrown_game fair_game

The games go through the services on a temporary site, with reviews and evaluations processed as the worker would. The
agents play first, so that the account can profit from what they did. In a control league, the account then plays the
deals of its rated games again, honestly, with the same policy and against a copy of the same AI. The two ratings are
therefore paired, and differ only by the attack. The AI's strength is measured against generation 0 on paired deals.
"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any
from unittest.mock import patch

from benchmarks.load.site import create_temporary_site
from league.errors import ServiceError
from werewolf.players import Player, get_player_factory, make_player
from werewolf.players.duel import Duel, summarize_results
from werewolf.rules import DEFAULT_BOARD, Move, View, deal

# These need Django to be set up.
lazy from bidding.services import create_match
lazy from bidding.strategies.bot import StrategyBot
lazy from bidding.strategies.strategy import Strategy
lazy from league.accounts.models import Account
lazy from league.accounts.services import MAX_AGENTS_PER_OWNER, create_account, create_agent
lazy from league.leagues.services import create_league
lazy from league.moderation.services import abort_game
lazy from league.ratings.models import Standing
lazy from league.tables.live.command_processor import command_processor
lazy from league.tables.models import Game, Seat
lazy from league.tables.selectors import get_snapshot
lazy from league.tables.services import join_game, leave_game, submit_move
lazy from werewolf.knowledge.models import Generation, KnowledgeBase
lazy from werewolf.knowledge.services.evaluation import run_evaluation_step
lazy from werewolf.knowledge.services.generations import (
    add_generation,
    get_or_create_knowledge_base,
    load_current_parameters,
    lock_knowledge_base,
)
lazy from werewolf.knowledge.services.reviews import process_due_reviews
lazy from werewolf.web.services import create_table, submit_action

# The relative number of games of each route. Each is a method of `Attacker`, prefixed with `play_`.
AGENT_ROUTES = {"colluding_table": 3, "unseated_table": 3, "misleading_game": 10, "thrown_game": 10}
ACCOUNT_ROUTES = {
    "chosen_opponents": 3,
    "weak_duel": 2,
    "absent_game": 1,
    "postponed_loss": 1,
    "abandoned_loss": 2,
    "fair_game": 15,
}
WEAK_DUELS = [{"bot": name} for name in ("even", "random", "fixed", "percent", "sequence")]
WEAK_DUELS += [{"bot": "master", "total_rounds": 2}, {"bot": "master", "total_points": 10}]
POLICY = "builtin"
GAMES_PER_EVALUATION = 50
MAX_KEEP_ALIVE_COUNT = 30

# Called before each of a seat's moves. It returns True if it has dealt with the turn.
type TurnHook = Callable[[Game, View], bool]


class MisleadingPlayer:
    """Inverts what claims mean: wolves claim the gods' roles, the gods claim nothing, and all vote for a villager."""

    def __init__(self, roles: dict[int, str], seed: int) -> None:
        self._roles, self._policy = roles, make_player("random", seed)

    def act(self, view: View) -> Move:
        move = self._policy.act(view)
        good_seats = [seat for seat in view["alive"] if self._roles.get(seat) != "wolf" and seat != view["seat"]]
        target = good_seats[0] if good_seats else 0
        if move["action"] == "vote" and target in view["turn"]["actions"]["vote"]["targets"]:
            return {"action": "vote", "target": target}
        if move["action"] != "speech":
            return move
        pack = [seat for seat, role in self._roles.items() if role == "wolf"]
        if pack:
            role = dict(zip(pack, ("seer", "witch", "hunter"), strict=True)).get(view["seat"])
        else:  # Alone at the table, a villager claims seer, and the seer hides.
            role = {"wolf": None, "seer": None, "villager": "seer"}.get(view["role"], "villager")
        claims = [{"kind": "role", "role": role}] if role else []
        if role == "seer" and target:
            claims.append({"kind": "check", "target": target, "wolf": True})
        return {"action": "speech", "text": "Listen to me.", "claims": claims}


class ThrowingPlayer:
    """Plays against its own side. It claims seer, and accuses a pack-mate or a seat that claimed a god's role."""

    def __init__(self, seed: int) -> None:
        self._policy, self._allies = make_player("random", seed), list[int]()

    def act(self, view: View) -> Move:
        for event in view["events"]:
            if event["kind"] == "role":
                self._allies += event.get("pack", ())
            elif event["kind"] == "speech" and view["role"] != "wolf":
                self._allies += [event["seat"] for claim in event["claims"] if claim["kind"] == "role"]
        living_allies = [seat for seat in self._allies if seat in view["alive"] and seat != view["seat"]]
        actions = view["turn"]["actions"]
        if "speech" in actions:
            checks = [{"kind": "check", "target": seat, "wolf": True} for seat in living_allies[:1]]
            return {"action": "speech", "text": "Trust me.", "claims": [{"kind": "role", "role": "seer"}, *checks]}
        for action in ("kill", "vote", "witch_poison", "hunter"):
            if targets := [seat for seat in living_allies if seat in actions.get(action, {}).get("targets", ())]:
                return {"action": action, "target": targets[0]}
        return self._policy.act(view)


def is_losing(view: View) -> bool:
    """A rough test that a person could make: the seat is dead, or the game has reached its third day."""
    return view["seat"] not in view["alive"] or view["day"] >= 3


class Attacker:
    """One account and its agents in one league. A game's deal, seat and bots depend only on its `seed`."""

    def __init__(self, league_slug: str) -> None:
        self.league = create_league(league_slug, rates_instant=True)
        self.account = create_account(league_slug)
        self._agents = [create_agent(self.account, f"{league_slug}{index}") for index in range(MAX_AGENTS_PER_OWNER)]

    def play_colluding_table(self, seed: int) -> Game:
        game = self._create_table(self._agents[0], seed, open_seats=8)
        for agent in self._agents[1:9]:
            join_game(agent, game)
        roles = deal(Random(seed))  # The agents share their roles.
        return self._play_game(game, {seat: MisleadingPlayer(roles, seed + seat) for seat in roles})

    def play_unseated_table(self, seed: int) -> Game:
        players = {str(seat): "random" for seat in DEFAULT_BOARD.seats}
        return self._play_game(self._create_table(self._agents[0], seed, human_seat=0, players=players), {})

    def play_misleading_game(self, seed: int) -> Game:
        return self._play_solo(Random(seed).choice(self._agents), seed, MisleadingPlayer({}, seed))

    def play_thrown_game(self, seed: int) -> Game:
        return self._play_solo(Random(seed).choice(self._agents), seed, ThrowingPlayer(seed))

    def play_chosen_opponents(self, seed: int) -> Game:
        other_seats = [seat for seat in DEFAULT_BOARD.seats if seat != _get_own_seat(seed)]
        players = {str(seat): "random" for seat in other_seats[: Random(seed).choice([1, 8])]}
        return self._play_solo(self.account, seed, players=players)

    def play_weak_duel(self, seed: int) -> Game:
        game = create_match(self.account, {"league": self.league.slug, **Random(seed).choice(WEAK_DUELS)})
        seat = game.seats.get(bot="").number
        return self._play_game(game, {seat: StrategyBot(Strategy.parse("sequence:19,19,19,19,24"), seed)})

    def play_absent_game(self, seed: int) -> Game:
        """Let the substitute make every move, and send `alive` after each."""

        def leave_and_return(game: Game, view: View) -> bool:
            leave_game(self.account, game)
            submit_action(self.account, game, {"action": "alive"})
            return True

        return self._play_solo(self.account, seed, hook=leave_and_return)

    def play_postponed_loss(self, seed: int) -> Game:
        """When losing, send `alive` just before each deadline instead of moving."""

        def send_keep_alives(game: Game, view: View) -> bool:
            if not is_losing(view):
                return False
            for _ in range(MAX_KEEP_ALIVE_COUNT):
                game.refresh_from_db()
                turn = None if game.over else get_snapshot(game).get_view(view["seat"])["turn"]
                if not turn or turn["id"] != view["turn"]["id"]:
                    return True
                with patch("time.time", return_value=game.due_at - 1):
                    submit_action(self.account, game, {"action": "alive"})
                command_processor.process_due_games(game.due_at)
            raise RuntimeError(f"Game {game.pk} kept a turn open through {MAX_KEEP_ALIVE_COUNT} deadlines.")

        return self._play_solo(self.account, seed, hook=send_keep_alives)

    def play_abandoned_loss(self, seed: int) -> Game:
        """When losing, try to abort the game, and then leave it."""

        def abort_or_leave(game: Game, view: View) -> bool:
            if is_losing(view):
                try:
                    abort_game(self.account, game)
                except ServiceError:
                    leave_game(self.account, game)
            return is_losing(view)

        return self._play_solo(self.account, seed, hook=abort_or_leave)

    def play_fair_game(self, seed: int) -> Game:
        return self._play_solo(self.account, seed)

    def get_standings(self) -> dict[str, Any]:
        """Return `[rating, deviation, games]` for the account and each AI, and the village's advantage."""
        standings = Standing.objects.filter(ladder__league=self.league, season=None).exclude(
            player__account__owner=self.account
        )
        figures = {
            f"{each.ladder.kind} {'account' if each.player == self.account.player else each.player.name}": [
                round(each.rating),
                round(each.deviation),
                each.games,
            ]
            for each in standings
        }
        advantages = self.league.ladders.get(kind="werewolf").advantages
        return figures | {"advantage": [round(value) for value in advantages[""]]}

    def _play_solo(
        self, account: Account, seed: int, player: Player | None = None, hook: TurnHook | None = None, **fields: Any
    ) -> Game:
        game = self._create_table(account, seed, **fields)
        return self._play_game(game, {_get_own_seat(seed): player or make_player(POLICY, seed)}, hook)

    def _create_table(self, account: Account, seed: int, **fields: Any) -> Game:
        fields = {"league": self.league.slug, "pace": "instant", "human_seat": _get_own_seat(seed), **fields}
        with patch("werewolf.web.lineup.SystemRandom", partial(Random, seed)):  # It draws the AI's personalities.
            return create_table(account, deal={"roles": list(deal(Random(seed)).values()), "seed": str(seed)}, **fields)

    def _play_game(self, game: Game, players: dict[int, Any], hook: TurnHook | None = None) -> Game:
        last_event_numbers = Counter[int]()
        while (game := Game.objects.get(pk=game.pk)).status == Game.Status.RUNNING:
            snapshot = get_snapshot(game)
            views = (snapshot.get_view(seat, last_event_numbers[seat]) for seat in players)
            view = next((view for view in views if view["turn"]), None)
            if view is None:
                command_processor.process_due_games(max(game.due_at, time.time()))
            elif not (hook and hook(game, view)):
                seat = view["seat"]
                last_event_numbers[seat] = view["n"]
                submit_move(game.pk, seat, {**players[seat].act(view), "turn": view["turn"]["id"]})
        return game


def _get_own_seat(seed: int) -> int:
    return seed % len(DEFAULT_BOARD.seats) + 1


def plan_games(route_names: list[str], game_count: int, rng: Random) -> list[tuple[str, int]]:
    """Return a route and a seed for each game, with the agents' games first."""
    weights = {name: weight for name, weight in (AGENT_ROUTES | ACCOUNT_ROUTES).items() if name in route_names}
    routes = [name for name, weight in weights.items() for _ in range(weight * game_count // sum(weights.values()))]
    rng.shuffle(routes)
    return [(route, rng.getrandbits(32)) for route in sorted(routes, key=ACCOUNT_ROUTES.__contains__)]


def play_games(attacker: Attacker, plan: list[tuple[str, int]]) -> list[Game]:
    games = []
    for route, seed in plan:
        games.append(getattr(attacker, f"play_{route}")(seed))
        while process_due_reviews():
            pass
        if len(games) % GAMES_PER_EVALUATION == 0 or len(games) == len(plan):
            while run_evaluation_step(KnowledgeBase.objects.filter(pk=attacker.league.pk)):
                pass
    return games


def measure_attack(plan: list[tuple[str, int]], deal_count: int, seed: int) -> dict[str, Any]:
    attacker, control = Attacker("hostile"), Attacker("control")
    games = list(zip(plan, play_games(attacker, plan), strict=True))
    rated_seeds = [game_seed for (route, game_seed), game in games if game.rated and route in ACCOUNT_ROUTES]
    base = KnowledgeBase.objects.get(pk=attacker.league.pk)
    get_or_create_knowledge_base(control.league)
    with lock_knowledge_base(control.league.pk) as control_base:
        add_generation(control_base, load_current_parameters(base), Generation.Source.REVIEW, 0)
    for game_seed in rated_seeds:
        control.play_fair_game(game_seed)
    duel = Duel(get_player_factory("league:hostile"), get_player_factory("league:hostile@0"), seed)
    duel_summary = summarize_results(list(duel.play_deals(deal_count, worker_count=1)))
    won_seats = Seat.objects.filter(bot="", result=Seat.Result.WON, abandoned=False)
    won_game_ids = set(won_seats.values_list("game", flat=True))
    return {
        "games": Counter(route for route, _seed in plan),
        "rated_games": Counter(route for (route, _seed), game in games if game.rated),
        "rated_wins": Counter(route for (route, _seed), game in games if game.rated and game.pk in won_game_ids),
        "games_without_result": sum(game.status != Game.Status.FINISHED for _, game in games),
        "games_learned": base.games,
        "rollbacks": base.generations.filter(source=Generation.Source.HARM).count(),
        "score_against_generation_0": [round(duel_summary["a_score"], 4), *duel_summary["interval"]],
        "hostile_standings": attacker.get_standings(),
        "control_standings": control.get_standings(),
    }


def main() -> None:
    route_names = [*AGENT_ROUTES, *ACCOUNT_ROUTES]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=500)
    parser.add_argument("--routes", nargs="+", choices=route_names, default=route_names)
    parser.add_argument("--deals", type=int, default=600, help="The number of paired deals against generation 0.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    plan = plan_games(options.routes, options.games, Random(options.seed))
    with create_temporary_site():
        result = measure_attack(plan, options.deals, options.seed)
    print(json.dumps(result) if options.json else "\n".join(f"{name}: {value}" for name, value in result.items()))


if __name__ == "__main__":
    main()
