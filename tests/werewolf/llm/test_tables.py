"""Model seats at database tables: storage, budgets, timing and visibility."""

import json
import logging
import math
import threading
import time
from collections import Counter
from io import StringIO
from itertools import pairwise

import pytest
from django.core.management import call_command
from django.db import OperationalError
from django.db.models import Sum

from benchmarks.stub_server import REASONING, make_completion, make_legal_answer, respond_with_legal_answer
from league.accounts.models import Player
from league.accounts.services import create_token
from league.errors import ServiceError
from league.ratings.models import Standing
from league.tables.clock import LEASE_SECONDS
from league.tables.live.command_processor import command_processor
from league.tables.models import Game
from league.tables.selectors import read_stored_events
from tests.server_process import wait_until
from tests.tables import get_view, open_table, play_game, set_league_settings
from tests.werewolf.llm import providers
from tests.werewolf.llm.helpers import (
    create_model,
    get_view_at_action,
    join_public_text,
    make_model_player,
    open_model_table,
    wait_for_bots,
    wait_until_finished,
)
from tests.werewolf.llm.providers import SECRET, make_error_response
from werewolf.knowledge.models import Remark
from werewolf.llm import player as model_players
from werewolf.llm.catalogue import get_seat_model
from werewolf.llm.client.completions import CompletionError
from werewolf.llm.models import BudgetCounter, Call, LanguageModel
from werewolf.llm.seats import DatabaseSeatContext, create_model_player
from werewolf.llm.usage import Budget
from werewolf.rules import SEATS

pytestmark = pytest.mark.django_db(transaction=True)


def count_used_tokens():
    totals = Call.objects.aggregate(prompt=Sum("prompt_tokens"), completion=Sum("completion_tokens"))
    return sum(totals.values())


def test_server_finishes_game_with_nine_unreliable_endpoints(start_stub_server, site, operator):
    responder_factories = [
        providers.make_slow_responder,
        providers.make_invalid_responder,
        providers.make_deepseek_responder,
        providers.make_zhipu_responder,
        providers.make_endless_responder,
    ]
    responder_factories += [
        providers.make_leaking_responder,
        providers.make_llama_cpp_responder,
        providers.make_openai_responder,
        lambda: lambda request: make_error_response(401),
    ]
    for seat, make_responder in zip(SEATS, responder_factories, strict=True):
        seconds = 0.5 if make_responder in (providers.make_slow_responder, providers.make_endless_responder) else 20
        create_model(start_stub_server(make_responder()), f"m{seat}", seconds=seconds)
    client = site.client(create_token(operator))
    players = {str(seat): f"llm:m{seat}" for seat in SEATS}
    game_id = client.post("werewolf/games/", {"human_seat": 0, "pace": "instant", "players": players}).json()["id"]
    wait_until(lambda: client.get(f"werewolf/games/{game_id}/").json()["status"] != "running", 120)
    game = operator.hosted.get()
    assert SECRET not in join_public_text(read_stored_events(game))
    assert Remark.objects.filter(game=game, seat=3, kind="reasoning", text__contains=SECRET).exists()
    causes = dict(Call.objects.exclude(fallback__in=["", "resting"]).values_list("seat", "fallback"))
    assert (causes[1], causes[5], causes[9]) == ("late", "late", "key")
    assert not causes.keys() & {3, 7, 8}
    assert Player.objects.filter(kind="model", seats__game=game).distinct().count() == 9
    assert "llm" not in site.log()


def test_simultaneous_turns_and_seer_are_requested_concurrently(start_stub_server):
    night_barrier, election_barrier = threading.Barrier(2, timeout=30), threading.Barrier(9, timeout=30)

    def respond_after_barrier(request):
        if "Do you stand" in request.question:
            election_barrier.wait()
        elif len(request.body["messages"]) == 2 and "Wolves only" not in request.text and request.seat < 5:
            night_barrier.wait()
        return respond_with_legal_answer(request)

    stub_server = start_stub_server(respond_after_barrier)
    create_model(stub_server)
    game = wait_until_finished(open_model_table())
    assert not night_barrier.broken
    assert not election_barrier.broken
    assert list(Call.objects.values_list("requests", "fallback").distinct()) == [(1, "")]
    assert set(BudgetCounter.objects.values_list("tokens", flat=True)) == {count_used_tokens()}
    assert Counter(game.seats.values_list("player__kind", "player__name")) == {("model", "tiny"): 9}


