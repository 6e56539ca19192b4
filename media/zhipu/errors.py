"""Zhipu error classification, messages for operators, and the retry policy."""

import time
from collections.abc import Callable

from django.conf import settings
from django.utils.translation import gettext_lazy as _

from league.errors import Unavailable

ERROR_MESSAGES = {
    "wrong_key": _(
        "Zhipu did not accept the key. Check ZHIPU_API_KEY or apiKey in image-config.json: "
        "it must be a standard API key that has not expired."
    ),
    "account_locked": _("The Zhipu account is inactive or locked. Sign in at open.bigmodel.cn to restore it."),
    "account_restricted": _(
        "Zhipu has restricted the account under its fair-use policy. Ask at open.bigmodel.cn to have that lifted."
    ),
    "wrong_key_type": _(
        "The key belongs to another Zhipu product, such as the Coding Plan. Use a standard API key instead."
    ),
    "no_credit": _("The Zhipu account is out of credit. Top it up or choose a free model, then retry."),
    "bad_parameter": _("Zhipu refused a parameter. Check that the size and the picture suit the chosen model."),
    "unknown_model": _("Zhipu has no such model. Set ZHIPU_DRAW_MODEL or ZHIPU_VISION_MODEL to a current one."),
    "prompt_too_long": _("The prompt is too long for the model. Shorten it and retry."),
    "no_access": _("This key may not use that model. Enable it at open.bigmodel.cn, or choose another model."),
    "moderation": _("Zhipu's moderation blocked the prompt or the picture. Change it before you retry."),
    "rate_limit": _("Zhipu is limiting the rate of calls. Retry later, or lower MOONTABLE_PICTURE_JOBS."),
    "overloaded": _("Zhipu's model is overloaded. Retry in a few minutes."),
    "quota": _("The Zhipu quota for this period is used up. Retry after it resets."),
    "subscription": _("The Zhipu subscription has expired or lacks this model. Renew it, or choose another model."),
    "server_fault": _("Zhipu had a fault of its own. Retry in a few minutes."),
    "unreachable": _("Zhipu did not answer. Check the network and ZHIPU_BASE_URL, then retry."),
    "bad_reply": _("The reply was not one that Zhipu's API gives. Check ZHIPU_BASE_URL and the models' names."),
    "link_unreachable": _("The host of the picture's link did not answer. Check the network, then retry."),
    "dead_link": _("The link to the drawn picture is dead. Retry to draw a new one."),
    "unsafe_link": _("The picture's link is not a public web address, so it was not fetched. Check ZHIPU_BASE_URL."),
    "too_large": _("The reply is larger than any picture that we accept. Check ZHIPU_BASE_URL, then retry."),
    "not_an_image": _("The picture's link did not lead to a usable picture. Retry to draw a new one."),
}
RETRYABLE_CODES = {"rate_limit", "overloaded", "server_fault", "unreachable", "link_unreachable"}

# HTTP 429 also means an empty balance or a locked account, so a business code takes precedence over the status.
_BUSINESS_CODES_BY_ERROR = {
    "wrong_key": "1000 1001 1002 1003 1004 1005",
    "account_locked": "1110 1111 1112 1121",
    "account_restricted": "1313",
    "wrong_key_type": "1315",
    "no_credit": "1113",
    "bad_parameter": "1210 1213 1214 1215",
    "unknown_model": "1211",
    "prompt_too_long": "1261",
    "no_access": "1220",
    "moderation": "1301",
    "rate_limit": "1302 1303",
    "overloaded": "1305 1312",
    "quota": "1304 1308 1310 1316 1317 1318 1319 1320 1321",
    "subscription": "1309 1311 1314",
    "server_fault": "500 1200 1230 1234",
}
_ERRORS_BY_HTTP_STATUS = {
    400: "bad_parameter",
    401: "wrong_key",
    403: "no_access",
    408: "server_fault",
    429: "rate_limit",
}

MAX_SYNCHRONOUS_ATTEMPTS = 4
MAX_SYNCHRONOUS_DELAY_SECONDS = 15


class ZhipuError(Unavailable):
    """`upstream_detail` is appended to the message. The caller must redact the API key from it."""

    def __init__(self, code: str, upstream_detail: str = "", retry_after_seconds: float = 0) -> None:
        super().__init__(
            code, f"{ERROR_MESSAGES[code]} ({upstream_detail})" if upstream_detail else str(ERROR_MESSAGES[code])
        )
        self.is_retryable = code in RETRYABLE_CODES
        self.retry_after_seconds = retry_after_seconds

    def get_retry_delay(self, attempt_count: int) -> float:
        return max(self.retry_after_seconds, settings.PICTURE_FIRST_RETRY_SECONDS * 2 ** (attempt_count - 1))


def classify_error(business_code: str, http_status: int) -> str:
    for error_code, codes in _BUSINESS_CODES_BY_ERROR.items():
        if business_code in codes.split():
            return error_code
    return "server_fault" if http_status >= 500 else _ERRORS_BY_HTTP_STATUS.get(http_status, "bad_reply")


def call_with_retries[T](call: Callable[[], T]) -> T:
    """Retry `call` with short delays, for synchronous callers. Queued tasks are rescheduled instead."""
    for attempt_count in range(1, MAX_SYNCHRONOUS_ATTEMPTS):
        try:
            return call()
        except ZhipuError as error:
            if not error.is_retryable or error.get_retry_delay(attempt_count) > MAX_SYNCHRONOUS_DELAY_SECONDS:
                raise
            time.sleep(error.get_retry_delay(attempt_count))
    return call()
