import re
from datetime import timedelta
from random import Random

import pytest
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from league.errors import Conflict, Forbidden, ServiceError
from league.leagues.services import create_league
from league.ratings import periodic_jobs, recompute, services
from league.ratings.models import Change, Result, Season, Standing
from league.ratings.signals import unrated_players_requested
from league.tables.game_types import GAME_TYPES
from league.tables.signals import GameWithSeats
from tests.league.factories import create_solo_result, create_werewolf_result, get_standing, get_text


def test_win_raises_rating_and_lowers_deviation(open_league, ann, ai_player):
    create_solo_result(open_league, ann, ai_player)
    standing = get_standing(ann.player)
    assert standing.rating > 1500 > get_standing(ai_player).rating
    assert standing.deviation < 350
    assert (standing.games, standing.first_wins, standing.second_games, standing.form, standing.is_provisional) == (
        1,
        1,
        0,
        "W",
        True,
    )
    assert (standing.statistics, standing.roles) == ({"ballots": 3, "ballots_on_wolves": 2}, {"villager": [1, 1]})


def test_rating_is_idempotent(open_league, ann, ai_player):
    game = create_solo_result(open_league, ann, ai_player)
    before = list(Standing.objects.values())
    services.rate_games([GameWithSeats(game, list(game.seats.all()))])
    assert list(Standing.objects.values()) == before


def test_rating_is_rolled_back_with_game_transaction(open_league, ann, ai_player):
    with pytest.raises(OSError), transaction.atomic():
        create_solo_result(open_league, ann, ai_player)
        raise OSError
    assert not Standing.objects.exists()


def test_practice_and_aborted_games_are_not_rated(open_league, ann, ai_player):
    game = create_solo_result(open_league, ann, ai_player, rated=False)
    game.rated, game.status = True, "aborted"
    services.rate_games([GameWithSeats(game, list(game.seats.all()))])
    assert not Result.objects.exists()


def test_rating_query_count_is_independent_of_player_count(
    open_league, create_person, ai_player, superuser, django_assert_max_num_queries
):
    services.create_season(open_league, superuser, "Spring")
    people = [create_person(f"Player {n}").player for n in range(9)]
    query_counts = set()
    for lineup in ([ai_player] * 9, [*people[:8], ai_player]):
        create_werewolf_result(open_league, lineup[:6], lineup[6:], "village")
        game = create_werewolf_result(open_league, lineup[:6], lineup[6:], "village", rated=False)
        game.rated, seats = True, list(game.seats.all())
        with django_assert_max_num_queries(9) as queries:
            services.rate_games([GameWithSeats(game, seats)])
        query_counts.add(len(queries))
    assert len(query_counts) == 1


def test_ai_self_play_updates_only_side_advantage(open_league, ai_player):
    for _ in range(5):
        create_werewolf_result(open_league, [ai_player] * 6, [ai_player] * 3, "wolves")
    standing = get_standing(ai_player)
    assert (standing.skill, standing.games, standing.first_wins, standing.second_wins, standing.form) == (
        (1500, 350),
        5,
        0,
        5,
        "",
    )
    assert standing.ladder.get_advantages()[""].rating < -200


@pytest.mark.parametrize("winner", ["village", "wolves"])
@pytest.mark.parametrize("side", ["village", "wolves"])
def test_abandoning_player_is_rated_as_loser_and_partner_is_not(open_league, ann, bo, ai_player, side, winner):
    pair = [ann.player, bo.player]
    village, wolves = (
        ([*pair, *[ai_player] * 4], [ai_player] * 3) if side == "village" else ([ai_player] * 6, [*pair, ai_player])
    )
    create_werewolf_result(open_league, village, wolves, winner, abandoned_players=[ann.player])
    abandoner, partner = map(get_standing, pair)
    assert (abandoner.rating < 1500, abandoner.form, abandoner.first_wins + abandoner.second_wins) == (True, "L", 0)
    assert (partner.rating > 1500) if side == winner else (partner.rating == abandoner.rating)