def test_prompts_contain_no_private_information_of_other_seats(start_stub_server):
    def respond_with_markers(request):
        fields = {**make_legal_answer(request), "reasoning": f"thought-of-{request.seat}"}
        return make_completion(fields | ({"text": "pack-talk"} if "tonight's victim (0" in request.question else {}))

    stub_server = start_stub_server(respond_with_markers)
    create_model(stub_server)
    wait_until_finished(open_model_table())
    request_counts = Counter(request.seat for request in stub_server.requests)
    allowed_seats_by_secret = {
        "pack-talk": {1, 2, 3},
        "the wolves are seat": {1, 2, 3},
        "tonight the wolves attack": {1, 2, 3, 5},
        "your check shows": {4},
        "Your role: Hunter": {6},
        # A seat that dies after one request is never shown its own earlier reply.
        **{f"thought-of-{seat}": {seat} if request_counts[seat] > 1 else set() for seat in SEATS},
    }
    for secret, allowed in allowed_seats_by_secret.items():
        assert {request.seat for request in stub_server.requests if secret in request.text} == allowed, secret


def test_calls_are_hidden_until_game_ends(start_stub_server, alice, operator, client, caplog):
    caplog.set_level(logging.INFO)
    usage = {"prompt_tokens": 7000, "prompt_tokens_details": {"cached_tokens": 5250}, "completion_tokens": 11}
    create_model(
        start_stub_server(lambda request: make_completion(make_legal_answer(request), usage=usage)),
        prompt_price=2,
        completion_price=8,
    )
    create_model(start_stub_server(lambda request: make_error_response(401)), "broken")
    client.force_login(operator)
    pages = [
        "/leagues/open/models/",
        "/admin/llm/call/",
        "/admin/llm/call/?fallback__exact=key",
        "/admin/llm/languagemodel/",
    ]

    def fetch_pages():
        return [[line for line in client.get(page).text.splitlines() if "csrf" not in line] for page in pages]

    before = fetch_pages()
    game = open_table(alice, human_seat=7, pace="instant", players={"1": "llm:tiny", "4": "llm:broken"})
    wait_for_bots()
    assert {1, 4} <= set(Call.objects.values_list("seat", flat=True))
    assert fetch_pages() == before
    assert client.get(f"/admin/llm/call/{Call.objects.first().pk}/change/").status_code == 302
    assert client.get(f"/werewolf/{game.pk}/models/").status_code == 302
    assert REASONING not in json.dumps([get_view(game, seat) for seat in (0, 7)])
    assert not caplog.text

    play_game(game, until=lambda game: wait_for_bots() or game.refresh_from_db() or game.over)
    call_count = Call.objects.filter(seat=1).count()
    for page in (pages[0], f"/werewolf/{game.pk}/models/"):
        text = client.get(page).text
        assert f"{7000 * call_count:,}" in text
        assert "75%" in text
        assert f"{0.014088 * call_count:.4f}" in text
        assert "The key is missing or was refused" in text


@pytest.mark.parametrize("budget", ["game_tokens", "host_tokens", "day_tokens"])
def test_game_finishes_without_exceeding_budget(start_stub_server, alice, budget):
    create_model(start_stub_server(), **{budget: 12_000})
    game = wait_until_finished(open_model_table(alice, seats=[1, 4, 7]))
    assert game.winner
    assert 0 < count_used_tokens() <= 12_000
    assert Call.objects.filter(fallback="budget", requests=0).exists()


def test_host_budget_is_shared_across_tables_and_separate_per_host(start_stub_server, alice, bob):
    create_model(start_stub_server(), host_tokens=100)
    first, second, other_host_game = (open_table(host, open_seats=1) for host in (alice, alice, bob))
    Budget("tiny", first).reserve(60)
    with pytest.raises(CompletionError, match="budget"):
        Budget("tiny", second).reserve(60)
    Budget("tiny", other_host_game).reserve(60)
    assert BudgetCounter.objects.get(scope__startswith="day").tokens == 120
    LanguageModel.objects.update(enabled=False)
    with pytest.raises(CompletionError, match="switched_off"):
        Budget("tiny", other_host_game).reserve(1)


def test_recreated_bot_continues_stored_conversation(start_stub_server, alice):
    stub_server = start_stub_server()
    create_model(stub_server)
    game = open_model_table(alice, seats=[1], human_seat=7)

    def clear_sessions(game):
        wait_for_bots()
        command_processor.sessions.clear()
        game.refresh_from_db()
        return game.over

    play_game(game, until=clear_sessions)
    message_lists = [request.body["messages"] for request in stub_server.requests]
    assert len(message_lists) > 3
    assert all(later[:-2] == earlier for earlier, later in pairwise(message_lists))


def test_seat_keeps_its_events_after_database_error_in_construction(start_stub_server, alice, monkeypatch):
    stub_server, errors = start_stub_server(), [OperationalError("database is locked")]

    def get_model_or_fail_once(seat):
        if errors:
            raise errors.pop()
        return get_seat_model(seat)

    create_model(stub_server)
    monkeypatch.setattr("werewolf.llm.seats.get_seat_model", get_model_or_fail_once)
    game = open_model_table(alice, seats=[1], human_seat=7)
    wait_for_bots()
    assert not errors
    command_processor.process_due_games(time.time() + LEASE_SECONDS + 1)
    wait_for_bots()
    assert "Secret: the wolves are" in stub_server.requests[0].text
    assert "Pick tonight's victim" in stub_server.requests[0].question
    assert not game.steps.filter(action="timeout").exists()


