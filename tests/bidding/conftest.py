import pytest

from bidding.services import accept_match, create_match


@pytest.fixture
def start_match(alice, bob):
    """Return a function that starts a match with alice as host and bob as guest."""

    def create_and_accept(**fields):
        game = create_match(alice, fields)
        accept_match(bob, game)
        game.refresh_from_db()
        return game

    return create_and_accept
