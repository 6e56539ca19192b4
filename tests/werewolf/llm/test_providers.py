"""Games finish, and reasoning stays private, for every provider behaviour and failure."""

import socket

import pytest

from benchmarks.stub_server import Response, make_completion, respond_with_legal_answer
from tests.server_process import wait_until
from tests.werewolf.llm import providers
from tests.werewolf.llm.helpers import API_KEY, get_view_at_action, join_public_text, make_model_player, play_in_memory
from tests.werewolf.llm.providers import SECRET, get_response_format, make_error_response
from werewolf.llm.client import endpoint_client

MODEL_SEATS = (1, 4, 5, 6)


@pytest.mark.parametrize(
    ("make_responder", "preset", "sent_format"),
    [
        (providers.make_deepseek_responder, "deepseek", "json_object"),
        (providers.make_deepseek_responder, "other", "json_object"),
        (providers.make_zhipu_responder, "zhipu", None),
        (providers.make_openai_responder, "openai", "json_schema"),
        (providers.make_openai_responder, "other", "json_object"),
        (providers.make_ollama_responder, "ollama", "json_schema"),
        (providers.make_llama_cpp_responder, "llama.cpp", "json_schema"),
    ],
)
def test_provider_differences_cause_no_fallback(start_stub_server, make_responder, preset, sent_format):
    stub_server = start_stub_server(make_responder())
    game, fallbacks = play_in_memory(stub_server, MODEL_SEATS, provider=preset)
    assert game.winner
    assert fallbacks == []
    assert "I have listened" in join_public_text(game.events)
    assert SECRET not in join_public_text(game.events)
    assert get_response_format(stub_server.requests[-1]) == sent_format
    assert stub_server.requests[-1].headers["Authorization"] == f"Bearer {API_KEY}"


@pytest.mark.parametrize("make_responder", [providers.make_leaking_responder, providers.make_invalid_responder])
def test_invalid_reply_is_retried_once_before_fallback(start_stub_server, make_responder):
    stub_server = start_stub_server(make_responder())
    game, fallbacks = play_in_memory(stub_server)
    assert game.winner
    assert fallbacks
    assert all(reason.startswith("The model's answer was not used") for _, reason in fallbacks)
    assert SECRET not in join_public_text(game.events)
    assert all(event["text"] for _, event in game.events if event["kind"] == "speech")
    assert "TT" not in "".join("FT"[providers.is_retry(request)] for request in stub_server.requests)


@pytest.mark.parametrize(
    ("respond", "cause", "requests"),
    [
        (providers.make_slow_responder(), "late", 2),
        (providers.make_endless_responder(), "late", 2),
        (lambda request: Response(b"Authentication Fails", 401), "key", 1),
        (lambda request: make_error_response(402), "credit", 1),
        (lambda request: make_error_response(429, code="1113"), "credit", 1),
        (lambda request: Response({"code": 1308, "message": "quota"}, 429), "credit", 1),
        (lambda request: make_error_response(429, type="insufficient_quota"), "credit", 1),
        (lambda request: make_error_response(429, code="1305"), "busy", 2),
        (lambda request: make_error_response(429, headers={"Retry-After": "120"}), "busy", 2),
        (lambda request: make_error_response(404, "No such model"), "rejected", 6),
        (lambda request: make_error_response(403, "No permission"), "key", 2),
        (lambda request: make_error_response(503), "server", 2),
        (lambda request: Response(b"\xff\xfe<html>"), "server", 2),
        (lambda request: Response(b" " * (2 << 20)), "server", 2),
        (lambda request: Response({"choices": []}), "server", 2),
        (lambda request: make_completion("", "insufficient_system_resource"), "server", 2),
    ],
)
def test_failing_endpoint_opens_circuit(start_stub_server, respond, cause, requests):
    stub_server = start_stub_server(respond)
    game, fallbacks = play_in_memory(stub_server, MODEL_SEATS, seconds=0.6 if cause == "late" else 20)
    assert game.winner
    assert any(reason.endswith(cause) for _, reason in fallbacks)
    assert wait_until(lambda: len(stub_server.requests) >= requests)
    assert len(stub_server.requests) == requests


def test_refused_connection_causes_fallback(start_stub_server):
    with socket.socket() as unlistening_socket:
        unlistening_socket.bind(("127.0.0.1", 0))
        game, fallbacks = play_in_memory(
            start_stub_server(), [1], url=f"http://127.0.0.1:{unlistening_socket.getsockname()[1]}/v1"
        )
    assert game.winner
    assert fallbacks[0].reason.endswith("unreachable")


def test_redirect_is_not_followed(start_stub_server):
    redirect_target = start_stub_server()
    redirecting_server = start_stub_server(
        lambda request: Response(b"", 307, {"Location": f"{redirect_target.url}/chat/completions"})
    )
    player = make_model_player(redirecting_server)
    player.act(get_view_at_action("vote", 7))
    assert player.fallbacks
    assert not redirect_target.requests


def test_background_probe_closes_circuit_after_recovery(start_stub_server, monkeypatch):
    monkeypatch.setattr(endpoint_client, "INITIAL_BACKOFF_SECONDS", 0)
    stub_server, view = start_stub_server(lambda request: make_error_response(500)), get_view_at_action("vote", 7)
    make_model_player(stub_server).act(view)
    stub_server.respond = respond_with_legal_answer

    def act_and_list_fallbacks():
        player = make_model_player(stub_server)
        player.act(view)
        return player.fallbacks

    assert act_and_list_fallbacks()[0].endswith("resting")
    wait_until(lambda: not act_and_list_fallbacks())
    assert stub_server.requests[2].body["messages"] == endpoint_client.PROBE_MESSAGES
