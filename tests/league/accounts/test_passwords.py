"""Changing a password, and the limits on wrong passwords."""

import pytest
from django.contrib.auth.hashers import MD5PasswordHasher
from django.contrib.auth.management.commands import changepassword
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.urls import reverse

from league.accounts import services, throttle
from league.accounts.selectors import find_account_by_token
from tests.forms import get_form
from tests.league.factories import PASSWORD

NEW_PASSWORD = "another long phrase"


@pytest.fixture
def change_password(superuser, create_client, monkeypatch):
    """Return a function that changes an account's password by one route, and returns the response if there is one."""

    def change(route, account, password=NEW_PASSWORD, **values):
        if route == "settings":
            values |= {"current_password": PASSWORD, "password": password}
            return create_client(account).post(reverse("password-change"), values, follow=True)
        if route == "reset link":
            link = services.create_reset_link(account, superuser)
            return Client().post(link, {"password": password, **values}, follow=True)
        if route == "admin":
            values |= {"old_password": PASSWORD, "new_password1": password, "new_password2": password}
            return create_client(account).post("/admin/password_change/", values)
        monkeypatch.setattr(changepassword.getpass, "getpass", lambda prompt: password)
        return call_command("changepassword", account.username)

    return change


@pytest.mark.parametrize("route", ["settings", "reset link", "admin", "command"])
def test_new_password_revokes_own_tokens(create_person, change_password, capture_revocations, route):
    account = create_person("Eve", operator=True)
    agent = services.create_agent(account, "Robo")
    tokens = [services.create_token(account), services.create_token(agent)]
    assert (account.pk, None) in capture_revocations(lambda: change_password(route, account))
    assert list(map(find_account_by_token, tokens)) == [None, agent]


@pytest.mark.parametrize("route", ["settings", "reset link"])
def test_new_password_can_revoke_agent_tokens(ann, superuser, create_client, change_password, route):
    token = services.create_token(services.create_agent(ann, "Robo"))
    url = reverse("password-change") if route == "settings" else services.create_reset_link(ann, superuser)
    assert "revoke_agent_tokens" in get_form(create_client(ann), url, "password").field_names
    assert "tokens are revoked" in change_password(route, ann, revoke_agent_tokens="on").text
    assert find_account_by_token(token) is None


def test_hash_upgrade_on_sign_in_keeps_tokens(ann, monkeypatch):
    token, old_hash = services.create_token(ann), ann.password
    monkeypatch.setattr(MD5PasswordHasher, "must_update", lambda self, encoded: True)
    assert sign_in("Ann") == 302
    account = find_account_by_token(token)
    assert account.password != old_hash


@pytest.mark.parametrize("route", ["settings", "reset link"])
def test_new_password_similar_to_name_is_rejected(create_person, change_password, route):
    assert "too similar" in change_password(route, create_person("Wolfgang-Amadeus"), "Wolfgang-Amadeus").text


def test_passwords_are_hashed_outside_transactions(ann, bo, change_password, monkeypatch):
    encode, depths, test_depth = MD5PasswordHasher.encode, [], len(connection.atomic_blocks)

    def record_depth(self, password, salt):
        depths.append(len(connection.atomic_blocks))
        return encode(self, password, salt)

    monkeypatch.setattr(MD5PasswordHasher, "encode", record_depth)
    change_password("settings", ann)
    change_password("reset link", bo)
    for name, url in {"Eve": reverse("sign-up"), "Fay": services.create_sign_up_link()}.items():
        client = Client()
        assert get_form(client, url, "password").submit(client, username=name, password=PASSWORD).status_code == 302
    assert set(depths) == {test_depth}


def sign_in(name, password=PASSWORD, client=None):
    return (client or Client()).post(reverse("sign-in"), {"username": name, "password": password}).status_code


@pytest.fixture
def exhaust_ip_limit(db):
    for _ in range(throttle.SIGN_IN_LIMIT_PER_IP.max_attempts):
        throttle.record_attempt({throttle.SIGN_IN_LIMIT_PER_IP: "127.0.0.1"})


def test_failures_for_other_names_at_one_address_do_not_block_correct_password(ann):
    for name in ["Ann", *(f"Member {number}" for number in range(24))]:
        assert [sign_in(name, "wrong") for _ in range(4)] == [200] * 4
    assert sign_in("Ann") == 302


def test_address_over_its_limit_gets_few_attempts_for_each_name(ann, bo, exhaust_ip_limit):
    assert [sign_in("小波", password) for password in ("wrong", "wrong", PASSWORD)] == [429, 429, 302]
    assert [sign_in("Ann", password) for password in ("wrong", "wrong", "wrong", PASSWORD)] == [429] * 4


def test_address_over_its_limit_causes_no_hashing_for_unknown_names(exhaust_ip_limit, monkeypatch):
    monkeypatch.delattr(MD5PasswordHasher, "encode")
    assert sign_in("Nobody") == 429


def test_failures_of_others_do_not_block_known_browser(ann, bo):
    own_client, other_client = Client(), Client()
    for name, client in (("Ann", own_client), ("小波", other_client)):
        sign_in(name, client=client)
        client.post(reverse("sign-out"))
    assert [sign_in("Ann", "wrong", other_client) for _ in range(9)] == [200] * 8 + [429]
    assert sign_in("Ann", client=own_client) == 302
    own_client.post(reverse("sign-out"))
    assert [sign_in("Ann", "wrong", own_client) for _ in range(9)] == [200] * 8 + [429]
