"""The HTTP client for image generation and vision. It does not retry; callers do."""

import base64
import json
import re
import time
from contextlib import suppress
from typing import Any, NamedTuple

import requests

from league.errors import ServiceError
from media import images
from media.text import sanitize_text
from media.zhipu import transfer
from media.zhipu.config import ZhipuConfig
from media.zhipu.errors import ZhipuError, classify_error

RESPONSE_TIMEOUT_SECONDS = 120
MAX_RESPONSE_BYTES = 2**20
MAX_IMAGE_RESPONSE_BYTES = images.MAX_FILE_BYTES * 4 // 3 + MAX_RESPONSE_BYTES  # An image may be inline, in base64.
MAX_RETRY_AFTER_SECONDS = 600
MAX_TOKENS = 1024  # glm-4v-flash rejects a larger value.
MAX_TOKENS_WITH_THINKING = 8192
GLM_VERSION_PATTERN = re.compile(r"glm-(\d+)(?:\.(\d+))?", re.IGNORECASE)
MILDEST_FILTER_LEVEL = 3
MODEL_UNAVAILABLE_CODES = {"unknown_model", "no_access", "subscription"}
MODEL_MARKUP_PATTERN = re.compile(r"<think>.*?(</think>|$)|<\|(begin|end)_of_box\|>", re.DOTALL)


class GeneratedImage(NamedTuple):
    """Zhipu returns `link`; a gateway may return `base64_data` instead."""

    link: str
    base64_data: str = ""
    filter_level: int | None = None


