"""Finds the apps' files without importing the apps."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from django.conf import settings


@cache
def list_app_directories() -> frozendict[str, Path]:
    """Return each app's directory by package name, including the apps that this process has not loaded."""
    packages = [entry.partition(".apps.")[0] for entry in (*settings.INSTALLED_APPS, *settings.OMITTED_APPS)]
    specs = filter(None, map(find_spec, packages))
    return frozendict({spec.name: Path(spec.origin).parent for spec in specs if spec.origin})