def test_recreated_bot_reuses_stored_move_without_request(start_stub_server, alice):
    stub_server = start_stub_server()
    create_model(stub_server)
    game = open_model_table(alice, seats=[7], human_seat=1, open_seats=1, pace="normal")
    moves = [
        create_model_player(game, game.seats.get(number=7), seed).act(get_view_at_action("vote", 7)) for seed in (1, 2)
    ]
    assert moves[0] == moves[1]
    assert len(stub_server.requests) == 1


def test_night_duration_with_humans_is_independent_of_model_roles(start_stub_server, alice):
    model = create_model(start_stub_server(), night_seconds=9)
    lengths = []
    for seats in ([1, 2], [8, 9]):
        game = open_model_table(alice, seats=seats, human_seat=7, pace="normal")
        wait_for_bots()
        session = command_processor.sessions[game.pk]
        lengths.append(session.pause_ends_at - game.steps.get(number=1).at)
        assert DatabaseSeatContext(game, seats[0], model).secret_seconds == 9
    assert lengths[0] == pytest.approx(lengths[1], abs=0.001)
    assert lengths[0] > 2 * 9
    bot_only_game = open_model_table(alice, seats=[1], pace="normal")
    wait_for_bots()
    assert DatabaseSeatContext(bot_only_game, 1, model).secret_seconds == math.inf


class TimedSeatContext(model_players.SeatContext):
    secret_seconds = 0.5


def test_secret_turn_timeout_does_not_open_circuit(start_stub_server):
    stub_server = start_stub_server(providers.make_slow_responder())
    for _ in range(2):
        wolf = make_model_player(stub_server, seat_context=TimedSeatContext())
        assert wolf.act(get_view_at_action("kill", 1))["action"] == "kill"
        assert wolf.fallbacks[0].endswith("late")
    day_player = make_model_player(stub_server)
    day_player.act(get_view_at_action("vote", 1))
    assert not day_player.fallbacks


@pytest.mark.parametrize("targets", [[0], [0, 1, 2]])
def test_hunter_who_does_not_shoot_waits_for_secret_turn_deadline(start_stub_server, monkeypatch, targets):
    deadlines = []
    monkeypatch.setattr(model_players, "sleep_until", deadlines.append)
    view = {
        **get_view_at_action("vote", 6),
        "phase": "day-hunter",
        "turn": {"id": 9, "actions": {"hunter": {"targets": targets}}},
    }
    seat_context = TimedSeatContext()
    seat_context.secret_seconds = 60
    player = make_model_player(
        start_stub_server(lambda request: make_completion({"target": 0})), seat_context=seat_context
    )
    assert player.act(view) == {"action": "hunter", "target": 0}
    assert len(deadlines) == 1


def test_model_is_rated_only_if_it_made_most_of_its_moves(start_stub_server, alice):
    create_model(start_stub_server())
    create_model(start_stub_server(lambda request: make_error_response(500)), "broken")
    game = open_table(alice, human_seat=7, pace="instant", players={"1": "llm:tiny", "4": "llm:broken"})
    Game.objects.update(rated=True)
    command_processor.sessions.clear()
    play_game(game, until=lambda game: wait_for_bots() or game.refresh_from_db() or game.over)
    rated_names = set(Standing.objects.filter(games__gt=0).values_list("player__name", flat=True))
    assert rated_names & {"alice", "tiny", "broken"} == {"alice", "tiny"}


def test_lineup_uses_model_only_while_enabled(start_stub_server, alice):
    create_model(start_stub_server())
    set_league_settings(lineup="llm:tiny, textbook")
    assert open_table(alice, open_seats=2).seats.filter(bot="llm:tiny").count() == 3
    LanguageModel.objects.update(enabled=False)
    assert not open_table(alice, open_seats=2).seats.filter(bot="llm:tiny").exists()
    for name in ("tiny", "default", "", "\0"):
        with pytest.raises(ServiceError, match=r"model|Null"):
            open_model_table(alice, seats=[1], name=name)


def test_duel_uses_environment_model_and_counts_fallbacks(start_stub_server, settings):
    stub_server, output = start_stub_server(providers.make_invalid_responder()), StringIO()
    settings.DEFAULT_MODEL = {"url": f"{stub_server.url}/", "model": "tiny"}
    call_command("duel", "llm:default", "textbook", "--games", "1", "--json", stdout=output)
    assert json.loads(output.getvalue())["fallbacks"] > 10
    assert "Authorization" not in stub_server.requests[0].headers
    assert not Call.objects.exists()
