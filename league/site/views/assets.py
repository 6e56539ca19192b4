"""Serves bundles and the scripts' translations."""

import re

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from league.site.assets.building import Asset, build_bundle, build_script_catalog
from league.site.assets.bundling import BundlingError

# Each file has one spelling, which bounds the size of the cache of bundles.
ENTRY_PATH = re.compile(r"([a-z0-9_-]+/)+[a-z0-9_-]+\.(css|js)")
IMMUTABLE_CACHE_CONTROL = f"public, max-age={365 * 24 * 3600}, immutable"


@require_safe
def serve_bundle(request: HttpRequest, entry_path: str) -> HttpResponse:
    if not ENTRY_PATH.fullmatch(entry_path):
        raise Http404
    try:
        return _create_response(request, build_bundle(entry_path))
    except BundlingError:
        raise Http404 from None


@require_safe
def serve_script_catalog(request: HttpRequest) -> HttpResponse:
    """The query's `language` overrides the request's, because a shared screen uses its game's."""
    language = request.GET.get("language", "")
    if language not in dict(settings.LANGUAGES):
        language = request.LANGUAGE_CODE
    return _create_response(request, build_script_catalog(language))


def _create_response(request: HttpRequest, asset: Asset) -> HttpResponse:
    """A page from before an upgrade names another version, so its response must not be cached."""
    is_current = request.GET.get("version") == asset.version
    headers = {"Vary": "Accept-Encoding", "Cache-Control": IMMUTABLE_CACHE_CONTROL if is_current else "no-cache"}
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        return HttpResponse(asset.gzipped_content, asset.content_type, headers={**headers, "Content-Encoding": "gzip"})
    return HttpResponse(asset.content, asset.content_type, headers=headers)
