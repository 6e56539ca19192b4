"""Defers the imports that Django, its apps and Daphne make at start-up, and that most processes never use.

Python treats a module-level import as lazy if the importing module's `__lazy_modules__` contains its name. A finder
sets that attribute on each module of `IMPORTING_PACKAGES`.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

PROJECT_PACKAGES = frozenset({"moontable", "league", "werewolf", "bidding", "media"})
IMPORTING_PACKAGES = PROJECT_PACKAGES | {
    *("django", "asgiref", "environ", "filelock", "django_tasks_db", "django_stubs_ext", "rest_framework"),
    *("twisted", "autobahn"),
}
# Never list a module that is imported for a side effect, such as registering a model, a lookup or a receiver.
LAZY_PREFIXES = (
    *("django.forms", "django.template", "django.http", "django.urls", "django.views", "django.shortcuts"),
    *("django.utils", "django.middleware", "django.contrib.admin", "django.contrib.messages", "django.db.migrations"),
    *("django.core.mail", "django.core.files", "django.core.serializers", "django.core.cache", "django.core.paginator"),
    *("asgiref", "sqlparse", "rest_framework", "drf_spectacular.utils", "requests", "cryptography", "msgspec"),
    *("autobahn.twisted.wamp", "autobahn.wamp", "hyperlink"),
    *(
        "league.tables.live",
        "league.json_codec",
        "werewolf.rules",
        "werewolf.players",
        "werewolf.talk",
        "bidding.rules",
    ),
)
# In the project's packages, the modules and subpackages with these names are lazy too.
LAZY_PROJECT_MODULES = frozenset({"services", "selectors"})


class _LazyModuleNames:
    def __contains__(self, name: str) -> bool:
        package, *submodules = name.split(".")
        return (
            package in sys.stdlib_module_names
            or name == "django"  # As in `from django import forms`.
            or name.startswith(LAZY_PREFIXES)
            or (package in PROJECT_PACKAGES and not LAZY_PROJECT_MODULES.isdisjoint(submodules))
        )


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__lazy_modules__"] = _LazyModuleNames()
        super().exec_module(module)


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target) if name.partition(".")[0] in IMPORTING_PACKAGES else None
        if spec and type(spec.loader) is SourceFileLoader:
            spec.loader = _Loader(name, spec.loader.path)
        return spec


@contextmanager
def defer_imports() -> Iterator[None]:
    """Apply to the modules that are first imported inside the block."""
    sys.meta_path.insert(0, finder := _Finder())
    try:
        yield
    finally:
        sys.meta_path.remove(finder)


@contextmanager
def hide_module(name: str) -> Iterator[None]:
    """Make an import of `name` fail inside the block, so that a library skips the optional feature that needs it."""
    is_hidden = sys.modules.setdefault(name, None) is None  # type: ignore[arg-type]
    try:
        yield
    finally:
        if is_hidden:
            del sys.modules[name]
