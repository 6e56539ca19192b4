import pytest

from tests.tables import set_league_settings


@pytest.fixture
def textbook_bots(transactional_db, _as_after_the_first_run):
    set_league_settings(lineup="textbook")
