"""The OpenAPI document, its documentation page, and the response for unknown API paths."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml
from django.apps import apps
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import path, re_path, resolve
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe
from django.views.generic import TemplateView
from drf_spectacular.extensions import OpenApiAuthenticationExtension, OpenApiSerializerExtension
from drf_spectacular.generators import SchemaGenerator

from league.json_codec import encode_json
from league.openapi import make_schema_reference

type Json = dict[str, Any]

COMMON_ERRORS = {
    "400": "The request or the move is not valid. Nothing has changed.",
    "401": "The token is missing, unknown or revoked.",
    "404": "There is no such game, league or page, or you may not see it.",
    "429": "Too many requests (see `Retry-After`), or too many tables.",
    "503": "The server could not store or read it. Try again.",
}
POST_ERRORS = {"403": "You may not do this.", "409": "The game or the turn has moved on."}
BODY_ERRORS = {"413": "The body is over 256 KB.", "415": "The body is not `application/json`."}


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = "league.accounts.authentication.BearerAuthentication"
    name = "bearer"

    def get_security_definition(self, auto_schema: Any) -> Json:
        return {"type": "http", "scheme": "bearer"}


class StrictSerializerExtension(OpenApiSerializerExtension):
    target_class = "league.rest.StrictSerializer"
    match_subclasses = True

    def map_serializer(self, auto_schema: Any, direction: Any) -> Json:
        schema = auto_schema._map_serializer(self.target, direction, bypass_extensions=True)
        return schema | {"additionalProperties": False}


class Generator(SchemaGenerator):
    """Adds each app's `openapi.yaml` schemas, and the error responses that all operations share."""

    def get_schema(self, request: Any = None, public: bool = False) -> Json:
        document = super().get_schema(request, public)
        for schema in document["components"]["schemas"].values():
            for field in schema.get("properties", {}).values():
                if field.pop("nullable", False):  # REST framework's pagination uses OpenAPI 3.0 syntax.
                    field["type"] = [field["type"], "null"]
        for app in apps.get_app_configs():
            if (file := Path(app.path, "openapi.yaml")).exists():
                document["components"]["schemas"] |= _require_all_properties(yaml.safe_load(file.read_bytes()))
        for operations in document["paths"].values():
            for method, operation in operations.items():
                _add_error_responses(method, operation)
        return document


def _require_all_properties(node: Any) -> Any:
    """Mark all properties as required in each object schema that has no `required` list."""
    if isinstance(node, list):
        return [_require_all_properties(item) for item in node]
    if not isinstance(node, dict):
        return node
    implied = {"type": "object", "required": list(node["properties"])} if "properties" in node else {}
    return implied | {name: _require_all_properties(value) for name, value in node.items()}


def _add_error_responses(method: str, operation: Json) -> None:
    errors = (
        COMMON_ERRORS | (POST_ERRORS if method == "post" else {}) | (BODY_ERRORS if "requestBody" in operation else {})
    )
    content = {"application/json": {"schema": make_schema_reference("Error")}}
    responses = {status: {"description": description, "content": content} for status, description in errors.items()}
    for status, response in operation["responses"].items():
        responses[status] = response | {
            "description": response["description"] or POST_ERRORS.get(status, operation["summary"])
        }
    operation["responses"] = dict(sorted(responses.items()))


@cache
def _render_document() -> bytes:
    with translation.override("en"):
        return encode_json(Generator().get_schema(public=True))


@require_safe
def get_document(request: HttpRequest) -> HttpResponse:
    """Respond with JSON, which is also valid YAML."""
    return HttpResponse(_render_document(), content_type="application/json")


@csrf_exempt
def handle_unknown_endpoint(request: HttpRequest) -> HttpResponse:
    """Respond with 404, or with 308 for a missing slash, because `APPEND_SLASH` would turn a POST into a GET."""
    if not request.path.endswith("/") and resolve(request.path + "/").func is not handle_unknown_endpoint:
        return redirect(request.get_full_path(force_append_slash=True), permanent=True, preserve_request=True)
    return JsonResponse({"code": "not_found", "detail": _("There is no such call. See /api/docs/.")}, status=404)


urlpatterns = [
    path("api/schema/", get_document, name="api-schema"),
    path("api/docs/", TemplateView.as_view(template_name="api/docs.html"), name="api-docs"),
    re_path("^api/", handle_unknown_endpoint, name="api-unknown"),
]
