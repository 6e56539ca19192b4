"""Defining and testing models, and the secrecy of their keys."""

import re
from dataclasses import replace
from importlib import import_module
from io import StringIO

import pytest
from django.apps import apps
from django.contrib.admin.models import LogEntry
from django.core.management import call_command
from django.urls import reverse

from benchmarks.stub_server import make_completion, make_legal_answer, respond_with_legal_answer
from league.errors import ServiceError
from tests.tables import open_table
from tests.werewolf.llm.helpers import API_KEY, create_model
from tests.werewolf.llm.providers import make_error_response
from werewolf.llm.catalogue import get_model, list_enabled_models
from werewolf.llm.client.providers import PROVIDERS
from werewolf.llm.diagnostics import check_model
from werewolf.llm.models import Call, LanguageModel
from werewolf.llm.services import create_environment_model
from werewolf.web.league_settings import LeagueSettingsForm

CHANGELIST_URL = "/admin/llm/languagemodel/"
FORM_DATA = {"name": "tiny", "enabled": "on", "provider": "other", "model": "tiny"}
FORM_DATA |= dict.fromkeys(["game_tokens", "host_tokens", "day_tokens"], 1000)


@pytest.fixture
def operator_client(client, operator):
    client.force_login(operator)
    return client


def test_api_key_is_absent_from_pages_logs_and_dumps(operator_client, start_stub_server, caplog):
    stub_server = start_stub_server()
    pages = [
        operator_client.post(
            f"{CHANGELIST_URL}add/?test",
            {**FORM_DATA, "url": stub_server.url, "key": f" {API_KEY}\n", "_continue": "1"},
            follow=True,
        )
    ]
    assert "llm:tiny answered in" in pages[0].text
    change_url = f"{CHANGELIST_URL}{LanguageModel.objects.get().pk}/change/"
    stub_server.respond = lambda request: make_error_response(
        401, f"Incorrect key: {API_KEY}, or {API_KEY[:3]}***{API_KEY[-4:]} <b>"
    )
    pages.append(
        operator_client.post(f"{change_url}?test", {**FORM_DATA, "url": stub_server.url, "_continue": "1"}, follow=True)
    )
    assert "Incorrect key: [key] or [key] &lt;b&gt;" in pages[1].text
    assert stub_server.requests[-1].headers["Authorization"] == f"Bearer {API_KEY}"
    pages += [
        operator_client.get(CHANGELIST_URL),
        operator_client.post(change_url, {**FORM_DATA, "url": "nonsense", "key": API_KEY}),
    ]
    export = StringIO()
    call_command("dumpdata", "llm.LanguageModel", stdout=export)
    history = str(list(LogEntry.objects.values()))
    for text in (
        *(page.text for page in pages),
        export.getvalue(),
        history,
        caplog.text,
        repr(get_model("tiny").endpoint),
    ):
        assert API_KEY[-8:] not in text


def test_changing_url_requires_reentering_or_clearing_key(operator_client, start_stub_server):
    other_server = start_stub_server()
    change_url = f"{CHANGELIST_URL}{create_model(start_stub_server()).pk}/change/"
    assert (
        "enter the key again"
        in operator_client.post(f"{change_url}?test", {**FORM_DATA, "url": other_server.url, "_continue": "1"}).text
    )
    assert not other_server.requests
    operator_client.post(change_url, {**FORM_DATA, "url": other_server.url, "forget_key": "on"})
    assert LanguageModel.objects.values_list("url", "encrypted_key").get() == (other_server.url, "")


@pytest.mark.parametrize(
    "invalid_fields",
    [
        {"url": ""},
        {"url": "ftp://h/v1"},
        {"url": "http://me:pw@h/v1"},
        {"url": "http://h:x/"},
        {"key": "密 钥"},
        {"seconds": "nan"},
        {"provider": ""},
        {"extra_fields": "[1]"},
        {"extra_fields": '{"stream": true}'},
    ],
)
def test_invalid_model_fields_are_rejected(operator_client, invalid_fields):
    assert (
        "errorlist"
        in operator_client.post(
            f"{CHANGELIST_URL}add/", {**FORM_DATA, "url": "http://127.0.0.1:1/v1", **invalid_fields}
        ).text
    )
    assert not LanguageModel.objects.exists()


def test_preset_supplies_url_and_model(operator_client):
    operator_client.post(f"{CHANGELIST_URL}add/", {**FORM_DATA, "provider": "deepseek", "model": "", "key": API_KEY})
    preset = get_model("tiny").endpoint
    assert (preset.url, preset.model) == ("https://api.deepseek.com", "deepseek-flash")


def test_non_staff_account_is_redirected_to_login(client, alice):
    client.force_login(alice)
    assert client.post(f"{CHANGELIST_URL}add/", {**FORM_DATA, "provider": "deepseek"}).url.startswith("/admin/login/")


