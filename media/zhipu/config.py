"""Zhipu credentials and model names. The config file is read on every call, so an edit needs no restart."""

import json
import os
import re
from collections.abc import Container
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from league.errors import ServiceError, Unavailable
from media.text import sanitize_text
from media.zhipu.sizes import parse_draw_size

DEFAULTS = {
    "apiKey": "",
    "baseURL": "https://open.bigmodel.cn/api/paas/v4",
    "drawModel": "cogview-3-flash",
    "drawSize": "1024x1024",
    "visionModel": "glm-4v-flash",
    "fallbackVisionModel": "glm-4.6v-flash",
    "assetDir": "",
}
COMMENT_KEY_PREFIXES = "_/#$"
# Zhipu's keys start with a 32-character id, so a key that is pasted as a name never shows its secret part.
MAX_SHOWN_NAME_LENGTH = 30
BASE_URL_VARIABLE_PATTERN = re.compile(r"ZHIPU_\w*(URL|URI|BASE|ENDPOINT|HOST)\w*", re.IGNORECASE)


@dataclass(frozen=True)
class ZhipuConfig:
    key: str = field(repr=False)
    base_url: str
    draw_model: str
    draw_size: str
    vision_model: str
    fallback_vision_model: str
    asset_directory: Path | None

    @property
    def key_error(self) -> str:
        """The reason why `key` is unusable, or an empty string."""
        if not self.key:
            return _(
                "There is no Zhipu key. Get one at open.bigmodel.cn, then set ZHIPU_API_KEY, "
                "or put it as apiKey in image-config.json in the data directory."
            )
        if not re.fullmatch("[!-~]+", self.key):
            return _(
                "The Zhipu key holds spaces or characters that no key has; it may still be the example's placeholder. "
                "Paste your key into ZHIPU_API_KEY, or into apiKey in image-config.json."
            )
        return ""

    def require_key(self) -> None:
        if message := self.key_error:
            raise Unavailable("no_key", message)


def load_config(file: Path | None = None) -> ZhipuConfig:
    """Merge the environment, the file and `DEFAULTS`, in that order of precedence. An explicit `file` must exist."""
    path = file or settings.IMAGE_CONFIG_FILE
    configured = (_read_config_file(path) if file or path.exists() else {}) | settings.ZHIPU
    if "baseURL" not in configured:
        _reject_misspelt_base_url_variable()
    values = DEFAULTS | configured
    return ZhipuConfig(
        key=values["apiKey"],
        base_url=_parse_base_url(values["baseURL"]),
        draw_model=values["drawModel"],
        draw_size=parse_draw_size(values["drawSize"], values["drawModel"]),
        vision_model=values["visionModel"],
        fallback_vision_model=values["fallbackVisionModel"],
        asset_directory=path.parent / Path(values["assetDir"]).expanduser() if values["assetDir"] else None,
    )


def _reject_misspelt_base_url_variable() -> None:
    """Ignoring it would send a gateway's key to the default host."""
    for name, value in os.environ.items():
        if value.strip() and name != "ZHIPU_BASE_URL" and BASE_URL_VARIABLE_PATTERN.fullmatch(name):
            detail = _("%(name)s is not a setting. Set ZHIPU_BASE_URL to the address that the key belongs to.")
            raise ServiceError("bad_config", detail % {"name": name})


def _read_config_file(path: Path) -> dict[str, str]:
    try:
        document = json.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise _make_config_error(path, str(error.strerror)) from None
    except UnicodeDecodeError:
        raise _make_config_error(path, _("save it as UTF-8")) from None
    except (ValueError, RecursionError) as error:
        cause = _("it is not JSON (%(cause)s); it must hold one object, with no comments or other text around it")
        raise _make_config_error(path, cause % {"cause": error}) from None
    if not isinstance(document, dict):
        raise _make_config_error(path, _("it must hold one JSON object"))
    for name in document:
        if name not in DEFAULTS and not _is_comment_key(name, document):
            cause = _("it has the unknown key %(name)s; the keys are %(keys)s")
            shown_name = sanitize_text(json.dumps(name[:MAX_SHOWN_NAME_LENGTH], ensure_ascii=False))
            raise _make_config_error(path, cause % {"name": shown_name, "keys": ", ".join(DEFAULTS)})
    values = {name: document[name] for name in DEFAULTS if document.get(name) is not None}
    for name, value in values.items():
        if not isinstance(value, str):
            raise _make_config_error(path, _("%(name)s must be text in quotes") % {"name": name})
    return {name: value.strip() for name, value in values.items() if value.strip()}


def _is_comment_key(name: str, document: Container[str]) -> bool:
    """`_baseURL` is a comment only beside `baseURL`. Alone, it may be a misspelling."""
    bare_name = name.lstrip(COMMENT_KEY_PREFIXES)
    return bare_name != name and all(key in document for key in DEFAULTS if key.lower() == bare_name.lower())


def _make_config_error(path: Path, cause: str) -> ServiceError:
    return ServiceError("bad_config", _("%(file)s cannot be used: %(cause)s.") % {"file": path.name, "cause": cause})


def _parse_base_url(text: str) -> str:
    try:
        parts = urlsplit(text)
        # The URL is shown to operators, so it must not contain credentials or a query string.
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not set(text) & set("@?# "):
            return text.rstrip("/")
    except ValueError:
        pass
    detail = _("ZHIPU_BASE_URL, or baseURL in image-config.json, must be a plain address such as %(example)s.")
    raise ServiceError("bad_config", detail % {"example": DEFAULTS["baseURL"]})