def test_draw_reduces_rating_difference(open_league, ann, bo):
    for winner in ("village", "wolves"):
        pair = [[ann.player], [bo.player]][:: 1 if winner == "village" else -1]
        create_werewolf_result(open_league, *pair, winner)
    before = get_standing(ann.player).rating
    create_werewolf_result(open_league, [ann.player], [bo.player], "")
    assert 1500 < get_standing(ann.player).rating < before
    assert get_standing(bo.player).form == "LLD"


def get_rating_state(league):
    """Return all data derived from the league's results: standings, changes and the first side's advantage."""
    field_names = [field.name for field in Standing._meta.fields if not field.is_relation and field.name != "id"]
    standings = Standing.objects.filter(ladder__league=league).order_by("player", "season__name")
    changes = Change.objects.filter(ladder__league=league).order_by("result", "player")
    return (
        list(standings.values_list("player", "season__name", *field_names)),
        list(changes.values_list("player", "rating", "deviation", "gain")),
        league.ladders.get().advantages,
    )


@pytest.fixture
def stub_variants(monkeypatch):
    """Make Werewolf's variant the `variant` argument of `create_werewolf_result`."""
    game_type = GAME_TYPES["werewolf"]
    monkeypatch.setattr(game_type, "default_variant", "standard-9")
    monkeypatch.setattr(game_type, "get_variant", lambda game: game.options.get("variant", "standard-9"))
    monkeypatch.setattr(game_type, "get_variant_label", str.title)


def test_each_variant_has_its_own_side_advantage(client, open_league, ai_player, stub_variants):
    for number in range(40):
        for variant, village_wins in {"standard-9": number % 4 == 0, "large": number % 4 > 0}.items():
            winner = "village" if village_wins else "wolves"
            create_werewolf_result(open_league, [ai_player] * 8, [ai_player] * 4, winner, variant=variant)
    advantages = open_league.ladders.get().get_advantages()
    assert advantages[""].rating == pytest.approx(-advantages["large"].rating)
    assert advantages["large"].rating > 100
    page = client.get("/leagues/open/standings/").text
    assert re.search(r"Standard-9: between equals here, \w+ would win 2\d%.*Large: .* would win 7\d%", page, re.S)


def test_unrated_player_is_unchanged_live_and_after_recompute(client, open_league, ann, bo, ai_player, superuser):
    def list_unrated(game_ids, **_kwargs):
        return {(game_id, bo.player.pk) for game_id in game_ids}

    services.create_season(open_league, superuser, "Spring")
    unrated_players_requested.connect(list_unrated)
    try:
        create_werewolf_result(open_league, [ann.player, bo.player], [ai_player], "village")
        expected_state = get_rating_state(open_league)
        services.void_game(create_solo_result(open_league, ann, ai_player), superuser, "a test")
    finally:
        unrated_players_requested.disconnect(list_unrated)
    assert get_rating_state(open_league) == expected_state
    assert get_standing(ann.player).rating > 1500
    assert (bo.player.standings.count(), bo.player.changes.count()) == (0, 0)
    assert "Not counted" in client.get(bo.player.get_absolute_url()).text


@pytest.fixture
def play_random_game(open_league, create_person, ai_player, superuser, monkeypatch, stub_variants):
    """Return a function that adds a random game to the open league and, if `in_control`, to `.control_league`."""
    monkeypatch.setattr(recompute, "BATCH_SIZE", 3)
    control_league, rng = create_league("control"), Random(4)
    players = [create_person(f"Player {n}").player for n in range(10)] + [ai_player] * 5
    for league in (open_league, control_league):
        services.create_season(league, superuser, "Spring")

    def play_game(in_control=True):
        seat_count, wolf_count = rng.choice([(6, 2), (7, 2), (9, 3), (10, 3), (12, 4)])
        lineup, winner = rng.sample(players, seat_count), rng.choice(["village", "wolves"])
        sides = lineup[wolf_count:], lineup[:wolf_count]
        options = {"abandoned_players": set(lineup[-1:]) - {ai_player}, "variant": f"standard-{seat_count}"}
        if in_control:
            create_werewolf_result(control_league, *sides, winner, **options)
        return create_werewolf_result(open_league, *sides, winner, **options)

    play_game.control_league = control_league
    return play_game