def test_environment_model_uses_admin_budgets_and_stores_no_key(operator_client, settings):
    settings.DEFAULT_MODEL = {"url": "https://api.deepseek.com/v1/chat/completions", "key": API_KEY, "seconds": "7"}
    operator_client.get(CHANGELIST_URL)
    assert not LanguageModel.objects.exists()
    create_environment_model()
    assert "deepseek-flash" in operator_client.get(CHANGELIST_URL).text
    assert operator_client.get(f"{CHANGELIST_URL}{LanguageModel.objects.get().pk}/delete/").status_code == 403
    assert (
        operator_client.post(
            f"{CHANGELIST_URL}{LanguageModel.objects.get().pk}/change/",
            {**FORM_DATA, "environment_provider": "deepseek"},
        ).status_code
        == 302
    )
    model = get_model("default")
    assert (model.provider, model.endpoint.url, model.endpoint.seconds) == (
        "deepseek",
        "https://api.deepseek.com/v1",
        7,
    )
    assert (model.key, model.day_tokens) == (API_KEY, 1000)
    assert LanguageModel.objects.get().key == ""
    settings.DEFAULT_MODEL = {}
    assert list_enabled_models() == {}


@pytest.mark.parametrize(
    "variables",
    [
        {"url": "localhost:8080"},
        {"url": "http://h/v1"},
        {"provider": "moon"},
        {"provider": "zhipu", "extra_fields": "{not json"},
        {"provider": "zhipu", "key": f"{API_KEY}é"},
    ],
)
def test_invalid_environment_error_omits_key(db, settings, variables):
    settings.DEFAULT_MODEL = variables
    with pytest.raises(ServiceError, match="MOONTABLE_LLM_") as raised:
        get_model("default")
    assert API_KEY not in str(raised.value)


def test_form_offers_to_forget_only_an_entered_key_and_plain_save_does_not_test(operator_client):
    assert "forget_key" not in operator_client.get(f"{CHANGELIST_URL}add/").text
    invalid_page = operator_client.post(f"{CHANGELIST_URL}add/?test", {"key": API_KEY}).text
    assert "forget_key" in invalid_page and f'action="{CHANGELIST_URL}add/"' in invalid_page


def test_changelist_rejects_filter_on_key(operator_client, start_stub_server):
    create_model(start_stub_server())
    assert operator_client.get(CHANGELIST_URL, {"encrypted_key__startswith": API_KEY[:4]}).status_code == 400


def test_operator_in_running_game_cannot_view_or_change_model(operator_client, operator, start_stub_server):
    change_url = f"{CHANGELIST_URL}{create_model(start_stub_server()).pk}/change/"
    game = open_table(operator)
    assert CHANGELIST_URL in operator_client.get("/admin/").text
    for url in (CHANGELIST_URL, f"{CHANGELIST_URL}add/", change_url):
        response = operator_client.get(url)
        assert response.status_code == 403
        assert "in a running game" in response.text and game.get_absolute_url() in response.text
    assert (
        operator_client.post(change_url, {**FORM_DATA, "url": start_stub_server().url, "forget_key": "on"}).status_code
        == 403
    )


def test_typed_key_survives_validation_errors(operator_client):
    form_data = {**FORM_DATA, "provider": "deepseek", "name": "not a slug", "key": API_KEY}
    for _ in range(2):
        page = operator_client.post(f"{CHANGELIST_URL}add/", form_data).text
        assert "The key that you entered is kept" in page
        form_data |= {"key": "", "pending_key": re.search(r'name="pending_key" value="(.*?)"', page)[1]}
    operator_client.post(f"{CHANGELIST_URL}add/", {**form_data, "name": "tiny"})
    assert get_model("tiny").key == API_KEY
    unsigned = {**form_data, "name": "other", "pending_key": get_model("tiny").encrypted_key}
    assert "Enter it again" in operator_client.post(f"{CHANGELIST_URL}add/", unsigned).text


@pytest.mark.parametrize(
    ("content", "message"),
    [("banana", "not JSON"), ("", "An empty answer"), ({"ready": True}, "An empty answer")],
)
def test_save_and_test_fails_on_unusable_reply(operator_client, start_stub_server, content, message):
    stub_server = start_stub_server(lambda request: make_completion(content))
    form_data = {**FORM_DATA, "url": stub_server.url, "extra_fields": '{"enable_thinking": false}', "_continue": "1"}
    page = operator_client.post(f"{CHANGELIST_URL}add/?test", form_data, follow=True).text
    assert message in page and "answered in" not in page
    assert "Speak to the table" in stub_server.requests[0].question
    assert stub_server.requests[0].body["enable_thinking"] is False


@pytest.mark.parametrize(
    ("server_tokens", "is_silent", "message"),
    [(32_000, True, None), (4096, True, "truncated a long prompt to 4096"), (4096, False, "too long")],
)
def test_check_detects_context_smaller_than_configured(db, start_stub_server, server_tokens, is_silent, message):
    def respond(request):
        tokens = len(request.text) // 4
        if tokens > server_tokens and not is_silent:
            return make_error_response(400, type="exceed_context_size_error")
        return make_completion(make_legal_answer(request), usage={"prompt_tokens": min(tokens, server_tokens)})

    turn, *warnings = check_model(create_model(start_stub_server(respond)).name)
    assert turn.status == "ok"
    assert [message in warning.detail and "OLLAMA_CONTEXT_LENGTH" in warning.fix for warning in warnings] == (
        [True] if message else []
    )


