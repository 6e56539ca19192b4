"""Validates responses against the OpenAPI document. An undocumented field is an error too."""

from functools import cache

from django.test import Client
from jsonschema import Draft202012Validator

BASE_VIEW_REFERENCE = {"$ref": "#/components/schemas/View"}


@cache
def get_document():
    return Client().get("/api/schema/").json()


@cache
def get_operations():
    """Return each operation's method, path and definition, by `operationId`."""
    paths = get_document()["paths"].items()
    return {
        operation["operationId"]: (method, path, operation)
        for path, methods in paths
        for method, operation in methods.items()
    }


def inline_references(node, closed=False):
    """Return `node` with every `$ref` resolved. With `closed`, its objects reject unlisted properties."""
    if isinstance(node, list):
        return [inline_references(item, closed) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        resolved = inline_references(get_document()["components"]["schemas"][node["$ref"].rpartition("/")[2]], closed)
        return {
            name: value
            for name, value in resolved.items()
            if node != BASE_VIEW_REFERENCE or name != "unevaluatedProperties"
        }
    restriction = {"unevaluatedProperties": False} if closed and "properties" in node else {}
    return {name: inline_references(value, closed) for name, value in node.items()} | restriction


def get_body_schema(name):
    body = get_operations()[name][2].get("requestBody")
    return body and inline_references(body["content"]["application/json"]["schema"])


@cache
def _get_validator(name, status):
    responses = get_operations()[name][2]["responses"]
    assert str(status) in responses, f"{name} answered {status}, which the document does not list."
    return Draft202012Validator(
        inline_references(responses[str(status)]["content"]["application/json"]["schema"], closed=True)
    )


def validate_response(name, response):
    """Validate `response` against the operation `name`, and return its JSON body."""
    _get_validator(name, response.status_code).validate(body := response.json())
    return body
