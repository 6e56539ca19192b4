"""Room codes, the limit on guessing them, and the address in a QR code."""

from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.core.management import call_command
from django.test import Client, RequestFactory
from django.utils import timezone

from league.rooms import codes
from league.rooms.models import Room
from league.rooms.periodic_jobs import expire_rooms
from league.tables.services import cancel_game
from moontable.local_network import list_local_addresses
from tests.league.rooms.helpers import open_room
from tests.werewolf.web.rest_client import RestClient


def test_waiting_view_has_a_code_that_leads_to_the_room(api, alice, client):
    rest = RestClient(api(alice))
    view = rest.create_table(open_seats=1)
    code = view["room_code"]
    full_width_code = "".join(chr(ord(digit) + 0xFEE0) for digit in code)
    for url in (f"/r/{code}", f"/r/{code}/", f"/r/?code= {code[:2]} {code[2:]}", f"/r/?code={full_width_code}"):
        assert client.get(url).url == f"/rooms/{view['id']}/"
    assert code in client.get(f"/werewolf/{view['id']}/", follow=True).text
    assert rest.post(f"{view['id']}/start/")["room_code"] is None
    assert [client.get(f"/r/{text}").status_code for text in ("0", "x", "%00", "٣")] == [404] * 4


def test_guess_limit_blocks_unknown_rooms_but_not_the_networks_own_room_or_a_qr_code(alice, bob):
    host, other_room = open_room(alice), open_room(bob).room
    host.get(host.url)
    statuses = [Client().get("/r/1").status_code for _ in range(codes.WRONG_CODE_LIMIT.max_attempts + 1)]
    assert statuses[-2:] == [404, 429]
    assert Client().get(f"/r/{other_room.code}").status_code == 429
    assert Client().get(f"/r/{other_room.code}?s=0000000000").status_code == 429
    assert Client().get(f"/r/{host.room.code}").status_code == 302
    assert Client(REMOTE_ADDR="192.0.2.7").get(f"/r/{other_room.code}").status_code == 302
    assert Client().get(codes.build_signed_room_url(RequestFactory().get("/"), other_room)).status_code == 302


def test_code_grows_by_a_digit_after_collisions(alice, monkeypatch):
    monkeypatch.setattr("league.rooms.codes.secrets", SimpleNamespace(randbelow=lambda limit: 0))
    assert [open_room(alice).room.code for _ in range(2)] == ["10000", "100000"]


def test_expired_room_releases_its_code_once_its_game_is_over(alice):
    room = open_room(alice).room
    Room.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    expire_rooms()
    assert Room.objects.get().code == room.code
    cancel_game(room.game_id, "")
    expire_rooms()
    assert Room.objects.get().code is None


def test_qr_code_replaces_a_loopback_address_with_the_site_url(alice, settings):
    host, headers = open_room(alice), {"Host": "localhost:8000"}
    assert "--lan" in host.get(host.url, headers=headers).text
    settings.SITE_URLS = ["http://192.168.1.20:8000"]
    assert "--lan" not in host.get(host.url, headers=headers).text
    url = codes.build_signed_room_url(RequestFactory().get("/", headers=headers), host.room)
    assert url.startswith(f"http://192.168.1.20:8000/r/{host.room.code}?")
    assert host.get(f"{host.url}qr-code/", headers=headers).content == codes.render_qr_code(url)


@pytest.mark.parametrize(
    ("adapters", "expected"),
    [
        ({"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "172.20.10.2"}, ["172.20.10.2", "172.17.0.1"]),
        ({"virbr0": "192.168.122.1", "en0": "10.0.0.5", "en1": "169.254.1.1"}, ["10.0.0.5", "192.168.122.1"]),
        ({"eth0": "10.0.0.5", "wlan0": "192.168.1.20"}, ["192.168.1.20", "10.0.0.5"]),
    ],
)
def test_local_addresses_rank_physical_adapters_first(monkeypatch, adapters, expected):
    fake_adapters = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip, is_IPv4=True)]) for name, ip in adapters.items()
    ]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: fake_adapters)
    assert list_local_addresses() == expected


def test_serve_with_lan_accepts_and_announces_the_local_address(db, settings, monkeypatch, capsys):
    serve = "moontable.management.commands.serve"
    settings.ALLOWED_HOSTS, settings.SITE_URLS, bind_addresses = ["localhost"], [], []
    listener = SimpleNamespace(getsockname=lambda: ("0.0.0.0", 8000))
    monkeypatch.setattr(f"{serve}.create_listener", lambda *address: bind_addresses.append(address) or listener)
    monkeypatch.setattr(f"{serve}.list_local_addresses", lambda: ["192.168.1.20", "10.0.0.5"])
    monkeypatch.setattr(f"{serve}.run_server", lambda server, listener, on_ready: on_ready())
    for name in ("start_restore_watcher", "_collect_static_files", "connection.close"):
        monkeypatch.setattr(f"{serve}.{name}", lambda *arguments: None)
    call_command("serve", "--lan", "--no-worker")
    assert bind_addresses == [("0.0.0.0", 8000)]
    assert "is at http://192.168.1.20:8000/" in capsys.readouterr().out
    assert Client().get("/r/", headers={"Host": "10.0.0.5:8000"}).status_code == 200
