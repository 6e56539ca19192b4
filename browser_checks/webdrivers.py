"""Starts Firefox and WebKit through WebDriver, with a temporary profile and no access to any host but loopback."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager

from selenium import webdriver
from selenium.webdriver.common.proxy import Proxy

# The proxy alone would still allow DNS queries and the direct connections of Firefox's own services.
FIREFOX_OFFLINE_PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,  # No DNS over HTTPS.
    "network.proxy.allow_bypass": False,
    "network.proxy.failover_direct": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "media.peerconnection.enabled": False,
}


def find_program(*names):
    """An explicit path also keeps Selenium from downloading a browser or a driver."""
    paths = [path for name in names if (path := shutil.which(name))]
    assert paths, f"{' or '.join(names)} is not on PATH; .ci/run shows how to install it."
    return paths[0]


def build_browser_environment(home_directory, **extra):
    """Exclude the user's profile, desktop session and proxy variables."""
    isolated = {"HOME": str(home_directory), "DBUS_SESSION_BUS_ADDRESS": "disabled:", "NO_AT_BRIDGE": "1"}
    return {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", **isolated, **extra}


@contextmanager
def reserve_refusing_proxy():
    """Yield proxy settings that send all but loopback traffic to a port that is bound and never listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        yield Proxy({"proxyType": "manual", "httpProxy": address, "sslProxy": address, "noProxy": ["127.0.0.1"]})


@contextmanager
def start_virtual_display():
    """Yield the `DISPLAY` of a new Xvfb server, which picks a free number itself."""
    command = [find_program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            display_number = process.stdout.readline().strip()
            assert display_number, "Xvfb exited before it opened a display."
            yield f":{display_number}"
        finally:
            process.terminate()


def create_service(service_class, program_name, environment):
    service = service_class(find_program(program_name), env=environment, log_output=subprocess.STDOUT)
    # Neither driver has a `/shutdown` endpoint, and Selenium leaks the error response. It then sends SIGTERM anyway.
    service.send_remote_shutdown_command = lambda: None
    return service


@contextmanager
def start_firefox(home_directory):
    options = webdriver.FirefoxOptions()
    options.binary_location = find_program("firefox-esr", "firefox")
    options.add_argument("-headless")
    for name, value in FIREFOX_OFFLINE_PREFERENCES.items():
        options.set_preference(name, value)
    service = create_service(webdriver.FirefoxService, "geckodriver", build_browser_environment(home_directory))
    with reserve_refusing_proxy() as options.proxy, webdriver.Firefox(options, service) as driver:
        yield driver


@contextmanager
def start_webkit(home_directory):
    options = webdriver.WebKitGTKOptions()
    with start_virtual_display() as display, reserve_refusing_proxy() as options.proxy:
        environment = build_browser_environment(home_directory, DISPLAY=display, WEBKIT_DISABLE_COMPOSITING_MODE="1")
        service = create_service(webdriver.WebKitGTKService, "WebKitWebDriver", environment)
        with webdriver.WebKitGTK(options, service) as driver:
            yield driver
