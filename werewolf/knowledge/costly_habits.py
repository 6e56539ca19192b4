"""Finds the kinds of mistake that have cost a player most across their latest games."""

from collections import defaultdict

from league.accounts.models import Account
from league.leagues.selectors import list_visible_leagues
from werewolf.knowledge.compressed_json import decompress_json
from werewolf.knowledge.decision_scoring import drop_superseded_picks, get_finding
from werewolf.knowledge.finding_text import describe_finding
from werewolf.knowledge.models import Review
from werewolf.knowledge.report_types import CostlyHabit, StoredReview

MAX_REVIEWED_GAMES = 20
MAX_HABITS = 3
MIN_HABIT_GAMES = 2


def list_costly_habits(account: Account) -> list[CostlyHabit]:
    """Return the mistakes that `account` has repeated, by descending total cost."""
    # Ordered by seat, so that the database reads the player's seats newest first and stops at the limit.
    seats = account.player.seats.filter(
        game__review__state=Review.State.DONE, game__review__league__in=list_visible_leagues(account)
    )
    rows = seats.order_by("-pk").values_list("game", "number", "game__review__packed")[:MAX_REVIEWED_GAMES]
    costs: defaultdict[str, defaultdict[tuple[str, int], float]] = defaultdict(lambda: defaultdict(float))
    judged_count = 0
    for game_id, seat, packed in rows:
        stored: StoredReview = decompress_json(packed)
        decisions = [each for each in stored["decisions"] if each["seat"] == seat and "change" in each]
        judged_count += any(not decision.get("substitute") for decision in decisions)
        for decision in drop_superseded_picks(decisions):
            if finding := get_finding(decision):
                costs[finding][str(game_id), seat] -= decision["change"]
    repeated = [finding for finding, by_game in costs.items() if len(by_game) >= MIN_HABIT_GAMES]
    habits: list[CostlyHabit] = []
    for finding in sorted(repeated, key=lambda finding: -sum(costs[finding].values()))[:MAX_HABITS]:
        by_game, description = costs[finding], describe_finding(finding)
        worst_game_id, seat = max(by_game, key=by_game.__getitem__)
        habits.append(
            {
                "finding": finding,
                "title": description["title"],
                "advice": description["text"],
                "games": len(by_game),
                "reviewed_games": judged_count,
                "points": round(sum(by_game.values()) / len(by_game), 1),
                "game": worst_game_id,
                "seat": seat,
            }
        )
    return habits