@pytest.mark.parametrize("voided_index", [0, 4, 9])
def test_ratings_after_void_equal_ratings_without_the_game(open_league, play_random_game, superuser, voided_index):
    games = [play_random_game(in_control=number != voided_index) for number in range(10)]
    assert get_rating_state(open_league) != get_rating_state(play_random_game.control_league)
    services.void_game(games[voided_index], superuser, "collusion")
    assert get_rating_state(open_league) == get_rating_state(play_random_game.control_league)
    with pytest.raises(Conflict):
        services.void_game(games[voided_index], superuser, "again")


def test_background_recompute_handles_crash_new_games_and_second_void(
    client, open_league, play_random_game, superuser, monkeypatch
):
    monkeypatch.setattr(services, "MAX_SYNCHRONOUS_RECOMPUTE_RESULTS", 0)
    games = [play_random_game(in_control=number not in (1, 5)) for number in range(10)]
    services.void_game(games[5], superuser, "collusion")
    assert "being worked out again" in get_text(client.get("/leagues/open/standings/"))

    def raise_error():
        raise OSError

    replay_results = recompute._LadderReplay._replay_results
    concurrent_actions = [
        play_random_game,
        play_random_game,
        raise_error,
        play_random_game,
        lambda: services.void_game(games[1], superuser, "more"),
        play_random_game,
        play_random_game,
    ]

    def replay_with_concurrent_action(*arguments):
        if concurrent_actions:
            concurrent_actions.pop(0)()
        return replay_results(*arguments)

    monkeypatch.setattr(recompute._LadderReplay, "_replay_results", replay_with_concurrent_action)
    with pytest.raises(OSError):
        periodic_jobs.recompute_pending_ladders()
    periodic_jobs.recompute_pending_ladders()
    assert Result.objects.filter(needs_recompute=True).count() == 2
    periodic_jobs.recompute_pending_ladders()
    assert get_rating_state(open_league) == get_rating_state(play_random_game.control_league)
    assert not Result.objects.filter(needs_recompute=True).exists()


def test_game_that_finishes_while_standings_are_replaced_is_counted_once(
    open_league, play_random_game, superuser, monkeypatch
):
    games = [play_random_game(in_control=number != 1) for number in range(5)]
    lock_ladder = recompute._LadderReplay._lock_ladder

    def finish_game_and_lock(replay):
        play_random_game()
        return lock_ladder(replay)

    monkeypatch.setattr(recompute._LadderReplay, "_lock_ladder", finish_game_and_lock)
    services.void_game(games[1], superuser, "collusion")
    assert get_rating_state(open_league) == get_rating_state(play_random_game.control_league)


def test_void_requires_uninvolved_moderator_and_reason(private_league, ann, bo, ai_player, superuser, create_client):
    own_game, other_game = (
        create_solo_result(private_league, ann, ai_player, won=False),
        create_solo_result(private_league, bo, ai_player),
    )
    for game, actor in ((own_game, ann), (own_game, bo)):
        with pytest.raises(Forbidden):
            services.void_game(game, actor, "unlucky")
    with pytest.raises(ServiceError, match="reason"):
        services.void_game(own_game, superuser, " ")
    page = create_client(ann).post(
        reverse("result-void", args=[private_league.slug, other_game.pk]), {"reason": "peeked"}, follow=True
    )
    assert "peeked" in get_text(page)
    assert not bo.player.standings.exists()
    form_data = {
        "action": "void_results",
        "_selected_action": own_game.rating.pk,
        "confirmed": "yes",
        "reason": "a bug",
    }
    create_client(superuser).post("/admin/ratings/result/", form_data)
    assert not Standing.objects.exists()


