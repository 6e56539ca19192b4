"""The root URLconf. An app lists its pages in `urlpatterns` and its REST endpoints in `api_urlpatterns`."""

from importlib import import_module

from django.contrib import admin
from django.urls import include, path

from moontable import openapi
from moontable.health import healthz

APPS = [
    "league.site",
    "league.accounts",
    "league.leagues",
    "league.rooms",
    "league.ratings",
    "werewolf.web",
    "werewolf.knowledge",
    "werewolf.regulars",
    "werewolf.llm",
    "werewolf.replay",
    "bidding",
    "media",
]
url_modules = [import_module(f"{app}.urls") for app in APPS]
admin.autodiscover()

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("admin/", admin.site.urls),
    path("api/v1/", include([endpoint for app in url_modules for endpoint in getattr(app, "api_urlpatterns", [])])),
    *openapi.urlpatterns,
    *(page for app in url_modules for page in getattr(app, "urlpatterns", [])),
]
