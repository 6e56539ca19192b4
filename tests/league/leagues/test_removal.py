"""Archiving and deleting a league."""

import pytest
from django.urls import reverse

from league.errors import ServiceError
from league.leagues.models import League
from league.leagues.services import join_league, update_league
from league.ratings.models import Standing
from league.ratings.services import create_season
from league.site.league_deletion import delete_league
from league.tables.models import Game, Step
from tests.forms import get_form
from tests.league.factories import create_solo_result
from tests.tables import create_finished_game, open_table
from werewolf.knowledge.models import KnowledgeBase
from werewolf.knowledge.services.reviews import process_due_reviews


def test_owner_deletes_league_after_typing_its_name(private_league, open_league, ann, ai_player, create_client):
    update_league(private_league, ann, rates_instant=True)
    create_season(private_league, ann, "Spring")
    create_finished_game(ann, league=private_league.slug)
    process_due_reviews()
    open_table(ann, league=private_league.slug)
    other_game = create_solo_result(open_league, ann, ai_player)
    client, url = create_client(ann), reverse("league-delete", args=[private_league.slug])
    assert "its games (2)" in client.get(url).text

    form = get_form(client, url, "name")
    assert form.submit(client, name="Hidden").status_code == 200 and Game.objects.count() == 3
    assert form.submit(client, name="Hidden Hollow").url == "/leagues/"
    assert list(League.objects.all()) == [open_league] and list(Game.objects.all()) == [other_game]
    assert not Step.objects.exists() and not KnowledgeBase.objects.exclude(league=open_league).exists()
    assert Standing.objects.filter(player=ann.player).count() == 1


def test_open_league_and_others_leagues_cannot_be_deleted(private_league, open_league, bo, superuser):
    for league, actor, code in ((open_league, superuser, "open_stays_open"), (private_league, bo, "owner_only")):
        with pytest.raises(ServiceError) as error:
            delete_league(league, actor)
        assert error.value.code == code
    assert League.objects.filter(archived_at=None).count() == 2


def test_admin_delete_page_leads_to_confirmation(private_league, superuser, create_client):
    response = create_client(superuser).get(f"/admin/leagues/league/{private_league.pk}/delete/", follow=True)
    assert "You cannot undo this" in response.text


def test_archived_league_is_read_only_until_restored(private_league, ann, superuser, create_client):
    client, slug = create_client(ann), private_league.slug
    client.post(reverse("league-archive", args=[slug]))
    assert "is archived" in client.get(private_league.get_absolute_url()).text
    private_league.refresh_from_db()
    actions = [
        lambda: join_league(private_league, superuser, private_league.invitation),
        lambda: create_season(private_league, ann, "Spring"),
        lambda: open_table(ann, league=slug),
    ]
    for action in actions:
        with pytest.raises(ServiceError, match="archived"):
            action()
    client.post(reverse("league-restore", args=[slug]))
    private_league.refresh_from_db()
    for action in actions:
        action()
