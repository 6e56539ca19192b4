"""References from `extend_schema` to the schemas in each app's `openapi.yaml`."""


def make_schema_reference(name: str) -> dict[str, str]:
    """Return a `$ref` to the component schema `name`."""
    return {"$ref": f"#/components/schemas/{name}"}


def describe_responses(name: str, *error_statuses: int, status: int = 200) -> dict[int, dict[str, str]]:
    """Map `status` to the schema `name`, and `error_statuses` beyond the common ones to the error schema."""
    return {status: make_schema_reference(name), **dict.fromkeys(error_statuses, make_schema_reference("Error"))}
