"""Provider presets, and each provider's differences from the OpenAI protocol."""

from dataclasses import dataclass, field, replace
from typing import Literal, TypedDict
from urllib.parse import urlsplit

from league.tables.payloads import JsonObject

# The client sets these itself, or cannot read the response that they would produce.
RESERVED_REQUEST_FIELDS = frozenset(
    {"model", "messages", "response_format", "max_tokens", "max_completion_tokens", "stream", "n", "tools"}
)
_LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1", "0.0.0.0")
_FORMER_LLAMA_CPP_URL = "http://127.0.0.1:8080/v1"
_NO_THINKING = {"thinking": {"type": "disabled"}}


class ChatMessage(TypedDict):
    role: str
    content: str


@dataclass(frozen=True)
class Endpoint:
    provider: str
    url: str
    model: str
    key: str = field(repr=False)
    context_tokens: int
    parallel: int
    seconds: float
    extra_fields_json: bytes = b"{}"  # Encoded, because an endpoint is a cache key.


@dataclass(frozen=True)
class Dialect:
    """The request format. `grammar` is a JSON schema whose string lengths are also enforced."""

    format: Literal["grammar", "schema", "object", "text"] = "grammar"
    max_tokens_field: str = "max_tokens"
    extra_fields: JsonObject | None = None

    def build_request_fields(self, schema: JsonObject, max_tokens: int) -> JsonObject:
        fields = {self.max_tokens_field: max_tokens, **(self.extra_fields or {})}
        if self.format == "object":
            fields["response_format"] = {"type": "json_object"}
        elif self.format != "text":
            json_schema = {
                "name": "reply",
                "strict": True,
                "schema": schema if self.format == "grammar" else _remove_length_limits(schema),
            }
            fields["response_format"] = {"type": "json_schema", "json_schema": json_schema}
        return fields

    def simplify(self, error_message: str) -> Dialect | None:
        """Return the dialect to try after a rejection with `error_message`, or None if there is no simpler one."""
        if self.max_tokens_field == "max_tokens" and "max_completion_tokens" in error_message:
            return replace(self, max_tokens_field="max_completion_tokens")
        if self.extra_fields and (
            self.format == "text" or any(name in error_message for name in (*self.extra_fields, "思考"))
        ):
            return replace(self, extra_fields=None)
        if self.format == "text":
            return None
        return replace(self, format="text" if self.format == "object" else "object")


def _remove_length_limits(schema: JsonObject) -> JsonObject:
    """Remove the keywords that OpenAI's strict mode does not support."""
    return {
        key: _remove_length_limits(value) if isinstance(value, dict) else value
        for key, value in schema.items()
        if key not in ("minLength", "maxLength", "maxItems")
    }


@dataclass(frozen=True)
class Provider:
    """A provider's dialect, and the defaults for `LanguageModel` fields that are blank."""

    label: str
    url: str = ""
    model: str = ""
    dialect: Dialect = Dialect()
    context_tokens: int = 32_000
    parallel: int = 32
    seconds: float = 20
    night_seconds: float = 10


PROVIDERS = {
    "deepseek": Provider(
        "DeepSeek", "https://api.deepseek.com", "deepseek-flash", Dialect("object", extra_fields=_NO_THINKING)
    ),
    "zhipu": Provider(
        "Zhipu GLM",
        "https://open.bigmodel.cn/api/paas/v4",
        "glm-4.7-flash",
        Dialect("object", extra_fields=_NO_THINKING),
        parallel=1,
        seconds=30,
    ),
    "openai": Provider(
        "OpenAI", "https://api.openai.com/v1", "", Dialect("schema", "max_completion_tokens"), seconds=30
    ),
    "ollama": Provider(
        "Ollama",
        "http://127.0.0.1:11434/v1",
        dialect=Dialect(extra_fields={"reasoning_effort": "none"}),
        context_tokens=4096,
        parallel=1,
        seconds=60,
        night_seconds=20,
    ),
    "llama.cpp": Provider(
        "llama.cpp", "http://127.0.0.1:9931/v1", "local", context_tokens=8192, parallel=1, seconds=60, night_seconds=20
    ),
    "other": Provider("OpenAI-compatible"),
}


def find_provider_at(url: str) -> str | None:
    """Return the name of the preset whose usual host and port `url` has, in any spelling of loopback."""
    usual_urls = [*((name, preset.url) for name, preset in PROVIDERS.items()), ("llama.cpp", _FORMER_LLAMA_CPP_URL)]
    try:
        authority = _get_authority(url)
    except ValueError:
        return None
    return next((name for name, usual_url in usual_urls if usual_url and _get_authority(usual_url) == authority), None)


def _get_authority(url: str) -> tuple[str | None, int | None]:
    parts = urlsplit(url)
    return "127.0.0.1" if parts.hostname in _LOOPBACK_HOSTS else parts.hostname, parts.port
