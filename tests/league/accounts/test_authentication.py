import re
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from league.accounts import services
from league.accounts.models import Account, Attempt, OneTimeLink
from league.errors import Forbidden
from league.tables.models import Game
from tests.league.factories import PASSWORD, get_text


def post_credentials(client, name, password=PASSWORD, url="/accounts/sign-in/", **extra):
    return client.post(url, {"username": name, "password": password}, **extra)


def is_signed_in(client):
    return client.get(reverse("account-settings")).status_code == 200


def test_sign_up_signs_in_and_redirects_to_next_url(client, open_league):
    assert post_credentials(client, "阿月", url="/accounts/sign-up/?next=/leagues/").url == "/leagues/"
    assert is_signed_in(client)
    assert not Account.objects.get().is_staff


def test_external_next_url_is_ignored(client, open_league):
    assert post_credentials(client, "Ann", url="/accounts/sign-up/?next=//example.com/").url == "/leagues/open/"


@pytest.mark.parametrize(
    ("name", "password", "expected_error"),
    [
        ("ANN", PASSWORD, "taken"),
        ("Eve", "short", "too short"),
        ("Eve", "password1", "too common"),
        ("Evelyn Waugh", "evelyn waugh", "too similar"),
        ("E\x00ve", PASSWORD, "Null"),
    ],
)
def test_invalid_sign_up_shows_error(client, ann, name, password, expected_error):
    assert expected_error in get_text(post_credentials(client, name, password, "/accounts/sign-up/"))
    assert Account.objects.count() == 1


def test_closed_sign_up_requires_single_use_invitation(client, settings, superuser, create_client):
    settings.SIGN_UP_IS_OPEN = False
    assert post_credentials(client, "Eve", url="/accounts/sign-up/").status_code == 403
    link = re.search(
        r"/accounts/welcome/[\w-]+/", get_text(create_client(superuser).post("/admin/accounts/onetimelink/add/"))
    )[0]
    assert "taken" in get_text(post_credentials(client, "Admin", url=link))
    assert post_credentials(client, "Eve", url=link).status_code == 302
    assert not Account.objects.get(username="Eve").is_staff
    assert post_credentials(Client(), "Mallory", url=link).status_code == 404


def test_first_operator_link_creates_one_operator(client, open_league):
    services.create_account("script", agent=True, operator=True)
    earlier_link, link = services.create_first_operator_link(), services.create_first_operator_link()
    post_credentials(client, "Admin", url=link)
    assert client.get("/admin/accounts/account/").status_code == 200
    assert services.create_first_operator_link() is None
    assert [Client().get(path).status_code for path in (earlier_link, link)] == [404, 404]


@pytest.mark.parametrize("url", ["/accounts/sign-in/", "/admin/login/"])
def test_failed_sign_ins_are_rate_limited_per_ip_address(client, superuser, url):
    for attempt_index in range(8):
        assert "Too many" not in get_text(
            post_credentials(client, "admin" if attempt_index % 2 else "ADMIN", "wrong", url)
        )
    assert "Too many" in get_text(post_credentials(client, "Admin", url=url))
    assert not is_signed_in(client)
    assert post_credentials(Client(), "Admin", url=url, REMOTE_ADDR="192.0.2.7").status_code == 302
    Attempt.objects.update(expires_at=timezone.now())
    assert post_credentials(client, "Admin", url=url).status_code == 302


def test_successful_sign_ins_do_not_count_toward_rate_limit(ann):
    assert {post_credentials(Client(), "ann").status_code for _ in range(10)} == {302}


def test_password_change_invalidates_other_sessions(ann, create_client):
    current_client, other_client = create_client(ann), create_client(ann)
    form_data = {"current_password": "wrong", "password": "another long phrase"}
    assert "not your password" in get_text(current_client.post(reverse("password-change"), form_data))
    current_client.post(reverse("password-change"), {**form_data, "current_password": PASSWORD})
    assert (is_signed_in(current_client), is_signed_in(other_client)) == (True, False)
    assert post_credentials(other_client, "Ann", "another long phrase").status_code == 302


def test_password_confirmation_is_rate_limited(ann, create_client):
    client = create_client(ann)
    status_codes = [client.post(reverse("account-delete"), {"current_password": "wrong"}).status_code for _ in range(9)]
    assert status_codes == [200] * 8 + [429]


def test_reset_link_is_single_use(client, ann, superuser, create_client):
    old_session = create_client(ann)
    page = create_client(superuser).post(
        "/admin/accounts/account/", {"action": "make_reset_links", "_selected_action": ann.pk}
    )
    link = re.search(r"/accounts/reset/[\w-]+/", get_text(page))[0]
    assert client.get(link.replace("reset", "welcome")).status_code == 404
    client.post(link, {"password": "another long phrase"})
    assert (is_signed_in(client), is_signed_in(old_session)) == (True, False)
    assert Client().get(link).status_code == 404


def test_expired_reset_link_returns_404(client, ann, superuser):
    link = services.create_reset_link(ann, superuser)
    OneTimeLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert client.get(link).status_code == 404


def test_operator_cannot_create_reset_link_for_opponent(open_league, ann, superuser):
    game = Game.objects.create(kind="werewolf", league=open_league, status="running")
    game.seats.create(number=1, player=ann.player)
    game.seats.create(number=2, player=superuser.player)
    with pytest.raises(Forbidden):
        services.create_reset_link(ann, superuser)


def test_sign_out_revokes_sockets(ann, create_client, capture_revocations):
    client = create_client(ann)
    assert capture_revocations(lambda: client.post(reverse("sign-out"))) == {(ann.pk, None)}
    assert not is_signed_in(client)


def test_account_language_is_restored_on_sign_in(client, ann, create_client):
    create_client(ann).post(reverse("account-language"), {"language": "zh-hans"})
    post_credentials(client, "Ann")
    assert '<html lang="zh-hans"' in get_text(client.get("/leagues/"))
