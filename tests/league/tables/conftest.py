import pytest

from tests.tables import set_league_settings


@pytest.fixture(autouse=True)
def _use_textbook_bots(db, _as_after_the_first_run):
    """Keep these tests independent of changes to the trained built-in player."""
    set_league_settings(lineup="textbook")
