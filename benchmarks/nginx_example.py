"""Runs deploy/nginx.conf on loopback, changing only its addresses and its certificate."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.faults.stores import find_free_port, wait_for_port

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
EXAMPLE = (Path(__file__).resolve().parents[1] / "deploy" / "nginx.conf").read_text()
# The directives that the example's header tells the operator to put in the main file.
MAIN_DIRECTIVES = " ".join(re.findall(r"^#   (\S.*[;}])$", EXAMPLE, re.MULTILINE))
DEBIAN_MAIN_DIRECTIVES = "events { worker_connections 768; }"


@contextmanager
def run_nginx(
    directory: Path, port: int, upstream_port: int, site_config: str = EXAMPLE, main_directives: str = MAIN_DIRECTIVES
) -> Iterator[Path]:
    """Yield the certificate of https://localhost:`port`. There is one worker, and the logs are `directory`/*.log."""
    certificate, key = directory / "fullchain.pem", directory / "privkey.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
    options = ["-addext", "subjectAltName=DNS:localhost", "-out", certificate, "-keyout", key]
    subprocess.run(["openssl", *request.split(), *options], check=True, capture_output=True)
    for old, new in {
        "/etc/letsencrypt/live/wolves.example.org": directory,
        "127.0.0.1:8000": f"127.0.0.1:{find_free_port()}",  # One of the two servers is down.
        "127.0.0.1:8001": f"127.0.0.1:{upstream_port}",
        "listen 80": f"listen 127.0.0.1:{find_free_port()}",
        "listen 443": f"listen 127.0.0.1:{port}",
    }.items():
        site_config = site_config.replace(old, str(new))
    user = "user root;" if os.geteuid() == 0 else ""  # Otherwise the worker could not enter `directory`.
    temp_paths = "".join(f"{use}_temp_path .;" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (directory / "nginx.conf").write_text(
        f"{user} daemon off; pid nginx.pid; error_log error.log; {main_directives}\n"
        f"http {{ access_log access.log; {temp_paths}\n{site_config} }}"
    )
    with subprocess.Popen([str(NGINX), "-p", directory, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_for_port(port)
            yield certificate
        finally:
            process.terminate()
