"""Bundles and script catalogues, each built and compressed once in a process."""

import gzip
import hashlib
from functools import cache
from typing import NamedTuple, Self

from django.http import HttpRequest
from django.utils import translation
from django.views.i18n import JavaScriptCatalog

from league.site.assets.bundling import bundle_module, bundle_stylesheet, strip_indentation


class Asset(NamedTuple):
    content_type: str
    content: bytes
    gzipped_content: bytes
    version: str

    @classmethod
    def from_text(cls, media_type: str, text: str) -> Self:
        content = text.encode()
        version = hashlib.sha256(content).hexdigest()[:12]
        return cls(f"{media_type}; charset=utf-8", content, gzip.compress(content, compresslevel=9), version)


@cache
def build_bundle(entry_path: str) -> Asset:
    """`entry_path` names a static `.css` or `.js` file. Raises `BundlingError`."""
    if entry_path.endswith(".css"):
        return Asset.from_text("text/css", bundle_stylesheet(entry_path))
    return Asset.from_text("text/javascript", bundle_module(entry_path))


@cache
def build_script_catalog(language: str) -> Asset:
    with translation.override(language):
        script = JavaScriptCatalog(packages=["moontable"]).get(HttpRequest()).text
    return Asset.from_text("text/javascript", strip_indentation(script))
