"""The games that a league's AI may learn from."""

import pytest
from django.db.models import F
from django.utils import timezone

from league.accounts.services import create_account
from league.leagues.models import League
from league.ratings.models import Ladder, Result
from league.tables.models import Game, Seat
from werewolf.knowledge.eligibility import MAX_ALLOWANCE_GAMES, REFILL_INTERVAL, admit_game, list_admitted_games
from werewolf.knowledge.models import OwnerAllowance

pytestmark = pytest.mark.django_db


def create_game(*accounts, **fields):
    game = Game.objects.create(
        **{"kind": "werewolf", "league": League.objects.get(), "status": "finished", "rated": True, **fields}
    )
    Seat.objects.bulk_create(
        Seat(game=game, number=number, player=account.player, owner_id=account.person_id)
        for number, account in enumerate(accounts, 1)
    )
    return game


def count_admitted(game_count, *accounts, **fields):
    return sum(admit_game(create_game(*accounts, **fields)) for _ in range(game_count))


def void(game):
    ladder = Ladder.objects.get_or_create(league=game.league, kind=game.kind)[0]
    Result.objects.create(game=game, ladder=ladder, voided_at=timezone.now())


def test_unrated_aborted_and_voided_games_are_rejected(alice):
    voided, voided_later, rated = create_game(alice), create_game(alice), create_game(alice)
    void(voided)
    assert not any(map(admit_game, [voided, create_game(alice, rated=False), create_game(alice, status="aborted")]))
    assert admit_game(voided_later) and admit_game(rated)
    void(voided_later)
    assert list(list_admitted_games(rated.league_id)) == [rated]


def test_owner_agents_and_hosted_games_share_one_allowance(alice):
    agents = [create_account(f"agent{number}", agent=True, owner=alice) for number in range(8)]
    admitted_count = count_admitted(2, alice) + count_admitted(3, host=agents[0])
    assert admitted_count + sum(count_admitted(2, agent) for agent in agents) == MAX_ALLOWANCE_GAMES


def test_game_of_deleted_agent_is_charged_to_its_owner(alice):
    count_admitted(MAX_ALLOWANCE_GAMES, alice)
    agent = create_account("agent", agent=True, owner=alice)
    game = create_game(agent)
    agent.delete()
    assert not admit_game(game)


def test_repeated_call_returns_first_decision_and_charges_once(alice):
    game = create_game(alice)
    assert all(admit_game(game) for _ in range(3))
    assert count_admitted(12, alice) == MAX_ALLOWANCE_GAMES - 1


def test_allowance_refills_with_time_up_to_maximum(alice):
    count_admitted(MAX_ALLOWANCE_GAMES, alice)
    for interval_count, expected_count in ((2, 2), (100, MAX_ALLOWANCE_GAMES)):
        OwnerAllowance.objects.update(updated_at=F("updated_at") - interval_count * REFILL_INTERVAL)
        assert count_admitted(12, alice) == expected_count


def test_one_owner_is_limited_to_quarter_of_busy_league(alice):
    club = [create_account(f"member{number}") for number in range(4)]
    count_admitted(MAX_ALLOWANCE_GAMES, alice)
    counts = [(count_admitted(1, *club), count_admitted(1, alice)) for _ in range(24)]
    assert list(map(sum, zip(*counts, strict=True))) == [24, 8]
    assert count_admitted(5, alice, *club) == 5  # An exhausted owner does not block a shared table.
