"""Submitting a form twice, as a double tap or a reload does, creates one result and leads to it."""

import re
from contextlib import suppress
from itertools import count

import pytest
from django.apps import apps
from django.conf import settings
from django.db import transaction
from django.test import Client
from django.urls import NoReverseMatch, get_resolver, resolve, reverse
from playwright.sync_api import expect

from league.accounts import services
from league.accounts.models import Account
from league.accounts.selectors import find_account_by_token
from league.leagues.models import League
from tests.forms import get_form, list_forms
from tests.league.factories import PASSWORD

# Rows that record a request, and are not its result.
BOOKKEEPING_MODELS = {"Attempt", "IdempotencyRecord", "LogEntry", "Revocation", "Session"}
SECRET_PATTERN = re.compile(r"mt_[\w-]{20,}|/accounts/(?:welcome|reset)/[\w-]+/")


def count_rows():
    models = (model for model in apps.get_models() if model.__name__ not in BOOKKEEPING_MODELS)
    return {model.__name__: model.objects.count() for model in models}


def describe_response(response):
    return response.status_code, response.get("Location"), SECRET_PATTERN.findall(response.text)


def list_page_urls(**arguments):
    """Return the URL of every named pattern outside the admin and the API that `arguments` can fill."""
    resolver, urls = get_resolver(), set()
    for name in {key for key in resolver.reverse_dict if isinstance(key, str) and not key.startswith("api-")}:
        for possibilities, *_details in resolver.reverse_dict.getlist(name):
            with suppress(KeyError, NoReverseMatch):
                urls.add(reverse(name, kwargs={parameter: arguments[parameter] for parameter in possibilities[0][1]}))
    return sorted(urls)


def test_every_form_that_creates_rows_is_idempotent(superuser, create_client):
    urls = [*list_page_urls(slug="open", pk=superuser.pk), "/admin/accounts/onetimelink/add/"]
    numbers, submitted_forms, creating_routes = count(), set(), set()
    for url in urls:
        for form in list_forms(create_client(superuser), url):
            if (signature := (form.action, frozenset(form.field_names))) in submitted_forms:
                continue
            submitted_forms.add(signature)
            values = {"name": f"Name {next(numbers)}"} if "name" in form.field_names else {}
            with transaction.atomic():
                client, initial_counts = create_client(superuser), count_rows()
                first_response, expected_counts = form.submit(client, **values), count_rows()
                if expected_counts != initial_counts:
                    creating_routes.add(resolve(form.action).url_name)
                    second_response = form.submit(client, **values)
                    assert count_rows() == expected_counts, form.action
                    assert describe_response(second_response) == describe_response(first_response), form.action
                transaction.set_rollback(True)
    assert creating_routes >= {
        *("accounts_onetimelink_add", "agent-create", "bidding-new", "league-create", "season-create", "token-create")
    }


@pytest.mark.parametrize("has_first_cookies", [False, True])
@pytest.mark.parametrize("route", ["sign-up", "invitation", "first operator", "reset"])
def test_repeated_form_signs_in(open_league, create_person, route, has_first_cookies):
    """The browser may or may not have stored the first response's session and rotated CSRF cookie."""
    url = {
        "sign-up": lambda: reverse("sign-up"),
        "invitation": services.create_sign_up_link,
        "first operator": lambda: str(services.create_first_operator_link()),
        "reset": lambda: services.create_reset_link(create_person("Eve"), create_person("Root", operator=True)),
    }[route]()
    first_client, second_client = Client(enforce_csrf_checks=True), Client(enforce_csrf_checks=True)
    form, values = get_form(first_client, url, "password"), {"username": "Eve", "password": "another long phrase"}
    second_client.cookies[settings.CSRF_COOKIE_NAME] = first_client.cookies[settings.CSRF_COOKIE_NAME].value
    assert Client(enforce_csrf_checks=True).post(url, form.values | values).status_code == 403

    assert form.submit(first_client, **values).status_code == 302
    client = first_client if has_first_cookies else second_client
    assert form.submit(client, **values).url == "/leagues/open/"
    assert client.get(reverse("account-settings")).context["account"] == Account.objects.get(username="Eve")


@pytest.mark.parametrize("change", ["password", "ban"])
def test_repeated_sign_up_does_not_bypass_new_password_or_ban(client, superuser, change):
    form = get_form(client, reverse("sign-up"), "password")
    form.submit(client, username="Eve", password=PASSWORD)
    account, other_client = Account.objects.get(username="Eve"), Client()
    if change == "ban":
        services.ban_account(account, superuser)
    else:
        services.set_password(account, "another long phrase")
    form.submit(other_client, username="Eve", password=PASSWORD)
    assert other_client.get(reverse("account-settings")).status_code == 302


def test_reload_shows_same_token_until_it_is_revoked(ann, create_client):
    client = create_client(ann)
    form = get_form(client, reverse("token-create", args=[ann.pk]), "label")
    form.submit(client)
    assert find_account_by_token(SECRET_PATTERN.search(form.submit(client).text)[0]) == ann
    services.revoke_token(ann.tokens.get())
    assert form.submit(client).url == reverse("account-settings")
    assert not ann.tokens.exists()


def test_reloaded_reset_link_page_keeps_link_valid(ann, superuser, create_client):
    client, url = create_client(superuser), "/admin/accounts/account/"
    form = get_form(client, url, "action")
    first_links, second_links = (
        SECRET_PATTERN.findall(form.submit(client, action="make_reset_links", _selected_action=ann.pk).text)
        for _ in range(2)
    )
    assert first_links == second_links
    assert Client().get(first_links[0]).status_code == 200


def test_form_restored_from_history_creates_new_result(site, visit, ann):
    page = visit(site, reverse("league-create"), ann)
    for _ in range(2):
        page.get_by_label("Name").fill("Twice")
        page.get_by_role("button", name="Found a league").click()
        expect(page.get_by_role("heading", name="Twice")).to_be_visible()
        page.go_back()
    assert League.objects.filter(name="Twice").count() == 2