class ZhipuClient:
    def __init__(self, config: ZhipuConfig) -> None:
        config.require_key()
        self.config = config

    def generate_image(self, prompt: str, size: str = "") -> GeneratedImage:
        body = {"model": self.config.draw_model, "prompt": prompt, "size": size or self.config.draw_size}
        reply = self._post_json("images/generations", body, MAX_IMAGE_RESPONSE_BYTES)
        filter_level = _get_filter_level(reply.get("content_filter"))
        match reply:
            case {"data": [{"url": str(link)}, *_]} if link and link.isprintable() and not link.startswith("data:"):
                return GeneratedImage(link, "", filter_level)
            case {"data": [{"b64_json": str(encoded)}, *_]} if encoded:
                return GeneratedImage("", encoded, filter_level)
            case {"data": [{"url": str(data_uri)}, *_]} if data_uri.startswith("data:"):
                return GeneratedImage("", data_uri, filter_level)
            case {"content_filter": [_, *_]}:
                raise ZhipuError("moderation")
        raise ZhipuError("bad_reply")

    def load_image(self, generated: GeneratedImage) -> images.Image:
        """The format is detected from the content, because URLs that end in .png serve JPEG."""
        link = generated.link
        data = transfer.download_file(link, transfer.classify_network(self.config.base_url)) if link else b""
        try:
            return images.decode_image(data if link else images.decode_base64(generated.base64_data))
        except ServiceError as error:
            raise ZhipuError("not_an_image", str(error)) from None

    def describe_image(self, jpeg: bytes, question: str, link: str = "") -> str:
        """Try `link`, then base64, then the fallback model: glm-4v-flash is documented to accept only URLs."""
        encoded = base64.b64encode(jpeg).decode()  # No data: prefix, matching Zhipu's SDK.
        for image in filter(None, (link, encoded)):
            try:
                return self.query_vision_model(self.config.vision_model, image, question)
            except ZhipuError as error:
                if error.code in MODEL_UNAVAILABLE_CODES:
                    break
                if error.code != "bad_parameter":
                    raise
        return self.query_vision_model(self.config.fallback_vision_model, encoded, question)

    def query_vision_model(self, model: str, image: str, question: str) -> str:
        content = [{"type": "image_url", "image_url": {"url": image}}, {"type": "text", "text": question}]
        body = {"model": model, "messages": [{"role": "user", "content": content}], **_get_output_fields(model)}
        match self._post_json("chat/completions", body):
            case {"choices": [{"finish_reason": "sensitive"}, *_]}:
                raise ZhipuError("moderation")
            case {"choices": [{"finish_reason": "network_error"}, *_]}:
                raise ZhipuError("server_fault")
            case {"choices": [{"message": {"content": answer}}, *_]} if text := _extract_text(answer):
                return text
        raise ZhipuError("bad_reply")

    def _post_json(self, path: str, body: dict[str, Any], max_bytes: int = MAX_RESPONSE_BYTES) -> dict[str, Any]:
        deadline = time.monotonic() + RESPONSE_TIMEOUT_SECONDS
        try:
            with requests.post(
                f"{self.config.base_url}/{path}",
                json=body,
                auth=self._add_authorization,
                timeout=(transfer.CONNECT_TIMEOUT_SECONDS, RESPONSE_TIMEOUT_SECONDS),
                allow_redirects=False,
                stream=True,
                hooks={"response": transfer.drop_redirect_body},
            ) as response:
                data = transfer.read_body(response, max_bytes, deadline)
        except transfer.NETWORK_ERRORS as error:
            raise ZhipuError("unreachable", type(error).__name__) from None
        # `decode_json` would reject the whole response for one lone surrogate, which `sanitize_text` removes later.
        payload = {}
        with suppress(ValueError, RecursionError):
            payload = parsed if isinstance(parsed := json.loads(data), dict) else {}
        if response.status_code == 200 and ("data" in payload or "choices" in payload or "content_filter" in payload):
            return payload
        raise self._build_error(response, payload)

    def _add_authorization(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        # `requests` overrides a plain Authorization header with a ~/.netrc entry, but not an `auth` callable.
        request.headers["Authorization"] = f"Bearer {self.config.key}"
        return request

    def _build_error(self, response: requests.Response, payload: dict[str, Any]) -> ZhipuError:
        error_body = payload["error"] if isinstance(payload.get("error"), dict) else payload
        code = str(error_body.get("code", ""))
        message = sanitize_text(f"{code} {error_body.get('message', '')}")
        for secret in (self.config.key, self.config.key.rpartition(".")[2]):  # A key is "id.secret".
            message = message.replace(secret or self.config.key, "[key]")
        retry_after = response.headers.get("Retry-After", "")
        return ZhipuError(
            classify_error(code, response.status_code),
            f"HTTP {response.status_code} {message[:200]}".strip(),
            retry_after_seconds=min(float(retry_after), MAX_RETRY_AFTER_SECONDS) if retry_after.isdecimal() else 0,
        )


def _get_filter_level(flags: object) -> int | None:
    """Return the most severe (lowest) level in `content_filter`, or None if it has only the mildest."""
    levels = {str(flag.get("level")) for flag in flags if isinstance(flag, dict)} if isinstance(flags, list) else set()
    return next((level for level in range(MILDEST_FILTER_LEVEL) if str(level) in levels), None)


def _get_output_fields(model: str) -> dict[str, object]:
    """Minimize thinking, which counts against `max_tokens`. GLM thinks from 4.1, and cannot stop from 5.3."""
    match = GLM_VERSION_PATTERN.search(model)
    version = (int(match[1]), int(match[2] or 0)) if match else (0, 0)
    if version >= (5, 3):
        return {"max_tokens": MAX_TOKENS_WITH_THINKING, "reasoning_effort": "low"}
    if version >= (4, 1):
        return {"max_tokens": MAX_TOKENS, "thinking": {"type": "disabled"}}
    return {"max_tokens": MAX_TOKENS}


def _extract_text(content: Any) -> str:
    """Return the answer without reasoning markup. `content` is a string or a list of parts."""
    if isinstance(content, list):
        content = "".join(str(part.get("text", "")) for part in content if isinstance(part, dict))
    return sanitize_text(MODEL_MARKUP_PATTERN.sub("", content)) if isinstance(content, str) else ""
