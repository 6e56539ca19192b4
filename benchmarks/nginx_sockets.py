"""Whether deploy/nginx.conf holds many WebSockets at once, over TLS on loopback. Exits with 1 if it does not.

    python -m benchmarks.nginx_sockets --json
    python -m benchmarks.nginx_sockets --debian-limits     without the limits that the example asks for

Sockets connect to waiting tables, ten to each. When all are open the games start, and each socket must be told.
"""

import argparse
import asyncio
import json
import os
import resource
import ssl
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from itertools import cycle
from pathlib import Path

import httpx
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from benchmarks.faults.stores import find_free_port
from benchmarks.nginx_example import DEBIAN_MAIN_DIRECTIVES, MAIN_DIRECTIVES, run_nginx

SOCKETS_PER_TABLE = 10
SOCKETS_PER_ACCOUNT = 500  # The server's default limit.
TIMEOUT_SECONDS = 120
MOONTABLE = [sys.executable, "-m", "moontable"]
CONNECTION_ERRORS = (OSError, WebSocketException, httpx.TransportError)


async def open_socket(url: str, headers: dict[str, str], tls: ssl.SSLContext) -> ClientConnection | None:
    with suppress(*CONNECTION_ERRORS):
        socket = await connect(url, ssl=tls, additional_headers=headers, proxy=None, open_timeout=TIMEOUT_SECONDS)
        await socket.recv()
        return socket
    return None


async def wait_for_start(socket: ClientConnection) -> bool:
    with suppress(*CONNECTION_ERRORS):
        async with asyncio.timeout(TIMEOUT_SECONDS):
            while json.loads(await socket.recv())["status"] == "waiting":
                pass
            return True
    return False


async def count_sockets(port: int, tls: ssl.SSLContext, tokens: list[str], socket_count: int) -> dict[str, int]:
    base_url = f"https://localhost:{port}/api/v1/werewolf/"
    async with httpx.AsyncClient(base_url=base_url, verify=tls, trust_env=False, timeout=TIMEOUT_SECONDS) as client:
        tables, sockets = [], []
        for _, token in zip(range(socket_count // SOCKETS_PER_TABLE), cycle(tokens)):
            headers = {"Authorization": f"Bearer {token}"}
            response = await client.post("games/", json={"open_seats": 1, "rated": False}, headers=headers)
            tables.append((response.raise_for_status().json()["id"], headers))
        for game_id, headers in tables:
            url = f"wss://localhost:{port}/ws/werewolf/{game_id}/"
            attempts = await asyncio.gather(*(open_socket(url, headers, tls) for _ in range(SOCKETS_PER_TABLE)))
            sockets += filter(None, attempts)
        updated_count = 0
        if len(sockets) == socket_count:
            updates = asyncio.gather(*map(wait_for_start, sockets))
            for game_id, headers in tables:
                (await client.post(f"games/{game_id}/start/", headers=headers)).raise_for_status()
            updated_count = sum(await updates)
    for socket in sockets:
        socket.transport.abort()
    return {"sockets": socket_count, "opened": len(sockets), "updated": updated_count}


def run_check(socket_count: int, main_directives: str) -> dict[str, int]:
    port, upstream_port = find_free_port(), find_free_port()
    with ExitStack() as stack:
        directory = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="moontable-nginx-")))
        site = {"MOONTABLE_DATA": str(directory / "data"), "MOONTABLE_URL": f"https://localhost:{port}"}
        environment = os.environ | site | {"DATABASE_URL": "", "REDIS_URL": ""}
        tokens = [
            subprocess.check_output([*MOONTABLE, "token", f"agent-{index}"], env=environment, text=True).strip()
            for index in range(socket_count // SOCKETS_PER_ACCOUNT + 1)
        ]
        command = [*MOONTABLE, "serve", "--json", "--no-worker", "--port", str(upstream_port)]
        server = stack.enter_context(subprocess.Popen(command, env=environment, stdout=subprocess.PIPE))
        stack.callback(server.kill)
        assert server.stdout and server.stdout.readline(), "The server did not start."
        certificate = stack.enter_context(run_nginx(directory, port, upstream_port, main_directives=main_directives))
        return asyncio.run(count_sockets(port, ssl.create_default_context(cafile=certificate), tokens, socket_count))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--debian-limits", action="store_true")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    _, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard_limit, 65_536), hard_limit))
    main_directives = DEBIAN_MAIN_DIRECTIVES if options.debian_limits else MAIN_DIRECTIVES
    result = run_check(options.tables * SOCKETS_PER_TABLE, main_directives)
    print(json.dumps(result) if options.json else "\n".join(f"{name}: {count}" for name, count in result.items()))
    sys.exit(result["updated"] != result["sockets"])


if __name__ == "__main__":
    main()
