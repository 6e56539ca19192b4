"""`MOONTABLE_URL`, and invalid settings."""

import json
import ssl
import subprocess
import sys
from contextlib import ExitStack

import httpx
import pytest
import requests
from django.conf import global_settings
from websockets.sync.client import connect

from benchmarks.faults.stores import find_free_port
from benchmarks.nginx_example import NGINX, run_nginx
from league.accounts.services import create_account
from tests.server_process import ROOT, build_process_environment
from tests.tables import open_table


def run_moontable(*arguments, **env):
    command = [sys.executable, "-m", "moontable", *arguments]
    return subprocess.run(command, env=build_process_environment(**env), capture_output=True, text=True)


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("DATABASE_URL", "mysql://club:hunter2@127.0.0.1/wolves"),
        ("DATABASE_URL", "postgres://club:hunter2@127.0.0.1:port/wolves"),
        ("REDIS_URL", "127.0.0.1"),
        ("MOONTABLE_URL", "https://example.org/wolves/"),
        ("MOONTABLE_TABLES_PER_ACCOUNT", "many"),
        ("MOONTABLE_DATA", str(ROOT / "README.md" / "data")),
    ],
)
def test_invalid_setting_is_named_in_one_line(variable, value):
    run = run_moontable("serve", **{variable: value})
    (line,) = run.stderr.splitlines()
    assert run.returncode == 1
    assert variable in line
    assert "hunter2" not in line


def test_https_site_url_passes_deploy_checks(transactional_db):
    environment = {"MOONTABLE_URL": "https://Wolves.example.org:443/", "DJANGO_ALLOW_ASYNC_UNSAFE": ""}
    run = run_moontable("check", "--deploy", "--fail-level", "WARNING", **environment)
    assert run.returncode == 0, run.stderr


@pytest.fixture
def proxy(tmp_path):
    """`proxy(port, upstream)` runs nginx with the example configuration, and returns a context that trusts it."""
    with ExitStack() as stack:
        yield lambda *ports: ssl.create_default_context(cafile=stack.enter_context(run_nginx(tmp_path, *ports)))


@pytest.mark.skipif(not NGINX, reason="nginx is not installed")
@pytest.mark.usefixtures("textbook_bots")
def test_sign_in_and_sockets_work_through_example_proxy(start_site, proxy, settings):
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS  # The server cannot verify the tests' MD5 hashes.
    game = open_table(create_account("alice", "correct horse"), human_seat=4)
    port, upstream = find_free_port(), find_free_port()
    url = f"https://localhost:{port}"
    site = start_site("--port", str(upstream), env={"MOONTABLE_URL": url})
    tls = proxy(port, upstream)
    with httpx.Client(base_url=url, verify=tls, trust_env=False, headers={"Origin": url}, timeout=60) as browser:
        assert "max-age" in browser.get("/accounts/sign-in/").headers["Strict-Transport-Security"]
        form = {"username": "alice", "password": "correct horse", "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        assert browser.post("/accounts/sign-in/", data=form).status_code == 302
        assert browser.post("/invitations/very-secret/").status_code == 403
        cookie = {"Cookie": f"sessionid={browser.cookies['sessionid']}"}
    socket_url = f"wss://localhost:{port}/ws/werewolf/{game.id}/"
    with connect(socket_url, ssl=tls, origin=url, additional_headers=cookie, proxy=None) as socket:
        assert json.loads(socket.recv(30))["role"] == "seer"

    assert requests.get(f"http://127.0.0.1:{upstream}/", headers={"Host": "other.example"}).status_code == 400
    assert "Set MOONTABLE_URL" in site.log()
    assert "/invitations/" in site.log()
    assert "very-secret" not in site.log()
    assert "Traceback" not in site.log()


def test_http_site_url_allows_local_network_host(start_site):
    port = find_free_port()
    site = start_site("--port", str(port), "--host", "127.0.0.1", env={"MOONTABLE_URL": f"http://192.168.1.20:{port}"})
    assert site.announced["operator_link"].startswith(f"http://192.168.1.20:{port}/")
    assert requests.get(f"http://127.0.0.1:{port}/", headers={"Host": f"192.168.1.20:{port}"}).status_code == 200
