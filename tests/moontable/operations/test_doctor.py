"""`moontable doctor`."""

import io
import json
import shutil
import socket
import subprocess
import sys
from contextlib import closing, suppress

import pytest
from django.core.management import CommandError, call_command
from django.db.migrations.recorder import MigrationRecorder

from benchmarks.faults.stores import Redis, find_free_port, run_temporary_store
from benchmarks.nginx_example import EXAMPLE, NGINX, run_nginx
from benchmarks.stub_server import StubServer
from moontable.doctor import proxy, storage
from tests.media.zhipu_stub_server import KEY, ZhipuStubServer
from tests.server_process import build_process_environment


@pytest.fixture
def run_doctor(db, settings):
    """Return a function that returns the report, with no service configured unless the test sets one."""
    settings.ZHIPU, settings.DEFAULT_MODEL, settings.REDIS_URL, settings.SITE_URLS = {}, {}, "", []

    def run_command():
        output = io.StringIO()
        with suppress(CommandError):
            call_command("doctor", "--json", stdout=output)
        assert KEY not in output.getvalue()
        return json.loads(output.getvalue())

    return run_command


def get_statuses(report):
    return {finding["name"]: finding["status"] for finding in reversed(report["checks"])}


def test_default_site_passes_without_any_connection(run_doctor, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *arguments, **options: pytest.fail(f"Resolved {arguments}."))
    report = run_doctor()
    unconfigured = dict.fromkeys(["redis", "site_url", "zhipu", "models"], "off")
    assert report["ok"]
    assert get_statuses(report) == {"data_directory": "ok", "database": "ok", "heic": "ok", **unconfigured}


def test_configured_services_are_called_and_wrong_key_fails(run_doctor, settings):
    with closing(ZhipuStubServer()) as zhipu, StubServer() as model:
        settings.ZHIPU = {"apiKey": KEY, "baseURL": zhipu.base_url, "drawSize": "512x512"}
        settings.DEFAULT_MODEL = {"url": model.url, "model": "stub"}
        assert {"zhipu": "ok", "models": "ok"}.items() <= get_statuses(run_doctor()).items()
        settings.ZHIPU["apiKey"], settings.DEFAULT_MODEL["provider"] = f"{KEY}x", "unknown"
        report = run_doctor()
    failed = {finding["name"]: finding for finding in report["checks"] if finding["status"] == "failed"}
    assert (report["ok"], failed.keys()) == (False, {"zhipu", "models"})
    assert "ZHIPU_API_KEY" in failed["zhipu"]["detail"] and failed["models"]["fix"]


def test_pending_migration_is_reported_and_not_applied(run_doctor):
    applied = MigrationRecorder.Migration.objects.filter(app="media", name__gt="0002")
    applied.delete()
    findings = [finding["name"] for finding in run_doctor()["checks"] if finding["status"] == "warning"]
    assert ({"database", "models"} <= set(findings), applied.exists()) == (True, False)


def test_damaged_database_and_data_directory_give_exit_status_1(tmp_path):
    (tmp_path / "moontable.sqlite3").write_bytes(b"not a database" * 100)
    (tmp_path / "backups").touch()
    environment = build_process_environment(MOONTABLE_DATA=str(tmp_path), DATABASE_URL="", REDIS_URL="")
    environment = {name: value for name, value in environment.items() if not name.startswith(("ZHIPU", "MOONTABLE_U"))}
    run = subprocess.run([sys.executable, "-m", "moontable", "doctor"], env=environment, capture_output=True, text=True)
    assert (run.returncode, run.stderr.strip()) == (1, "CommandError: These checks failed: data_directory, database.")
    assert "moontable restore" in run.stdout


@pytest.mark.skipif(not shutil.which("redis-server"), reason="Redis is not installed")
def test_redis_is_checked_without_revealing_password(settings):
    with run_temporary_store(Redis) as redis:
        findings = []
        for settings.REDIS_URL in (redis.url, redis.url.replace("//", "//club:hunter2@"), "redis://club:hunter2/@"):
            findings += storage.check_redis()
    assert [finding.status for finding in findings] == ["ok", "failed", "failed"]
    assert "hunter2" not in str(findings)


@pytest.mark.skipif(not NGINX, reason="nginx is not installed")
def test_each_missing_proxy_directive_is_named(start_site, settings, tmp_path, monkeypatch):
    port, upstream = find_free_port(), find_free_port()
    settings.SITE_URLS, settings.BEHIND_TLS = [f"https://localhost:{port}"], True

    def check_proxy(omitted_directive="#", trusted=True):
        config = "\n".join(line for line in EXAMPLE.splitlines() if not line.strip().startswith(omitted_directive))
        with run_nginx(tmp_path, port, upstream, config) as certificate:
            if trusted:
                monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
            (finding,) = proxy.check_site_urls()
        return finding

    assert "does not answer" in next(proxy.check_site_urls()).detail
    assert "certificate" in check_proxy(trusted=False).fix
    assert "502" in check_proxy().detail
    start_site("--port", str(upstream), env={"MOONTABLE_URL": settings.SITE_URLS[0]})
    assert check_proxy().status == "ok"
    for header in ("Host", "X-Forwarded-Proto", "Upgrade"):
        assert header in check_proxy(f"proxy_set_header {header}").fix
    assert "client_max_body_size" in check_proxy("client_max_body_size").fix