def test_season_starts_at_initial_rating_and_is_immutable_once_closed(
    open_league, ann, ai_player, superuser, create_client
):
    create_solo_result(open_league, ann, ai_player)
    create_client(superuser).post(reverse("season-create", args=["open"]), {"name": "Spring"})
    season = Season.objects.get()
    game = create_solo_result(open_league, ann, ai_player, won=False)
    assert (get_standing(ann.player, season).form, get_standing(ann.player).form) == ("L", "WL")

    create_client(superuser).post(reverse("season-close", args=["open", season.pk]))
    final_standings = list(Standing.objects.filter(season=season).values())
    create_solo_result(open_league, ann, ai_player)
    services.void_game(game, superuser, "too late for the season")
    assert list(Standing.objects.filter(season=season).values()) == final_standings
    assert get_standing(ann.player).form == "WW"


def test_season_includes_only_games_within_its_dates(
    open_league, ann, ai_player, superuser, create_client, monkeypatch
):
    now = timezone.now()
    day = str(timezone.localdate() + timedelta(days=2))
    create_client(superuser).post(
        reverse("season-create", args=["open"]), {"name": "One day", "starts_at": day, "ends_at": day}
    )
    for days in (1, 2, 3):
        monkeypatch.setattr(timezone, "now", lambda days=days: now + timedelta(days=days))
        create_solo_result(open_league, ann, ai_player, won=days == 2)
    assert get_standing(ann.player, Season.objects.get()).form == "W"


def test_overlapping_or_reversed_season_dates_are_rejected(open_league, ann, superuser):
    week_starts = [timezone.now() + timedelta(weeks=n) for n in range(4)]
    later_season = services.create_season(open_league, superuser, "Later", week_starts[1], week_starts[2])
    for start, end in ((None, None), (week_starts[0], week_starts[3]), (week_starts[3], week_starts[2])):
        with pytest.raises(ServiceError):
            services.create_season(open_league, superuser, "Clash", start, end)
    with pytest.raises(Forbidden):
        services.create_season(open_league, ann, "Mine", week_starts[3])
    services.create_season(open_league, superuser, "Before", None, week_starts[1])
    services.create_season(open_league, superuser, "After", week_starts[2])
    services.close_season(later_season, superuser)
    assert sorted(open_league.seasons.values_list("name", flat=True)) == ["After", "Before"]


def test_games_rated_in_one_batch_equal_games_rated_one_by_one(open_league, create_person, ai_player, superuser):
    services.create_season(open_league, superuser, "Spring")
    people = [create_person(f"Player {n}").player for n in range(3)]
    games = [
        create_werewolf_result(
            open_league, [person, *[ai_player] * 5], [people[0], *[ai_player] * 2], winner, rated=False
        )
        for person, winner in zip([*people[1:], people[1]], ("village", "wolves", "wolves"), strict=True)
    ]
    finished_games = [GameWithSeats(game, list(game.seats.all())) for game in games]
    for game in games:
        game.rated = True

    def rate_and_roll_back(batches):
        with transaction.atomic():
            for batch in batches:
                services.rate_games(batch)
            standings = Standing.objects.order_by("player", "season")
            changes = Change.objects.order_by("result", "player").values_list(
                "result__game", "player", "rating", "gain"
            )
            rows = list(standings.values_list("player", "season", "rating", "games", "form", "roles")), list(changes)
            transaction.set_rollback(True)
        return rows

    standings, changes = rate_and_roll_back([finished_games])
    assert (len(standings), len(changes)) == (8, 9)
    assert (standings, changes) == rate_and_roll_back([[game] for game in finished_games])
