"""Applies results to a ladder's standings, both when a game finishes and during a recompute."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from operator import attrgetter
from typing import Any, Protocol, cast
from uuid import UUID

from django.db.models import Q

from league.accounts.models import Player
from league.bulk_writes import update_instance
from league.ratings import skill
from league.ratings.models import Change, Ladder, Result, Standing
from league.ratings.signals import unrated_players_requested
from league.ratings.skill import INITIAL_ADVANTAGE, INITIAL_SKILL, Skill
from league.ratings.statistics import list_counter_keys
from league.tables.game_types import GAME_TYPES
from league.tables.models import Game, Seat

FORM_LENGTH = 10


class FinishedSeat(Protocol):
    """A seat of a finished game: a `Seat`, or a named tuple of these columns."""

    player_id: Any
    bot: str
    side: str
    role: str
    result: str
    abandoned: bool
    stats: dict[str, int]


def list_unrated_players(seats_by_game: Mapping[UUID, Sequence[FinishedSeat]]) -> defaultdict[UUID, set[int]]:
    """Return, for each game, the ids of the players whose standings it must not change."""
    player_ids_by_game: defaultdict[UUID, set[int]] = defaultdict(set)
    for game_id in _list_solo_games_of_owned_agents(seats_by_game):
        player_ids_by_game[game_id] = {seat.player_id for seat in seats_by_game[game_id] if seat.bot}
    if game_ids := [game_id for game_id, seats in seats_by_game.items() if any(seat.bot for seat in seats)]:
        for _receiver, pairs in unrated_players_requested.send(Game, game_ids=game_ids):
            for game_id, player_id in cast("set[tuple[UUID, int]]", pairs):
                player_ids_by_game[game_id].add(player_id)
    return player_ids_by_game


def _list_solo_games_of_owned_agents(seats_by_game: Mapping[UUID, Sequence[FinishedSeat]]) -> Iterable[UUID]:
    """Each agent starts at the initial rating, so an owner could raise the AI's by losing with new agents."""
    solo_game_ids = [game_id for game_id, seats in seats_by_game.items() if sum(not seat.bot for seat in seats) == 1]
    if not solo_game_ids:
        return ()
    agent_seats = Seat.objects.filter(game__in=solo_game_ids, player__kind=Player.Kind.AGENT)
    # A deleted agent has no account, and counts as owned.
    is_owned = Q(player__account=None) | Q(player__account__owner__isnull=False)
    return agent_seats.filter(is_owned).values_list("game", flat=True)


class StandingsUpdater:
    def __init__(
        self, ladder: Ladder, advantages: Mapping[str, Skill] = frozendict(), standings: Iterable[Standing] = ()
    ) -> None:
        self.ladder = ladder
        self.advantages = dict(advantages)
        self.standings = {(standing.season_id, standing.player_id): standing for standing in standings}
        self._first_side = next(iter(GAME_TYPES[ladder.kind].sides))
        self._counter_keys = list_counter_keys(ladder.kind)

    def apply_result(
        self,
        result: Result,
        season_id: int | None,
        seats: Sequence[FinishedSeat],
        unrated_players: Container[int] = (),
    ) -> list[Change]:
        """Update the all-time standings, and those of `season_id` if given. Return the unsaved changes."""
        lineup, advantage = _Lineup(seats, self._first_side), self.advantages.get(result.variant, INITIAL_ADVANTAGE)
        rated_players = [player for player in lineup.weights if player not in unrated_players]
        if season_id is not None:
            self._update_standings(season_id, lineup, advantage, rated_players)
        previous_ratings = {player: self._get_skill(None, player).rating for player in rated_players}
        self.advantages[result.variant] = self._update_standings(None, lineup, advantage, rated_players)
        return [
            Change(
                result_id=result.pk,
                ladder_id=self.ladder.pk,
                player_id=player,
                rating=(standing := self.standings[None, player]).rating,
                deviation=standing.deviation,
                gain=standing.rating - rating,
            )
            for player, rating in previous_ratings.items()
        ]

    def save_advantages(self) -> None:
        self.ladder.advantages = self.advantages
        update_instance(self.ladder, ("advantages",))

    def _update_standings(
        self, season_id: int | None, lineup: _Lineup, advantage: Skill, rated_players: Sequence[int]
    ) -> Skill:
        """Return the updated `advantage`."""
        skills = {player: self._get_skill(season_id, player) for player in lineup.weights}
        skills, advantage = lineup.compute_skills(skills, advantage)
        for player in rated_players:
            standing = self._get_or_create_standing(season_id, player)
            standing.rating, standing.deviation = skills[player]
            lineup.update_counters(standing, self._counter_keys)
        return advantage

    def _get_skill(self, season_id: int | None, player_id: int) -> Skill:
        standing = self.standings.get((season_id, player_id))
        return standing.skill if standing else INITIAL_SKILL

    def _get_or_create_standing(self, season_id: int | None, player_id: int) -> Standing:
        key = season_id, player_id
        if key not in self.standings:
            self.standings[key] = Standing(ladder_id=self.ladder.pk, season_id=season_id, player_id=player_id)
        return self.standings[key]


