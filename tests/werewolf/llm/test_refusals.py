"""A refused or truncated prompt affects only the seat that sent it."""

import pytest

from benchmarks.stub_server import Response, make_completion, make_legal_answer, respond_with_legal_answer
from tests.werewolf.llm.helpers import get_view_at_action, make_game, make_model_player, play_in_memory
from tests.werewolf.llm.providers import get_response_format, make_error_response
from werewolf.llm.client.endpoint_client import MAX_SIMPLIFIED_REQUESTS
from werewolf.llm.player import SeatContext
from werewolf.llm.prompt.conversation import Conversation, estimate_message_tokens
from werewolf.rules import Viewer

BANNED_WORD = "forbidden-word"
MODERATION_RESPONSES = {
    "deepseek": make_error_response(400, "Content Exists Risk", code="invalid_request_error"),
    "openrouter": make_error_response(403, "Refused", code=403, metadata={"reasons": ["violence"]}),
    "relayed": make_error_response(400, "Provider returned error", metadata={"raw": "Content Exists Risk"}),
    "zhipu": make_error_response(400, code="1301"),
    "dashscope": make_error_response(400, code="data_inspection_failed"),
    "gateway": make_error_response(500, code="sensitive_words_detected"),
    "finish_reason": make_completion("", "content_filter"),
}
UNEXPLAINED_RESPONSES = {"bare_400": make_error_response(400), "firewall": Response(b"<html>Blocked</html>", 403)}


class RecordingContext(SeatContext):
    """Keeps the conversation in its storage format, as the database does."""

    def __init__(self, lesson="Count the ballots."):
        self.lesson, self.problems, self.stored = lesson, [], None

    def get_lessons(self, role):
        return [{"text": self.lesson}]

    def load_conversation(self, view):
        return Conversation.from_json(self.stored) if self.stored else Conversation(view["language"]), None

    def record_turn(self, view, outcome, move, conversation):
        self.problems += outcome.problems
        self.stored = conversation.to_json()


def refuse_banned_word(refusal):
    return lambda request: refusal if BANNED_WORD in request.text else respond_with_legal_answer(request)


def play_two_days(stub_server, seat_context, speech="Good morning.", names=None, **settings):
    """Return the fallbacks of seat 7. Its player is rebuilt for each turn, as after a restart."""
    game, fallbacks = make_game(), []
    while game.day < 3:
        seat, turn = next(iter(game.turns.items()))
        if seat == 7:
            player = make_model_player(stub_server, seat_context=seat_context, **settings)
            player.act(Viewer(game, 7, "en", "local", names).view())
            fallbacks += player.fallbacks
        if "speech" in turn.actions:
            game.move(seat, {"action": "speech", "text": speech if (seat, game.day) == (1, 1) else "Hm. " * 60})
        else:
            game.timeout(seat)
    return fallbacks


def request_vote(stub_server, **settings):
    player = make_model_player(stub_server, **settings)
    player.act(get_view_at_action("vote", 7))
    return player.fallbacks


@pytest.mark.parametrize("name", MODERATION_RESPONSES | UNEXPLAINED_RESPONSES)
def test_refused_speech_is_omitted_from_later_requests(start_stub_server, name):
    stub_server = start_stub_server(refuse_banned_word((MODERATION_RESPONSES | UNEXPLAINED_RESPONSES)[name]))
    seat_context = RecordingContext()
    assert play_two_days(stub_server, seat_context, f"I suspect seat 5. {BANNED_WORD}") == []
    assert seat_context.problems == ["moderated" if name in MODERATION_RESPONSES else "rejected"]
    assert "suspects seat 5" in stub_server.requests[-1].text
    assert "Hm. Hm." in stub_server.requests[-1].text  # Later speeches are quoted again.
    request_count = len(stub_server.requests)
    assert request_vote(stub_server) == []
    assert [get_response_format(request) for request in stub_server.requests[request_count:]] == ["json_schema"]


def test_refused_name_or_lesson_costs_at_most_one_turn(start_stub_server):
    stub_server = start_stub_server(refuse_banned_word(MODERATION_RESPONSES["deepseek"]))
    assert play_two_days(stub_server, RecordingContext(), names={1: BANNED_WORD}) == []
    assert len(play_two_days(stub_server, RecordingContext(BANNED_WORD))) == 1


@pytest.mark.parametrize("message", ["temporary upstream error", "thinking is briefly unavailable"])
def test_transient_rejection_does_not_change_later_requests(start_stub_server, message):
    failures = [make_error_response(400, message)]
    stub_server = start_stub_server(lambda request: failures.pop() if failures else respond_with_legal_answer(request))
    assert request_vote(stub_server, provider="deepseek") == request_vote(stub_server, provider="deepseek") == []
    assert stub_server.requests[-1].body == stub_server.requests[0].body


def test_field_is_dropped_only_while_endpoint_rejects_it(start_stub_server):
    stub_server = start_stub_server(
        lambda request: make_error_response(400) if get_response_format(request) else respond_with_legal_answer(request)
    )
    for _ in range(15):
        assert request_vote(stub_server, provider="deepseek") == []
    assert len(stub_server.requests) == 15 + 4
    stub_server.respond = respond_with_legal_answer
    for _ in range(MAX_SIMPLIFIED_REQUESTS + 1):
        request_vote(stub_server, provider="deepseek")
    assert get_response_format(stub_server.requests[-1]) == "json_object"


def test_overlong_prompt_does_not_shrink_context_of_other_seats(start_stub_server):
    failures = [make_error_response(400, code="context_length_exceeded")]
    stub_server = start_stub_server(lambda request: failures.pop() if failures else respond_with_legal_answer(request))
    assert request_vote(stub_server) == request_vote(stub_server) == []
    assert stub_server.requests[2].text == stub_server.requests[0].text != stub_server.requests[1].text


def test_silent_truncation_is_recorded_and_shrinks_later_prompts(start_stub_server):
    def truncate_prompt(request):
        usage = {"prompt_tokens": min(2048, estimate_message_tokens(request.body["messages"]))}
        return make_completion(make_legal_answer(request), usage=usage)

    stub_server, seat_context = start_stub_server(truncate_prompt), RecordingContext()
    assert play_two_days(stub_server, seat_context) == []
    assert seat_context.problems == ["short_context"]
    assert estimate_message_tokens(stub_server.requests[-1].body["messages"]) <= 2048


def test_complete_prompts_are_not_reported_as_truncated(start_stub_server):
    def count_tokens(request):
        return make_completion(make_legal_answer(request), usage={"prompt_tokens": len(request.text) // 5})

    seat_context = RecordingContext()
    play_two_days(start_stub_server(count_tokens), seat_context)
    assert seat_context.problems == []


@pytest.mark.parametrize(("code", "cause"), [(1313, "key"), (1314, "credit"), (1315, "key"), (1321, "credit")])
def test_zhipu_account_restriction_is_not_retried(start_stub_server, code, cause):
    stub_server = start_stub_server(lambda request: make_error_response(429, code=str(code)))
    assert request_vote(stub_server)[0].endswith(cause)
    assert len(stub_server.requests) == 1


def test_extra_fields_override_preset_and_survive_simplification(start_stub_server):
    def require_fields(request):
        is_valid = request.body.get("enable_thinking") is False and not get_response_format(request)
        return respond_with_legal_answer(request) if is_valid else make_error_response(400)

    stub_server, extra_fields = start_stub_server(require_fields), {"enable_thinking": False, "thinking": None}
    assert play_in_memory(stub_server, [7], provider="zhipu", extra_fields=extra_fields)[1] == []
    assert not any("thinking" in request.body for request in stub_server.requests)
