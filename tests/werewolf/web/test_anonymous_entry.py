"""A signed-out visitor is offered sign-up or sign-in, and is then brought back."""

import pytest
from django.urls import reverse

from tests.tables import open_table


@pytest.mark.parametrize("route", ["werewolf-new", "werewolf-new-room"])
def test_new_user_signs_up_and_returns_to_the_form(client, db, route):
    form_url = reverse(route, args=["open"])
    assert f'href="{form_url}"' in client.get("/").text
    sign_up_url = client.get(form_url).url
    assert sign_up_url == f"{reverse('sign-up')}?next={form_url}"
    assert client.post(sign_up_url, {"username": "newcomer", "password": "a long enough secret"}).url == form_url


def test_signed_out_spectator_gets_a_sign_in_link_to_the_table(client, alice):
    table_url = open_table(alice).get_absolute_url()
    notice = client.get(table_url).text.partition('id="spectator-notice"')[2].partition("</p>")[0]
    assert f'href="{reverse("sign-in")}?next={table_url}"' in notice
