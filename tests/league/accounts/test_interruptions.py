"""A form's page and input survive an oversized upload, an expired session and a change of language."""

import requests
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.urls import reverse
from playwright.sync_api import expect

from moontable.http import MAX_BODY_BYTES
from tests.league.factories import PASSWORD


def test_upload_over_body_limit_returns_form_page(site, ann, create_client):
    cookies = {name: morsel.value for name, morsel in create_client(ann).cookies.items()}
    url = site.url + reverse("avatar-upload")
    response = requests.post(url, files={"file": bytes(MAX_BODY_BYTES + 1)}, cookies=cookies, timeout=60)
    assert response.status_code == 413
    assert "larger than 25 MB" in response.text and 'type="file"' in response.text


def test_form_input_survives_language_change_and_sign_in(site, visit, ann):
    ann.password = PBKDF2PasswordHasher().encode(PASSWORD, "salt" * 8)  # The server has no MD5 hasher.
    ann.save()
    page = visit(site, reverse("league-create"), ann)
    page.get_by_label("Name").fill("Half typed")
    page.get_by_label("Private").check()
    page.get_by_role("button", name="中文").click()
    page.get_by_role("button", name="English").click()
    expect(page.get_by_label("Name")).to_have_value("Half typed")

    page.context.clear_cookies(name="sessionid")
    page.get_by_role("button", name="Found a league").click()
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_label("Name").fill("Ann")
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_label("Name")).to_have_value("Half typed")
    expect(page.get_by_label("Private")).to_be_checked()
    page.get_by_role("button", name="Found a league").click()
    expect(page.get_by_role("heading", name="Half typed")).to_be_visible()
    page.goto(reverse("league-create"))
    expect(page.get_by_label("Name")).to_have_value("")