def test_address_yields_advice_but_never_overrides_chosen_provider(db, settings, start_stub_server, monkeypatch):
    stub_server = start_stub_server(respond_with_legal_answer)
    preset = replace(PROVIDERS["ollama"], url=stub_server.url.replace("127.0.0.1", "localhost"))
    monkeypatch.setitem(PROVIDERS, "ollama", preset)
    settings.DEFAULT_MODEL = {
        "url": stub_server.url,
        "model": "tiny",
        "provider": "other",
        "extra_fields": '{"seed": 1}',
    }
    assert "MOONTABLE_LLM_PROVIDER=ollama" in check_model("default")[-1].fix
    assert stub_server.requests[0].body["seed"] == 1
    assert "reasoning_effort" not in stub_server.requests[0].body


@pytest.mark.parametrize(
    ("url", "provider"),
    [
        ("https://api.deepseek.com/v1", "deepseek"),
        ("http://localhost:11434/v1", "ollama"),
        ("http://127.0.0.1:8080/v1", "llama.cpp"),
        ("http://[::1]:9931/v1", "llama.cpp"),
        ("http://gateway.example:8080/v1", "other"),
    ],
)
def test_environment_url_selects_its_usual_preset_unless_one_is_chosen(db, settings, url, provider):
    settings.DEFAULT_MODEL = {"url": url, "model": "tiny"}
    assert get_model("default").provider == provider
    LanguageModel.objects.create(name="default", environment_provider="zhipu")
    assert get_model("default").provider == "zhipu"


def test_migration_keeps_former_llama_cpp_address(db):
    LanguageModel.objects.create(name="local", provider="llama.cpp")
    import_module("werewolf.llm.migrations.0006_keep_llama_cpp_address").store_former_address(apps, None)
    assert get_model("local").endpoint.url == "http://127.0.0.1:8080/v1"
    assert LanguageModel(provider="llama.cpp").endpoint.url == "http://127.0.0.1:9931/v1"


def create_calls(game, count, league_id):
    counts = dict.fromkeys(["seat", "requests", "prompt_tokens", "cached_tokens", "completion_tokens", "seconds"], 1)
    Call.objects.bulk_create(Call(game=game, league_id=league_id, purpose="move", **counts) for _ in range(count))


def test_migration_copies_each_calls_league(operator):
    game = open_table(None, human_seat=0, pace="instant")
    create_calls(game, 2, league_id=0)
    import_module("werewolf.llm.migrations.0007_add_call_league").copy_game_leagues(apps, None)
    assert list(Call.objects.values_list("league", flat=True)) == [game.league_id] * 2


def test_call_list_count_is_a_lower_bound_until_the_last_pages(operator_client, monkeypatch):
    monkeypatch.setattr("league.admin_lists.MAX_COUNTED_ROWS", 25)
    game = open_table(None, human_seat=0, pace="instant")
    create_calls(game, 80, game.league_id)
    for page, expected in {"1": "50+", "x": "50+", "2": "75+", "3": "80", "4": "80"}.items():
        assert f"{expected} model calls" in operator_client.get("/admin/llm/call/", {"p": page}).text
    assert operator_client.get("/admin/llm/call/", {"p": 10**30}).status_code == 302


def test_pages_report_unpriced_games_and_truncation(operator_client, operator):
    counts = dict.fromkeys(["seat", "requests", "prompt_tokens", "cached_tokens", "completion_tokens", "seconds"], 1)
    counts |= {"model": "tiny", "purpose": "move", "problem": "short_context"}
    for cost in (None, 0.5):
        game = open_table(None, human_seat=0, pace="instant")
        Call.objects.create(game=game, league=game.league, cost=cost, **counts)
    page = operator_client.get(reverse("league-models", args=[game.league.slug])).text
    assert '0.5000<br><small class="muted">1 game has no price' in page
    assert "leaves out" in page
    assert "what to fix: tiny." in operator_client.get(CHANGELIST_URL).text


def test_league_settings_keep_disabled_model_in_lineup(start_stub_server, db):
    create_model(start_stub_server(), enabled=False)
    form_data = {name: field.initial for name, field in LeagueSettingsForm.base_fields.items()}
    form_data["lineup"] = "league, llm:tiny"
    form = LeagueSettingsForm(form_data | {"timeout": 90}, initial=form_data)
    assert form.is_valid()
    assert "AI sits in for llm:tiny" in form["lineup"].help_text
    assert "switched off" in LeagueSettingsForm(form_data).errors["lineup"][0]


def test_table_form_assigns_model_to_seat(client, alice, start_stub_server):
    client.force_login(alice)
    page = "/leagues/open/werewolf/new/"
    assert "seat_3" not in client.get(page).text
    create_model(start_stub_server())
    assert "llm:tiny" in client.get(page).text
    client.post(page, {"open_seats": 1, "language": "en", "rules": "league", "seat_3": "llm:tiny"})
    assert alice.hosted.get().seats.get(bot="llm:tiny").number == 3