class _Lineup:
    """The seats of one finished game, grouped by player. An AI player can hold seats on both sides."""

    def __init__(self, seats: Sequence[FinishedSeat], first_side: str) -> None:
        self._first_side = first_side
        seats = sorted(seats, key=attrgetter("player_id"))  # Floating-point sums must not depend on the given order.
        self._seats: dict[int, list[FinishedSeat]] = defaultdict(list)
        for seat in seats:
            self._seats[seat.player_id].append(seat)
        first = [seat for seat in seats if seat.side == first_side]
        second = [seat for seat in seats if seat.side != first_side]
        self.weights = skill.compute_weights([seat.player_id for seat in first], [seat.player_id for seat in second])
        first_won, second_won = (any(seat.result == Seat.Result.WON for seat in side) for side in (first, second))
        self._outcome = first_won - second_won

    def compute_skills(self, skills: Mapping[int, Skill], advantage: Skill) -> tuple[dict[int, Skill], Skill]:
        new_skills, new_advantage = skill.update_skills(skills, self.weights, advantage, self._outcome)
        for player in self.weights:
            if (player_outcome := self._get_player_outcome(player)) != self._outcome:
                new_skills[player] = skill.update_skills(skills, self.weights, advantage, player_outcome)[0][player]
        return new_skills, new_advantage

    def _get_player_outcome(self, player: int) -> int:
        """Return the outcome to rate `player` on: a loss if they abandoned the game, else the actual outcome."""
        if all(seat.abandoned for seat in self._seats[player]):
            return skill.SECOND_WON if self.weights[player] > 0 else skill.FIRST_WON
        return self._outcome

    def update_counters(self, standing: Standing, counter_keys: Sequence[str]) -> None:
        seats, weight = self._seats[standing.player_id], self.weights[standing.player_id]
        standing.games += 1
        if weight:
            signed_outcome = self._get_player_outcome(standing.player_id) * weight
            letter = "W" if signed_outcome > 0 else "L" if signed_outcome < 0 else "D"
            standing.form = (standing.form + letter)[-FORM_LENGTH:]
        if first := [seat for seat in seats if seat.side == self._first_side]:
            standing.first_games += 1
            standing.first_wins += any(map(_is_win, first))
        if second := [seat for seat in seats if seat.side != self._first_side]:
            standing.second_games += 1
            standing.second_wins += any(map(_is_win, second))
        for seat in seats:
            seat_count, win_count = standing.roles.get(seat.role or seat.side, (0, 0))
            standing.roles[seat.role or seat.side] = [seat_count + 1, win_count + _is_win(seat)]
            if not seat.abandoned:  # An abandoned seat's counters include the substitute's moves.
                for key in counter_keys:
                    if count := seat.stats.get(key, 0):
                        standing.statistics[key] = standing.statistics.get(key, 0) + count


def _is_win(seat: FinishedSeat) -> bool:
    return seat.result == Seat.Result.WON and not seat.abandoned
