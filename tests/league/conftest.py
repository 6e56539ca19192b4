import pytest
from django.test import Client

from league.accounts.services import create_account, get_or_create_ai_player
from league.leagues.models import League
from league.leagues.services import create_owned_league, join_league
from league.tables.models import Revocation
from tests.league.factories import PASSWORD


@pytest.fixture
def open_league(db):
    return League.objects.get(slug="open")


@pytest.fixture
def create_person(open_league):
    return lambda name, **options: create_account(name, PASSWORD, **options)


@pytest.fixture
def ann(create_person):
    return create_person("Ann")


@pytest.fixture
def bo(create_person):
    return create_person("小波")


@pytest.fixture
def superuser(create_person):
    return create_person("Admin", operator=True)


@pytest.fixture
def ai_player(db):
    return get_or_create_ai_player("test", "House AI")


@pytest.fixture
def private_league(ann, bo):
    """A private league with `ann` as owner and `bo` as a member."""
    league = create_owned_league(ann, "Hidden Hollow", is_private=True)
    join_league(league, bo, league.invitation)
    return league


@pytest.fixture
def create_client():
    def create_signed_in_client(account):
        client = Client()
        client.force_login(account)
        return client

    return create_signed_in_client


@pytest.fixture
def capture_revocations(db):
    """Return a function that calls `action` and returns the (account_id, league_id) revocations that it created."""

    def capture(action):
        Revocation.objects.all().delete()
        action()
        return set(Revocation.objects.values_list("account_id", "league_id"))

    return capture
