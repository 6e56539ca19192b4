"""Names that pose as the site, an AI player, a seat or a deleted account."""

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from league.accounts.models import Account
from league.accounts.services import create_account, get_or_create_ai_player
from league.errors import ServiceError
from tests.league.factories import PASSWORD, create_account_with_reserved_name
from werewolf.llm.models import LanguageModel
from werewolf.web.nicknames import list_nicknames

RESERVED_NAMES = [
    *("Moontable", "Moontable AI", "moontable ai", "Moontable Al", "M00ntable_AI", "Blank AI", "Built-in AI"),
    *("Master", "MASTER", "master", "rnaster", "Мaster", "大师", "大 师", "Even", "Random", "随机", "TEXTBOOK"),
    *("League AI", "League AI 0+", "League AI 10+", "league ai 300", "联赛 AI 30+", "联赛AI30+"),
    *("Owl", "0wl", "OwI", "Оwl", "Ｏｗｌ", "Owl.", "RABBlT", "猫头鹰"),
    *("Departed #3", "departed 41", "已注销 #3", "Seat 3", "SEAT 12", "seat l", "Seat ٧", "3号", "１２ 号", "三号"),
]


def test_reserved_names_and_their_confusables_are_rejected(db):
    for name in [*RESERVED_NAMES, *list_nicknames()]:
        with pytest.raises(ServiceError, match="reserved"):
            create_account(name)
            pytest.fail(name)


def test_names_that_only_contain_reserved_name_are_accepted(db):
    names = [
        "Howl",
        "Owl Fan",
        "Owl2",
        "Master Li",
        "Steven",
        "Evan",
        "Seattle",
        "Seat",
        "Fox",
        "大师兄",
        "3号选手",
        "007",
    ]
    assert [create_account(name).username for name in names] == names


def test_names_of_models_are_reserved(db):
    model = LanguageModel.objects.create(name="tiny", url="http://127.0.0.1:1/v1", model="tiny-7b")
    get_or_create_ai_player("llm:deleted", "Retired model", "model")
    for name in (model.player_name, "retired MODEL"):
        with pytest.raises(ServiceError, match="reserved"):
            create_account(name)


def test_every_route_rejects_reserved_name(client, ann, create_client):
    assert "reserved" in client.post(reverse("sign-up"), {"username": "Owl", "password": PASSWORD}).text
    assert "reserved" in create_client(ann).post(reverse("agent-create"), {"name": "Owl"}).text
    with pytest.raises(CommandError, match="reserved"):
        call_command("token", "Owl")
    assert list(Account.objects.all()) == [ann]


def test_existing_account_with_reserved_name_still_works(client, open_league, capsys):
    account = create_account_with_reserved_name("Owl")
    assert client.post(reverse("sign-in"), {"username": "owl", "password": PASSWORD}).status_code == 302
    client.post(reverse("password-change"), {"current_password": PASSWORD, "password": "another long phrase"})
    call_command("token", "Owl")
    account.refresh_from_db()
    assert (account.check_password("another long phrase"), account.tokens.count()) == (True, 1)
