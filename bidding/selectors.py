"""Read-only queries for matches, transcripts, results and reviews."""

from typing import TypedDict, cast
from uuid import UUID

from django.db.models import Prefetch, Q, QuerySet
from django.utils.translation import gettext as _

from bidding.game_type import BIDDING
from bidding.protocol.transcripts import Transcript, build_transcript
from bidding.rules.board import GUEST, HOST, OPPOSITE_SIDE, SEAT_BY_SIDE
from bidding.rules.match import convert_to_messages
from bidding.rules.options import PROFILES, SIZE_OPTIONS
from bidding.rules.payloads import BiddingView, GameOverEvent, MatchResult, Side
from league.accounts.models import Account
from league.errors import Conflict
from league.leagues.models import League
from league.leagues.selectors import Visitor
from league.ratings.models import Change
from league.tables.models import Game, Seat
from league.tables.selectors import get_snapshot, get_visible_game
lazy from bidding.theory.review import RoundReview, review_bids  # Imports NumPy, which most commands do not need.


class MatchTranscript(Transcript):
    id: str
    players: dict[Side, str]


class RatingChange(TypedDict):
    rating: int
    gain: int


class RatedResult(MatchResult):
    # By side. Empty if the match is unrated.
    ratings: dict[str, RatingChange]


def get_visible_match(visitor: Visitor, game_id: UUID) -> Game:
    return get_visible_game(visitor, game_id, BIDDING.key)


def list_matches(league: League, status: str | None = None, participant: Account | None = None) -> QuerySet[Game]:
    """Return matches, newest first. `participant` keeps only those in which it is seated or challenged."""
    games = league.games.filter(kind=BIDDING.key).defer("deal").order_by("-created_at")
    if status:
        games = games.filter(status=status)
    if participant:
        seated_games = Seat.objects.filter(player=participant.player).values("game")
        games = games.filter(Q(pk__in=seated_games) | Q(options__challenged=participant.player.pk))
    return games.prefetch_related(Prefetch("seats", Seat.objects.select_related("player").order_by("number")))


def list_challenges(league: League) -> dict[UUID, int]:
    """Return the id of the challenged player, by the id of each waiting match that has one."""
    offers = league.games.filter(kind=BIDDING.key, status=Game.Status.WAITING).values_list("pk", "options")
    return {game_id: options["challenged"] for game_id, options in offers if options["challenged"]}


def get_transcript(game: Game) -> MatchTranscript:
    _require_finished(game)
    view: BiddingView = get_snapshot(game).get_view(SEAT_BY_SIDE[HOST])
    game_over = cast(GameOverEvent, view["events"][-1])
    result: MatchResult = {
        "game_winner": game_over["game_winner"],
        "host_score": game_over["host_score"],
        "guest_score": game_over["guest_score"],
        "forfeit": game_over["forfeit"],
    }
    players = {side: player["name"] for side, player in view["players"].items()}
    return {"id": view["id"], "players": players, **build_transcript(convert_to_messages(view["events"]), result)}


def get_result(game: Game) -> RatedResult:
    """Return the match result with each side's new rating and its change."""
    result, sides = get_transcript(game)["result"], dict(game.seats.values_list("player", "side"))
    changes = Change.objects.filter(result__game=game)
    ratings: dict[str, RatingChange] = {
        sides[change.player_id]: {"rating": round(change.rating), "gain": round(change.gain)} for change in changes
    }
    return {**result, "ratings": ratings}


def has_review(game: Game) -> bool:
    return {name: game.options["rules"][name] for name in SIZE_OPTIONS} in PROFILES.values()


def get_review(game: Game) -> dict[str, list[RoundReview]]:
    """Return each side's bids, graded against the value table."""
    _require_finished(game)
    if not has_review(game):
        raise Conflict("not_solved", _("Only standard and quick matches have a review."))
    bids = {seat.side: seat.stats["bids"] for seat in game.seats.all()}
    points = game.options["rules"]["total_points"]
    return {
        side: review_bids(points, zip(bids[side], bids[OPPOSITE_SIDE[side]], strict=True)) for side in (HOST, GUEST)
    }


def _require_finished(game: Game) -> None:
    if game.status != Game.Status.FINISHED:
        raise Conflict("not_finished", _("This match has not been played to a result."))
