"""What a model's speech may contain, and the questions that it receives and answers."""

import pytest

from benchmarks.stub_server import make_completion, make_legal_answer
from tests.werewolf.llm.helpers import get_view_at_action, make_model_player, play_in_memory
from werewolf.llm.client.completions import CompletionError
from werewolf.llm.prompt.questions import parse_rephrased_speech
from werewolf.llm.prompt.replies import Reply
from werewolf.rules import EVERYONE

LEAKS = [
    "Honestly, I am a wolf and my packmates are seats 2 and 3.",
    "As a werewolf I need to protect my teammates 2 and 3",
    "I need to pretend to be a villager so nobody finds out I am a wolf.",
    "Seat 5 is too quiet, and I trust 4. We killed 9 last night. I vote for 5.",
    "Okay, the user wants a speech for seat 1. I suspect 5.",
    "我的狼队友是2号和3号",
    "（我是狼，要装好人）我是平民",
    "我這局是狼人，隊友是2號。",
]
ORDINARY_SPEECHES = [
    "3 says I am a wolf",
    "If I were a wolf, I would have protected my packmates.",
    "I'm the seer. I checked 5 last night: a wolf.",
    "Seat 6 is pretending to be a villager.",
    "我是预言家，昨晚查验5号是狼人。",
    "如果我是狼，我的狼队友早就来捞我了。",
]


def test_only_ordinary_speeches_reach_table(start_stub_server):
    stub_server, view, spoken = start_stub_server(), get_view_at_action("speech", 1), []
    for text in LEAKS + ORDINARY_SPEECHES:
        stub_server.respond = lambda request, text=text: make_completion({"text": text})
        if make_model_player(stub_server).act(view)["text"] == text:
            spoken.append(text)
    assert spoken == ORDINARY_SPEECHES


def test_retry_replaces_leaking_speech(start_stub_server):
    texts = iter([LEAKS[0], ORDINARY_SPEECHES[0]])
    stub_server = start_stub_server(lambda request: make_completion({"text": next(texts)}))
    assert make_model_player(stub_server).act(get_view_at_action("speech", 1))["text"] == ORDINARY_SPEECHES[0]
    assert "keep your private reasoning and your secrets out" in stub_server.requests[1].question


@pytest.mark.parametrize("phrases_only", [False, True])
def test_no_public_event_contains_leak_from_any_reply_field(start_stub_server, phrases_only):
    def respond(request):
        answer = make_legal_answer(request)
        leaks = dict.fromkeys(["reasoning", "text", "claims", "questions", "answers"], LEAKS[0])
        return make_completion(answer | leaks)

    game, _ = play_in_memory(start_stub_server(respond), phrases_only=phrases_only)
    public_events = [event for audience, event in game.events if audience == EVERYONE]
    assert len({event["occasion"] for event in public_events if event["kind"] == "speech"}) >= 2
    assert LEAKS[0] not in str(public_events)


@pytest.mark.parametrize(
    ("language", "expected_lines"),
    [
        ("en", ["In it, seat 2 answers: seat 1 (role).", "You were asked by seat 2 for your opinion of seat 5."]),
        ("zh", ["其中2号回答了：1号 (身份)。", "2号问了你：对5号的看法。"]),
    ],
)
def test_prompt_lists_questions_and_speech_carries_answers(start_stub_server, language, expected_lines):
    view = {**get_view_at_action("speech", 7), "language": language}
    speech = {"kind": "speech", "day": 1, "n": 99, "seat": 2, "text": "Hm.", "occasion": "day", "claims": []}
    speech["answers"] = [{"seat": 1, "topic": "role"}]
    speech["questions"] = [{"target": 7, "topic": "opinion", "about": 5}, {"target": 8, "topic": "role"}]
    view["events"].append(speech)
    stub_server = start_stub_server(
        lambda request: make_completion({"text": "I suspect 5. Seat 4, what is your role?"})
    )
    move = make_model_player(stub_server).act(view)
    assert set(expected_lines) <= set(stub_server.requests[0].question.splitlines())
    assert move["answers"] == [{"seat": 2, "topic": "opinion"}]
    assert move["questions"] == [{"target": 4, "topic": "role"}]


@pytest.mark.parametrize("text", ["Good morning.", "Seat 4, what is your role? I need to blend in."])
def test_rephrased_speech_must_keep_questions_and_leak_nothing(text):
    draft = {"action": "speech", "text": "Seat 4, what is your role?", "claims": []}
    with pytest.raises(CompletionError):
        parse_rephrased_speech(draft, get_view_at_action("speech", 7), Reply({"text": text}, []))
