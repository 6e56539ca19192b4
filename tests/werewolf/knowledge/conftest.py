import pytest

from werewolf.knowledge.services.players import load_generation_parameters


@pytest.fixture(autouse=True)
def _clear_generation_cache():
    load_generation_parameters.cache_clear()
