"""Model seats against the real providers. docs/models.md lists the variables."""

import os
from dataclasses import replace

import pytest

from tests.werewolf.llm.helpers import make_game
from werewolf.llm.client.completions import CompletionError, FailureCause
from werewolf.llm.client.endpoint_client import EndpointClient
from werewolf.llm.client.providers import PROVIDERS
from werewolf.llm.diagnostics import check_model
from werewolf.llm.models import LanguageModel
from werewolf.llm.player import ModelPlayer
from werewolf.players import make_player
from werewolf.players.builtin import ModelParameters
from werewolf.players.runner import play

HOSTED_PROVIDERS = [
    pytest.param("deepseek", marks=pytest.mark.requires_env("DEEPSEEK_API_KEY")),
    pytest.param("zhipu", marks=pytest.mark.requires_env("ZHIPU_API_KEY")),
    pytest.param("openai", marks=pytest.mark.requires_env("OPENAI_API_KEY", "OPENAI_CHAT_MODEL")),
]
ALL_PROVIDERS = [*HOSTED_PROVIDERS, pytest.param("ollama", marks=pytest.mark.requires_env("OLLAMA_CHAT_MODEL"))]
# These depend on the model's skill. Any other cause is a fault in the protocol or the account.
PLAY_CAUSES = (FailureCause.ILLEGAL, FailureCause.INCONSISTENT, FailureCause.PRIVATE_LEAK)


@pytest.fixture
def model(db, provider):
    variables = {"url": "CHAT_URL", "model": "CHAT_MODEL", "key": "API_KEY"}
    values = {field: os.environ.get(f"{provider.upper()}_{suffix}", "") for field, suffix in variables.items()}
    return LanguageModel.objects.create(name=provider, provider=provider, seconds=120, **values)


@pytest.mark.parametrize("provider", ALL_PROVIDERS)
def test_check_finds_no_problem(model):
    assert [finding for finding in check_model(model.name) if finding.status != "ok"] == []


@pytest.mark.parametrize("provider", ALL_PROVIDERS)
def test_preset_dialect_is_accepted_and_usage_is_reported(model, provider, monkeypatch):
    monkeypatch.setattr(type(PROVIDERS[provider].dialect), "simplify", lambda self, error_message: None)
    completion = EndpointClient(model.endpoint).probe()
    assert "ready" in completion.content
    assert completion.usage.prompt > 0


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("provider", ALL_PROVIDERS)
def test_wolf_seat_finishes_game_without_protocol_failure(model, language):
    game = make_game()
    players = {seat: make_player("textbook", seat) for seat in game.board.seats}
    players[1] = ModelPlayer(model.endpoint, ModelParameters.shipped(), 1)
    fallbacks = play(game, players, language)
    assert game.winner
    assert [reason for _seat, reason in fallbacks if not reason.endswith(PLAY_CAUSES)] == []


@pytest.mark.parametrize("provider", HOSTED_PROVIDERS)
def test_invalid_key_is_classified(model):
    with pytest.raises(CompletionError) as raised:
        EndpointClient(replace(model.endpoint, key="invalid-key")).probe()
    assert raised.value.cause == FailureCause.KEY
