"""People's results on a board, which the Evolution page draws beside the AI's."""

from typing import NamedTuple

from django.db.models import Count, Q, Sum

from league.accounts.models import Player
from league.query_expressions import JSONNumber
from league.ratings.models import Ladder, Result
from league.ratings.services import get_stored_variant
from league.tables.game_types import GAME_TYPES
from league.tables.models import Seat

# The sample is the board's latest games, among the league's latest.
MAX_GAMES = 300
MAX_SEARCHED_GAMES = 2_000
MIN_SAMPLE_SIZE = 10
# By board: the village's first-round ballots that hit a wolf, and those that it cast, in the published games that
# docs/how-the-ai-learns.md credits.
RECORDED_BALLOTS = frozendict(
    {"standard-9": (610, 807), "guard-9": (606, 727), "guard-7": (74, 104), "witch-7": (104, 123)}
)


class PeopleRate(NamedTuple):
    hits: int
    total: int
    is_recorded: bool = False  # Whether it is from `RECORDED_BALLOTS` and not from the league.

    @property
    def rate(self) -> float:
        return self.hits / self.total


def compute_people_rates(league_id: int, board_id: str) -> dict[str, PeopleRate]:
    """Return `ballots`, `village` and `wolves` from the league's rated games, each if it has enough samples."""
    ladder = Ladder.objects.filter(league=league_id, kind="werewolf").first()
    results = Result.objects.filter(ladder=ladder).order_by("-pk")
    oldest_id = results.values_list("pk", flat=True)[MAX_SEARCHED_GAMES:].first() or 0
    variant = get_stored_variant(GAME_TYPES["werewolf"], board_id)
    results = results.filter(pk__gt=oldest_id, variant=variant, voided_at=None)
    seats = Seat.objects.filter(
        game__in=results.values("game")[:MAX_GAMES], bot="", abandoned=False, player__kind=Player.Kind.PERSON
    )
    side_totals = seats.values("side").annotate(
        seat_count=Count("*"),
        win_count=Count("pk", filter=Q(result=Seat.Result.WON)),
        hit_count=Sum(JSONNumber("stats", "ballots_on_wolves"), default=0),
        ballot_count=Sum(JSONNumber("stats", "ballots"), default=0),
    )
    rates = {row["side"]: PeopleRate(row["win_count"], row["seat_count"]) for row in side_totals}
    hits, total = (round(sum(row[key] for row in side_totals)) for key in ("hit_count", "ballot_count"))
    rates["ballots"] = PeopleRate(hits, total)
    if total < MIN_SAMPLE_SIZE and board_id in RECORDED_BALLOTS:
        rates["ballots"] = PeopleRate(*RECORDED_BALLOTS[board_id], is_recorded=True)
    return {key: rate for key, rate in rates.items() if rate.total >= MIN_SAMPLE_SIZE}
