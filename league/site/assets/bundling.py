"""Joins a stylesheet or an ES module with the static files that it imports, and removes comments and indentation.

Only the syntax in the patterns below is supported. Each file keeps the meaning that it has when loaded separately.
"""

import json
import posixpath
import re
from pathlib import Path

from django.contrib.staticfiles import finders
from django.templatetags.static import static

CSS_IMPORT = re.compile(r'^@import "(?P<path>[^"]+)";$', re.MULTILINE)
CSS_RELATIVE_URL = re.compile(r'url\("(?P<path>[\w.][\w./-]*)"\)')
MODULE_IMPORT = re.compile(r'^import (?:(?P<names>\{[^}]*\}) from )?"(?P<path>[^"]+)";$', re.MULTILINE)
MODULE_EXPORT = re.compile(r"^export (?=(?:const|class|function|async function) (?P<name>\w+))", re.MULTILINE)
CSS_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
# A comment that follows code on its line is kept, since finding it would take a parser.
LEADING_SCRIPT_COMMENT = re.compile(r"^ *(?://[^\n]*|/\*.*?\*/)", re.MULTILINE | re.DOTALL)
LEADING_WHITESPACE = re.compile(r"^\s+", re.MULTILINE)
# Asks Chromium to compile every function off the main thread while the file downloads.
EAGER_COMPILATION_HINT = "//# allFunctionsCalledOnLoad"
UNSUPPORTED_STATEMENT = re.compile(r"^(?:import|export)\b.{0,80}", re.MULTILINE)


class BundlingError(Exception):
    pass


def bundle_stylesheet(path: str) -> str:
    source = strip_indentation(CSS_COMMENT.sub("", _read_source(path)))
    source = CSS_RELATIVE_URL.sub(lambda url: f'url("{static(_resolve_path(path, url))}")', source)
    return CSS_IMPORT.sub(lambda statement: bundle_stylesheet(_resolve_path(path, statement)), source)


def bundle_module(entry_path: str) -> str:
    """Wrap each module in a function that returns its exports, and order the functions as a browser runs modules."""
    definitions: dict[str, str] = {}

    def add_module(path: str, importers: list[str]) -> None:
        if path in importers:
            raise BundlingError(f"The imports have a cycle: {' -> '.join([*importers, path])}.")
        if path not in definitions:
            source = _read_script(path)
            for statement in MODULE_IMPORT.finditer(source):
                add_module(_resolve_path(path, statement), [*importers, path])
            definitions[path] = _wrap_module(path, source)

    add_module(entry_path, [])
    return "\n".join([EAGER_COMPILATION_HINT, "const $modules = {};", *map(strip_indentation, definitions.values())])


def read_minified_script(path: str) -> str:
    return strip_indentation(_read_script(path))


def strip_indentation(source: str) -> str:
    return LEADING_WHITESPACE.sub("", source)


def _wrap_module(path: str, source: str) -> str:
    def convert_import(statement: re.Match[str]) -> str:
        names = re.sub(r"\s+as\s+", ": ", statement["names"] or "{}")
        return f"const {names} = $modules[{json.dumps(_resolve_path(path, statement))}];"

    body = MODULE_EXPORT.sub("", MODULE_IMPORT.sub(convert_import, source))
    if statement := UNSUPPORTED_STATEMENT.search(body):
        raise BundlingError(f"{path} has a statement that cannot be bundled: {statement[0]}")
    body = body.replace("import.meta.url", f"new URL({json.dumps(static(path))}, location).href")
    exported_names = ", ".join(MODULE_EXPORT.findall(source))
    return f"$modules[{json.dumps(path)}] = (() => {{\n{body}return {{ {exported_names} }};\n}})();"


def _resolve_path(importer_path: str, reference: re.Match[str]) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer_path), reference["path"]))


def _read_script(path: str) -> str:
    """Return the source without its comments."""
    source = LEADING_SCRIPT_COMMENT.sub("", _read_source(path))
    for line in source.splitlines():
        if line.count("`") % 2:
            raise BundlingError(f"{path} has a multi-line template literal, which minifying would change: {line}")
    return source


def _read_source(path: str) -> str:
    if not (file_path := finders.find(path)):
        raise BundlingError(f"There is no static file {path}.")
    return Path(file_path).read_text("utf-8")
