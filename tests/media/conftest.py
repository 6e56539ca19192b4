import pytest
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from league.accounts.services import create_account
from media.periodic_jobs import run_picture_job
from tests.media.zhipu_stub_server import KEY, ZhipuStubServer


@pytest.fixture(autouse=True)
def zhipu(settings, tmp_path):
    """Point every test at a stub server, overriding any real key in the environment."""
    server = ZhipuStubServer()
    settings.ZHIPU = {"apiKey": KEY, "baseURL": server.base_url}
    settings.IMAGE_CONFIG_FILE = tmp_path / "image-config.json"
    settings.MEDIA_ROOT = tmp_path / "images"
    settings.PICTURE_FIRST_RETRY_SECONDS = 0.001
    yield server
    server.close()


@pytest.fixture
def drain_queue(db):
    """Return a function that runs every queued job, ignoring retry delays."""

    def run_jobs():
        while DBTaskResult.objects.filter(status="READY").update(run_after=timezone.now()):
            assert run_picture_job()

    return run_jobs


@pytest.fixture
def account(db, client):
    """An ordinary account, signed in on `client`."""
    account = create_account("Mei")
    client.force_login(account)
    return account


@pytest.fixture
def operator(operator, client):
    client.force_login(operator)
    return operator
