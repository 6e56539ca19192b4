"""`/healthz` during server start-up."""

from league.tables.live.command_processor import CommandProcessor
from moontable import health


def test_healthz_allows_grace_period_for_first_writer_iteration(monkeypatch, settings):
    settings.REDIS_URL = ""
    monkeypatch.setattr(CommandProcessor, "_run_writer_loop", lambda self: None)
    monkeypatch.setattr(health, "command_processor", stalled_processor := CommandProcessor())
    assert health.healthz().status_code == 503
    stalled_processor.start()
    assert health.healthz().status_code == 200
    stalled_processor.started_at -= health.MAX_LOOP_STALL_SECONDS
    assert health.healthz().status_code == 503
