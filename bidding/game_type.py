"""The `GameType` implementation that connects Weak Wins All to `league.tables`."""

from random import Random

from django.utils.translation import gettext_lazy as _

from bidding import admin_report
from bidding.league_settings import LeagueSettingsForm
from bidding.rules.board import GUEST, HOST, OPPOSITE_SIDE, SEAT_BY_SIDE, SIDE_BY_SEAT
from bidding.rules.match import OUT_OF_TURN_ACTIONS, Match
from bidding.rules.options import Options
from bidding.rules.payloads import BiddingBotView, BiddingEvent, BiddingMove
from league.tables.clock import ClockSettings
from league.tables.game_types import Bot, BotCache, GameType, Outcome
from league.tables.models import Game, Seat
from league.tables.payloads import SPECTATOR, JsonObject

# These import NumPy, which most commands do not need.
lazy from bidding.strategies.bot import StrategyBot
lazy from bidding.strategies.opponent_model import list_observed_bids
lazy from bidding.strategies.strategy import Strategy

MAX_HISTORY_MATCHES = 12


def find_open_rematch_id(game: Game) -> str | None:
    """Return the id of the rematch of `game`, unless there is none or it has ended."""
    rematch_id = game.options.get("rematch")
    return (
        rematch_id if rematch_id and Game.objects.filter(pk=rematch_id, status__in=Game.UNFINISHED).exists() else None
    )


class BiddingGameType(GameType[BiddingEvent, BiddingMove]):
    key = "bidding"
    label = _("Weak Wins All")
    sides = {HOST: _("Host"), GUEST: _("Guest")}
    table_route = replay_route = "bidding-match"
    lobby_template = "bidding/lobby.html"
    settings_form = LeagueSettingsForm
    out_of_turn_actions = OUT_OF_TURN_ACTIONS
    get_phase_name = staticmethod(admin_report.get_phase_name)
    get_identities = staticmethod(admin_report.get_identities)
    build_report_tables = staticmethod(admin_report.build_report_tables)

    def create_deal(self, game: Game) -> JsonObject:
        """For a bot, store the opponent's recent `[bids, total_points]`, so that its input is equal after a restart."""
        host, guest = game.seats.order_by("number")
        if not host.bot:
            return {}
        previous_seats = Seat.objects.filter(
            player=guest.player_id,
            game__league=game.league_id,
            game__kind=self.key,
            game__status=Game.Status.FINISHED,
            game__options__rules__total_rounds=game.options["rules"]["total_rounds"],
        ).order_by("-game__ended_at")
        recent = previous_seats.values_list("stats", "game__options")[:MAX_HISTORY_MATCHES]
        return {"remembered": [[stats["bids"], options["rules"]["total_points"]] for stats, options in recent][::-1]}

    def create_match(self, game: Game) -> Match:
        return Match(Options(**game.options["rules"]))

    def get_constant_fields(self, game: Game) -> JsonObject:
        players = {
            SIDE_BY_SEAT[seat.number]: seat.player for seat in game.seats.select_related("player") if seat.player
        }
        return {
            **game.options["rules"],
            **self.create_match(game).get_summary(SPECTATOR),
            "phase": "offer",
            "waiting_for": [],
            "players": {
                side: {"id": player.pk, "name": str(player), "kind": player.kind} for side, player in players.items()
            },
            "challenged": game.options["challenged"],
            "rematch": find_open_rematch_id(game),
        }

    def get_clock_settings(self, game: Game) -> ClockSettings:
        """There are no extensions and no substitute: the first timeout forfeits the match."""
        seconds = game.options["rules"]["max_think_seconds"]
        return ClockSettings(
            timeout_seconds=seconds,
            reminder_seconds=seconds,
            max_turn_seconds=seconds,
            max_consecutive_timeouts=0,
            solo_timeout_seconds=0,
        )

    def get_pause_seconds(self, game: Game, name: str, rng: Random) -> float:
        return game.options["rules"]["min_think_seconds"]

    def create_bot(self, game: Game, seat: Seat, seed: int, cache: BotCache) -> Bot[BiddingBotView, BiddingMove]:
        total_rounds = game.options["rules"]["total_rounds"]
        observed_bids = tuple(
            observed
            for bids, total_points in game.deal["remembered"]
            for observed in list_observed_bids(bids, total_points, total_rounds)
        )
        return StrategyBot(Strategy.parse(seat.bot, observed_bids), seed)

    def compute_outcomes(self, match: Match) -> dict[int, Outcome]:
        board, outcomes = match.referee.board, {}
        for side, seat in SEAT_BY_SIDE.items():
            results: dict[str | None, str] = {side: Seat.Result.WON, OPPOSITE_SIDE[side]: Seat.Result.LOST}
            stats = {"score": board.score[side], "bids": [bids[side] for bids in board.bids]}
            outcomes[seat] = Outcome(side, results.get(match.winner, Seat.Result.DRAWN), stats=stats)
        return outcomes


BIDDING = BiddingGameType()
