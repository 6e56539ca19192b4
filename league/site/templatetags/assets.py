"""Tags for scripts and stylesheets. URLs contain a hash of the content, so that browsers need not revalidate."""

from functools import cache

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import mark_safe

from league.site.assets.building import build_bundle, build_script_catalog
from league.site.assets.early_socket import EARLY_SOCKET_SCRIPT

register = template.Library()


@register.simple_tag(name="bundle")
@cache
def get_bundle_url(entry_path: str) -> str:
    return reverse("bundle", args=[entry_path], query={"version": build_bundle(entry_path).version})


@register.simple_tag(name="script_catalog")
@cache
def get_script_catalog_url(language: str) -> str:
    version = build_script_catalog(language).version
    return reverse("javascript-catalog", query={"language": language, "version": version})


@register.simple_tag(name="early_socket")
def render_early_socket_script(socket_path: str) -> str:
    return format_html('<script data-path="{}">{}</script>', socket_path, mark_safe(EARLY_SOCKET_SCRIPT))
