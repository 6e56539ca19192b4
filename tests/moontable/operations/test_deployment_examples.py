"""The files in deploy/."""

import re

import pytest
import requests
import yaml

from benchmarks.faults.stores import find_free_port
from benchmarks.nginx_example import NGINX, run_nginx
from tests.server_process import ROOT


@pytest.mark.skipif(not NGINX, reason="nginx is not installed")
def test_proxy_logs_no_secret_link_while_servers_are_down(tmp_path):
    port = find_free_port()
    url = f"https://localhost:{port}"
    with run_nginx(tmp_path, port, find_free_port()) as certificate:
        for path, headers in (
            ("/accounts/reset/SECRET/", {}),
            ("/accounts/sign-in/?next=/invitations/SECRET/", {}),
            ("/favicon.ico", {"Referer": f"{url}/accounts/welcome/SECRET/"}),
        ):
            assert requests.get(url + path, headers=headers, verify=certificate, timeout=30).status_code == 502
    logs = [path.read_text() for path in tmp_path.glob("*.log")]
    assert logs and "SECRET" not in "".join(logs)


def test_every_setting_is_documented_and_reaches_each_container():
    source = "".join(path.read_text() for path in (ROOT / "moontable/settings").glob("*.py"))
    variables = set(re.findall(r'"((?:MOONTABLE|ZHIPU|DATABASE|REDIS)_[A-Z_]+)"', source))
    services = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())["services"]
    for name in ("first", "second", "worker"):
        assert variables - services[name]["environment"].keys() == {"MOONTABLE_DATA"}  # The image sets it.
    assert variables <= set(re.findall(r"`([A-Z_]+)`", (ROOT / "docs/operating.md").read_text()))
