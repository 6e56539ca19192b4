"""The built-in player in the seats of people's plain villagers. Run it with `benchmarks.strength people`."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from benchmarks.intervals import estimate_ratio
from werewolf.players.builtin import BuiltinPlayer, ModelParameters
from werewolf.players.training.fitting import WeightDistribution
from werewolf.players.training.pretraining import build_example, fit_human_games
from werewolf.rules import Event, Game, View, Viewer

FOLD_COUNT = 5
VOTERS = ("people", "builtin", "builtin_without_peoples_games", "blank")


def cross_validate_ballots(games: Sequence[Game], prior: WeightDistribution) -> Iterator[dict[str, Any]]:
    """Score each game with weights fitted without it. `prior` comes from simulated games only.

    Games with no speech text are learned from but not scored.
    """
    shipped, examples = ModelParameters.shipped(), list(map(build_example, games))
    counts_by_board: dict[str, list[list[int]]] = {"all": []}
    for fold in range(FOLD_COUNT):
        training_examples = [example for index, example in enumerate(examples) if index % FOLD_COUNT != fold]
        players = fit_human_games(shipped, prior, training_examples), prior.apply_to(shipped), ModelParameters.blank()
        for game in games[fold::FOLD_COUNT]:
            if any(event["kind"] == "speech" and event["text"] for _, event in game.events):
                counts = _count_hits(game, players)
                counts_by_board["all"].append(counts)
                counts_by_board.setdefault(game.board.id, []).append(counts)
    for board, game_counts in counts_by_board.items():
        ballot_counts, *hit_counts = np.array(game_counts).T
        rates = {voter: estimate_ratio(hits, ballot_counts) for voter, hits in zip(VOTERS, hit_counts, strict=True)}
        gain = estimate_ratio(hit_counts[1] - hit_counts[0], ballot_counts)
        yield {"board": board, "games": len(game_counts), "ballots": int(ballot_counts.sum()), **rates, "gain": gain}


def _count_hits(game: Game, players: Sequence[ModelParameters]) -> list[int]:
    """Return the number of the villagers' first-round ballots, then how many hit a wolf for each of `VOTERS`."""
    totals = np.zeros(1 + len(VOTERS), int)
    for seat in (seat for seat, role in game.roles.items() if role == "villager"):
        view = Viewer(game, seat).view()
        events = [_blank_speech(event, seat) for event in view["events"]]
        for index, event in enumerate(events):
            if event["kind"] != "ballots" or event["poll"] != "exile" or event["round"] != 1:
                continue
            if not (human_target := event["votes"].get(str(seat))):
                continue
            ballot_view: View = {
                **view,
                "turn": {"id": 1, "deadline": None, "actions": {"vote": {"targets": [0, *map(int, event["votes"])]}}},
                "events": events[:index],
            }
            targets = [BuiltinPlayer(seat, parameters).act(ballot_view)["target"] for parameters in players]
            totals += [1, *(target in game.pack for target in (human_target, *targets))]
    return totals.tolist()


def _blank_speech(event: Event, seat: int) -> Event:
    """The seat's own speeches name the vote that the person went on to cast."""
    return {**event, "text": "", "claims": []} if event["kind"] == "speech" and event["seat"] == seat else event
