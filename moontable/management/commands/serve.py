import logging
import subprocess
import sys
import time
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandParser
from django.db import connection
from filelock import FileLock

from league.accounts.services import create_first_operator_link
from league.commands import Command as BaseCommand
from league.errors import ServiceError
from moontable.local_network import list_local_addresses
from moontable.restarts import start_restore_watcher
from moontable.servers import SERVER_NAMES, create_listener, run_server
from werewolf.llm.services import create_environment_model

logger = logging.getLogger(__name__)

WORKER_RESTART_DELAY_SECONDS = 3
# The loopback address to display for each wildcard bind address.
LOOPBACK_BY_WILDCARD_HOST = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class Command(BaseCommand):
    help = "Create or migrate the database, then run the server, the game scheduler and a background worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default=settings.DEFAULT_HOST, help="Default: this machine only.")
        parser.add_argument("--lan", action="store_true", help="Serve phones on the same network, unencrypted.")
        parser.add_argument("--port", type=int, default=settings.DEFAULT_PORT, help="0 picks a free one.")
        parser.add_argument("--server", choices=SERVER_NAMES, default="daphne")
        parser.add_argument("--no-worker", action="store_true", help="Leave background work to `moontable worker`.")

    def run(self, **options: Any) -> None:
        host = "0.0.0.0" if options["lan"] else options["host"]
        if not find_spec(options["server"]):
            raise ServiceError("no_server", "uvicorn is not installed. Install Moontable with its `uvicorn` extra.")
        try:
            listener = create_listener(host, options["port"])
        except (OSError, OverflowError) as error:
            raise ServiceError("no_address", f"Cannot listen on {host}, port {options['port']}: {error}") from error
        _collect_static_files()
        _raise_open_file_limit()
        port = listener.getsockname()[1]
        if options["lan"]:
            _add_local_network_urls(port)
        start_restore_watcher("--port", str(port))
        address = next(iter(settings.SITE_URLS), _get_local_url(host, port))
        create_environment_model()
        link = create_first_operator_link()
        connection.close()

        if host in LOOPBACK_BY_WILDCARD_HOST and not settings.SITE_URLS:
            example_url = f"http://192.168.1.20:{port}"
            self.stderr.write(f"To accept other devices, pass --lan or set MOONTABLE_URL, such as {example_url}")

        def on_ready() -> None:
            link_url = None if link is None else f"{address}{link}"
            result = {"address": address, "operator_link": link_url, "data": str(settings.DATA_DIR)}
            self.report(result, as_json=options["json"])
            if not options["no_worker"]:
                _supervise_worker()

        run_server(options["server"], listener, on_ready)

    def describe(self, result: dict[str, Any]) -> str:
        lines = [f"Moontable is at {result['address']}/ and keeps its data in {result['data']}"]
        if result["operator_link"]:
            lines.append(f"To become its first operator, open this link (it works once): {result['operator_link']}")
        return "\n".join(lines)


def _get_local_url(host: str, port: int) -> str:
    name = LOOPBACK_BY_WILDCARD_HOST.get(host, host)
    if name not in settings.ALLOWED_HOSTS:
        name = f"[{name}]" if ":" in name else name
        settings.ALLOWED_HOSTS.append(name)
    return f"http://{name}:{port}"


def _add_local_network_urls(port: int) -> None:
    """A URL from MOONTABLE_URL stays the first, which QR codes use."""
    if settings.BEHIND_TLS:
        raise ServiceError("no_address", "--lan serves plain HTTP, so MOONTABLE_URL must not be an https URL.")
    if not (addresses := list_local_addresses()):
        raise ServiceError("no_address", "--lan found no network address. Connect this machine to the Wi-Fi first.")
    settings.ALLOWED_HOSTS.extend(addresses)
    settings.SITE_URLS.extend(f"http://{address}:{port}" for address in addresses)


def _collect_static_files() -> None:
    try:
        with FileLock(settings.DATA_DIR / ".static.lock"):
            call_command("collectstatic", interactive=False, verbosity=0)
    except OSError as error:
        raise ServiceError("no_static_files", f"Cannot write to {settings.STATIC_ROOT}: {error}") from error


def _raise_open_file_limit() -> None:
    """The usual soft limit of 1,024 open files allows only about a hundred tables."""
    with suppress(ImportError, ValueError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 65_536)), hard))


def _supervise_worker() -> None:
    """Run the worker as a child process, so that it does not share the GIL with games, and restart it on exit."""
    command = [sys.executable, "-m", "moontable", "worker", "--until-stdin-closes"]
    while True:
        # The worker exits when its stdin closes, which happens however this process ends, so it needs no SIGINT.
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, process_group=0) as worker:
            logger.warning("The worker ended with status %s; starting another", worker.wait())
        time.sleep(WORKER_RESTART_DELAY_SECONDS)
